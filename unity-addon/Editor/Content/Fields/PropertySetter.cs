using System;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Sets a public C# property, for names such as Transform.position that no serialized field has.</summary>
    sealed class PropertySetter
    {
        static readonly Regex UnityNamespace = new Regex(@"^(UnityEngine|TMPro)(\.|$)");

        readonly Object target;
        readonly PropertyInfo property;

        PropertySetter(Object target, PropertyInfo property)
        {
            this.target = target;
            this.property = property;
        }

        public string Name => property.Name;

        public bool IsEnum => property.PropertyType.IsEnum;

        /// <summary>Whether a value can be given in part, as a colour's or a vector's can.</summary>
        public bool HasParts => property.PropertyType == typeof(Color)
            || property.PropertyType == typeof(Vector2)
            || property.PropertyType == typeof(Vector3);

        public bool Overrides => property.GetSetMethod().GetBaseDefinition().DeclaringType != property.GetSetMethod().DeclaringType;

        // The setters of the engine, uGUI and TextMesh Pro are taken to do no more than what their saved data shows.
        bool IsUnitys => UnityNamespace.IsMatch(property.DeclaringType.Namespace ?? "");

        // A setter that takes an object may change that one, and uGUI's raise events, whose listeners can do anything.
        bool StaysInItsScene => target is Component
            && !typeof(Object).IsAssignableFrom(property.PropertyType)
            && property.DeclaringType.Namespace switch
            {
                "UnityEngine" => true,
                "UnityEngine.UI" or "TMPro" => IsEnum || Name == "color",
                _ => false,
            };

        /// <summary>The setter of that name, or null. Those of Object and Component, such as name, act on something else.</summary>
        public static PropertySetter Find(Object target, string name)
        {
            var property = target.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance)
                .Where(found => found.Name.EqualsIgnoringCase(name) && !found.DeclaringType.IsAssignableFrom(typeof(Component)))
                .Where(found => found.CanRead && found.GetSetMethod() != null && found.GetIndexParameters().Length == 0)
                .Where(found => CanConvertTo(found.PropertyType))
                .OrderBy(found => found.Name != name)
                .FirstOrDefault();
            return property == null ? null : new PropertySetter(target, property);
        }

        /// <summary>Undo restores only the saved data of recorded objects, so the call is told of anything else that may change.</summary>
        public void Set(ToolCall call, GivenValue given)
        {
            var value = Convert(given);
            if (target is Transform transform && Name == nameof(Transform.parent))
            {
                Hierarchy.SetParent(call, transform.gameObject, (Transform)value ?? Hierarchy.DefaultParent(), worldPositionStays: true);
                return;
            }

            if (!StaysInItsScene)
            {
                WriteGuard.RefuseUnbounded(
                    call, $"the setter of {target.GetType().Name}.{Name}", "Set a saved field by its exact name, which a read gives.");
            }

            if (IsUnitys)
            {
                SetAndCheckSaved(call, value);
            }
            else
            {
                call.CannotUndo($"whatever the setter of {target.GetType().Name}.{Name} changed beside the saved fields of its own object");
                SetAndRecordWholeObject(value);
            }
        }

        static bool CanConvertTo(Type type) => PlainValues.Includes(type) || typeof(Object).IsAssignableFrom(type);

        void SetAndCheckSaved(ToolCall call, object value)
        {
            object Current() => property.PropertyType.IsValueType ? property.GetValue(target) : null;
            var old = Current();
            using var before = new SerializedObject(target);
            Hierarchy.Edit(target, () => property.SetValue(target, value));
            if (property.PropertyType.IsValueType)
            {
                call.NoteValues(old, Current());
            }

            using var after = new SerializedObject(target);
            var (was, now) = (FieldPaths.Children(before.GetIterator()), FieldPaths.Children(after.GetIterator()));
            if (Equals(old, Current()) || was.Zip(now, SerializedProperty.DataEquals).Contains(false))
            {
                return;
            }

            var name = $"{target.GetType().Name}.{Name}";
            call.CannotUndo("set " + name);
            if (!Application.isPlaying)
            {
                call.Warn($"This value of {name} is not saved, and Undo cannot restore the old one. component.get lists the saved fields.");
            }
        }

        // A script's setter often changes the Transform or another component beside it.
        void SetAndRecordWholeObject(object value)
        {
            var owner = Hierarchy.OwnerOf(target);
            var parts = owner == null ? new[] { target } : owner.GetComponents<Component>().Prepend<Object>(owner);
            Action change = () => property.SetValue(target, value);
            foreach (var part in parts.Where(part => part != null))
            {
                var inner = change;
                change = () => Hierarchy.Edit(part, inner);
            }

            change();
        }

        object Convert(GivenValue given)
        {
            var type = property.PropertyType;
            return PlainValues.Includes(type)
                ? PlainValues.Convert(given, type, () => property.GetValue(target))
                : References.Resolve(given, type.Name, target);
        }
    }
}
