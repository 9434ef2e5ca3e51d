using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using UnityDouble;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum SerializedPropertyType
    {
        Generic = -1, Integer, Boolean, Float, String, Color, ObjectReference, LayerMask, Enum, Vector2, Vector3, Vector4, Rect,
        Character = 13, AnimationCurve, Gradient = 16, Quaternion, ManagedReference = 24,
    }

    public enum SerializedPropertyNumericType { Unknown, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float = 100, Double }

    /// <summary>As in Unity, it works on a copy of the saved fields until the changes are applied.</summary>
    public sealed class SerializedObject : IDisposable
    {
        public SerializedObject(Object target)
        {
            targetObject = target;
            Values = SavedFields.Capture(target);
        }

        public Object targetObject { get; }

        internal Dictionary<FieldInfo, object> Values { get; }

        public SerializedProperty GetIterator()
        {
            return new SerializedProperty(this, new Slot { Type = targetObject.GetType(), Depth = -1, Path = "" });
        }

        public SerializedProperty FindProperty(string name)
        {
            var field = GetIterator();
            for (var more = field.Next(true); more; more = field.Next(false))
            {
                if (field.name == name)
                {
                    return field;
                }
            }

            return null;
        }

        public void ApplyModifiedProperties()
        {
            Undo.RecordObject(targetObject, "Modified Property");
            SavedFields.Restore(targetObject, Values);
        }

        public void Dispose()
        {
        }
    }

    /// <summary>Where one value lies in a <see cref="SerializedObject"/>.</summary>
    sealed class Slot
    {
        public Slot Parent;
        public string Name, Path;
        public int Index, Depth;
        public Type Type;
        public bool ByReference;
        public Func<object> Get;
        public Action<object> Set;
    }

    public sealed class SerializedProperty
    {
        Slot slot;

        internal SerializedProperty(SerializedObject owner, Slot slot) => (serializedObject, this.slot) = (owner, slot);

        public SerializedObject serializedObject { get; }

        public string name => slot.Name;

        public string propertyPath => slot.Path;

        public int depth => slot.Depth;

        public string type => propertyType == SerializedPropertyType.ObjectReference ? $"PPtr<${slot.Type.Name}>" : slot.Type.Name;

        public bool isArray => IsList || slot.Type == typeof(string);

        public SerializedPropertyType propertyType => slot.Type switch
        {
            _ when IsList => SerializedPropertyType.Generic,
            _ when slot.ByReference => SerializedPropertyType.ManagedReference,
            var own when typeof(Object).IsAssignableFrom(own) => SerializedPropertyType.ObjectReference,
            var own when own.IsEnum => SerializedPropertyType.Enum,
            var own when own == typeof(char) => SerializedPropertyType.Character,
            var own when own == typeof(float) || own == typeof(double) => SerializedPropertyType.Float,
            var own when Enum.TryParse(own.Name, out SerializedPropertyType named) => named,
            var own => own.IsPrimitive ? SerializedPropertyType.Integer : SerializedPropertyType.Generic,
        };

        public SerializedPropertyNumericType numericType => slot.Type.Name switch
        {
            "Byte" => SerializedPropertyNumericType.UInt8,
            "Single" => SerializedPropertyNumericType.Float,
            var own => Enum.TryParse(own, out SerializedPropertyNumericType named) ? named : SerializedPropertyNumericType.Unknown,
        };

        public bool boolValue { get => (bool)slot.Get(); set => slot.Set(value); }

        public int intValue { get => (int)longValue; set => longValue = value; }

        public ulong ulongValue { get => (ulong)slot.Get(); set => slot.Set(value); }

        public long longValue
        {
            get => slot.Get() is LayerMask mask ? mask.value : Convert.ToInt64(slot.Get());
            set => slot.Set(
                slot.Type == typeof(LayerMask) ? (LayerMask)(int)value
                : slot.Type.IsEnum ? Enum.ToObject(slot.Type, value)
                : Convert.ChangeType(value, slot.Type));
        }

        public float floatValue => (float)doubleValue;

        public double doubleValue { get => Convert.ToDouble(slot.Get()); set => slot.Set(Convert.ChangeType(value, slot.Type)); }

        public string stringValue { get => (string)slot.Get() ?? ""; set => slot.Set(value); }

        public Color colorValue { get => (Color)slot.Get(); set => slot.Set(value); }

        public Quaternion quaternionValue { get => (Quaternion)slot.Get(); set => slot.Set(value); }

        public AnimationCurve animationCurveValue { get => (AnimationCurve)Filled; set => slot.Set(value); }

        public Gradient gradientValue { get => (Gradient)Filled; set => slot.Set(value); }

        public Object objectReferenceValue { get => (Object)slot.Get(); set => slot.Set(slot.Type.IsInstanceOfType(value) ? value : null); }

        public string[] enumNames => Enum.GetNames(slot.Type);

        public int enumValueIndex
        {
            get => Array.IndexOf(Enum.GetValues(slot.Type), slot.Get());
            set => slot.Set(Enum.GetValues(slot.Type).GetValue(value));
        }

        public object managedReferenceValue { set => slot.Set(value); }

        public long managedReferenceId => RuntimeHelpers.GetHashCode(slot.Get());

        public string managedReferenceFullTypename => slot.Get() == null ? "" : Typename(slot.Get().GetType());

        public string managedReferenceFieldTypename => Typename(slot.Type);

        /// <summary>As in Unity, a list grows by copies of its last item.</summary>
        public int arraySize
        {
            get => ((IList)Filled).Count;
            set
            {
                var items = ((IList)Filled).Cast<object>().Take(value).ToList();
                var item = SavedFields.ItemType(slot.Type);
                while (items.Count < value)
                {
                    var blank = item.IsValueType ? Activator.CreateInstance(item) : null;
                    items.Add(SavedFields.Copy(items.LastOrDefault() ?? blank, new Dictionary<object, object>()));
                }

                slot.Set(SavedFields.List(slot.Type, items));
            }
        }

        bool IsList => typeof(IList).IsAssignableFrom(slot.Type);

        /// <summary>Unity saves an empty value in place of a null that is not a reference.</summary>
        object Filled
        {
            get
            {
                if (slot.Get() == null && !(slot.ByReference && !IsList))
                {
                    slot.Set(IsList ? SavedFields.List(slot.Type, new List<object>()) : Activator.CreateInstance(slot.Type, true));
                }

                return slot.Get();
            }
        }

        public static bool DataEquals(SerializedProperty a, SerializedProperty b) => SavedFields.AreEqual(a.slot.Get(), b.slot.Get());

        public SerializedProperty Copy() => new SerializedProperty(serializedObject, slot);

        public SerializedProperty GetArrayElementAtIndex(int index)
        {
            var list = slot;
            return new SerializedProperty(serializedObject, new Slot
            {
                Parent = list,
                Name = "data",
                Path = $"{list.Path}.Array.data[{index}]",
                Depth = list.Depth + 1,
                Type = SavedFields.ItemType(list.Type),
                ByReference = list.ByReference,
                Get = () => ((IList)list.Get())[index],
                Set = value => ((IList)list.Get())[index] = value,
            });
        }

        /// <summary>Steps through fields. It does not step into a list, whose items are reached by index.</summary>
        public bool Next(bool enterChildren)
        {
            var next = enterChildren ? Field(slot, 0) : null;
            for (var at = slot; next == null && at.Parent != null; at = at.Parent)
            {
                next = Field(at.Parent, at.Index + 1);
            }

            slot = next ?? slot;
            return next != null;
        }

        static string Typename(Type type) => $"{type.Assembly.GetName().Name} {type.FullName.Replace('+', '/')}";

        Slot Field(Slot parent, int index)
        {
            var isRoot = parent.Parent == null;
            var holder = new SerializedProperty(serializedObject, parent);
            var isLeaf = holder.isArray || parent.Type.IsPrimitive || parent.Type.IsEnum || typeof(Object).IsAssignableFrom(parent.Type);
            var type = isRoot ? parent.Type : isLeaf ? null : holder.Filled?.GetType();
            var field = SavedFields.Of(type).ElementAtOrDefault(index);
            return field == null ? null : new Slot
            {
                Parent = parent,
                Name = field.Name,
                Path = isRoot ? field.Name : $"{parent.Path}.{field.Name}",
                Index = index,
                Depth = parent.Depth + 1,
                Type = field.FieldType,
                ByReference = field.IsDefined(typeof(SerializeReference)),
                Get = () => isRoot ? serializedObject.Values[field] : field.GetValue(parent.Get()),
                Set = value =>
                {
                    if (isRoot)
                    {
                        serializedObject.Values[field] = value;
                        return;
                    }

                    var owner = parent.Get();
                    field.SetValue(owner, value);
                    parent.Set(owner);
                },
            };
        }
    }
}
