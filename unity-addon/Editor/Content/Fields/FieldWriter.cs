using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Sets values through serialized data, which gives Undo, prefab overrides and private fields.</summary>
    static class FieldWriter
    {
        static readonly Dictionary<SerializedPropertyNumericType, (decimal Min, decimal Max)> Ranges =
            new Dictionary<SerializedPropertyNumericType, (decimal, decimal)>
            {
                [SerializedPropertyNumericType.Int8] = (sbyte.MinValue, sbyte.MaxValue),
                [SerializedPropertyNumericType.UInt8] = (0, byte.MaxValue),
                [SerializedPropertyNumericType.Int16] = (short.MinValue, short.MaxValue),
                [SerializedPropertyNumericType.UInt16] = (0, ushort.MaxValue),
                [SerializedPropertyNumericType.UInt32] = (0, uint.MaxValue),
                [SerializedPropertyNumericType.Int64] = (long.MinValue, long.MaxValue),
                [SerializedPropertyNumericType.UInt64] = (0, ulong.MaxValue),
            };

        /// <summary>Sets the call's field to its value. Nothing is applied unless the whole value fits.</summary>
        public static void Set(ToolCall call, Object target)
        {
            var path = call.Args.RequiredString("field");
            var given = call.Args.Has("value") ? new GivenValue(call.Args.Value("value"), path) : throw Arguments.Missing("value");
            using var serialized = new SerializedObject(target);
            if (TrySetProperty(call, serialized, path, given))
            {
                return;
            }

            var field = FieldPaths.Find(serialized, path, mayAppend: true);
            var savedName = field.propertyPath.Split('.')[0];
            var before = Describe(target, field.propertyPath);
            Write(field, given);
            serialized.ApplyModifiedProperties();
            call.NoteValues(before, Describe(target, field.propertyPath));
            if (PropertySetter.Find(target, FieldPaths.Plain(savedName)) is { Overrides: true } overriding)
            {
                call.Warn($"{target.GetType().Name} may never read {savedName}. Set '{overriding.Name}', which it has its own version of.");
            }
        }

        /// <summary>Null for an item that its list lacks. What a read would warn of does not concern the caller.</summary>
        static object Describe(Object target, string propertyPath)
        {
            using var serialized = new SerializedObject(target);
            var field = serialized.FindProperty(propertyPath);
            return field == null ? null : new FieldReader(new ToolCall("component.get", new JsonObject())).Read(field);
        }

        static bool TrySetProperty(ToolCall call, SerializedObject serialized, string path, GivenValue given)
        {
            var steps = path.Split('.');
            var savedName = FieldPaths.SavedName(serialized, steps[0]);
            var setter = savedName == steps[0] ? null : PropertySetter.Find(serialized.targetObject, steps[0]);
            if (setter == null)
            {
                return false;
            }

            // An override may leave its base class's field unread, as TextMesh Pro's color does.
            if (steps.Length == 2 && setter.Overrides && setter.HasParts)
            {
                setter.Set(call, new GivenValue(new JsonObject { [steps[1]] = given.Raw }, steps[0]));
                return true;
            }

            // A running game expects its setters to run, and only a property knows the names of a built-in enum.
            if (steps.Length == 1 && (savedName == null || setter.Overrides || Application.isPlaying || setter.IsEnum))
            {
                setter.Set(call, given);
                return true;
            }

            return false;
        }

        static void Write(SerializedProperty field, GivenValue given)
        {
            switch (field.propertyType)
            {
                case SerializedPropertyType.Boolean:
                    field.boolValue = given.Bool();
                    break;
                case SerializedPropertyType.Integer:
                    WriteInteger(field, given);
                    break;
                case SerializedPropertyType.LayerMask:
                    field.intValue = given.LayerMask();
                    break;
                case SerializedPropertyType.Character:
                    field.intValue = given.Text().Length == 1 ? given.Text()[0] : throw given.Wrong("one character");
                    break;
                case SerializedPropertyType.Float:
                    field.doubleValue = field.numericType == SerializedPropertyNumericType.Double ? given.Double() : given.Float();
                    break;
                case SerializedPropertyType.String:
                    field.stringValue = given.Text();
                    break;
                case SerializedPropertyType.Enum:
                    field.intValue = given.Named(field.enumNames, index => EnumValue(field, index));
                    break;
                case SerializedPropertyType.Color:
                    field.colorValue = given.Color(field.colorValue);
                    break;
                case SerializedPropertyType.Quaternion:
                    field.quaternionValue = given.Rotation(field.quaternionValue);
                    break;
                case SerializedPropertyType.AnimationCurve:
                    field.animationCurveValue = Curves.WithKeys(field.animationCurveValue, given);
                    break;
                case SerializedPropertyType.Gradient:
                    field.gradientValue = Curves.WithKeys(field.gradientValue, given);
                    break;
                case SerializedPropertyType.ObjectReference:
                    WriteReference(field, given);
                    break;
                case SerializedPropertyType.ManagedReference:
                    WriteManagedReference(field, given);
                    break;
                default:
                    WriteContainer(field, given);
                    break;
            }
        }

        static void WriteInteger(SerializedProperty field, GivenValue given)
        {
            var (min, max) = Ranges.TryGetValue(field.numericType, out var range) ? range : (int.MinValue, int.MaxValue);
            if (field.numericType == SerializedPropertyNumericType.UInt64)
            {
                field.ulongValue = (ulong)given.Whole(min, max);
            }
            else
            {
                field.longValue = (long)given.Whole(min, max);
            }
        }

        // Unity tells only the names. Choosing one is the way to learn its value.
        static int EnumValue(SerializedProperty field, int index)
        {
            field.enumValueIndex = index;
            return field.intValue;
        }

        static void WriteReference(SerializedProperty field, GivenValue given)
        {
            var typeName = FieldPaths.TypeName(field);
            var target = References.Resolve(given, typeName, field.serializedObject.targetObject);
            field.objectReferenceValue = target;
            if (field.objectReferenceValue != target)
            {
                throw given.Wrong("a " + typeName);
            }
        }

        static void WriteManagedReference(SerializedProperty field, GivenValue given)
        {
            if (given.IsNull)
            {
                field.managedReferenceValue = null;
                return;
            }

            var type = given.Members().Text(ManagedTypes.Key);
            if (type != null)
            {
                field.managedReferenceValue = ManagedTypes.Create(field, type);
            }
            else if (string.IsNullOrEmpty(field.managedReferenceFullTypename))
            {
                throw given.Wrong($"an object whose \"{ManagedTypes.Key}\" names its class");
            }

            WriteMembers(field, given, given.Members().Keys.Where(key => key != ManagedTypes.Key));
        }

        static void WriteContainer(SerializedProperty field, GivenValue given)
        {
            if (FieldPaths.IsList(field))
            {
                // A list grows by copies of its last item, which would show through items given in part.
                var items = given.Items();
                field.arraySize = 0;
                field.arraySize = items.Count;
                WriteInOrder(Enumerable.Range(0, items.Count).Select(field.GetArrayElementAtIndex), items);
                return;
            }

            var children = FieldPaths.Children(field).ToList();
            if (given.Parsed is JsonObject members)
            {
                WriteMembers(field, given, members.Keys);
            }
            else if (given.Parsed is List<object> parts && parts.Count == children.Count)
            {
                WriteInOrder(children, given.Items());
            }
            else
            {
                throw given.Wrong($"{{{string.Join(", ", children.Select(child => child.name))}}}");
            }
        }

        static void WriteMembers(SerializedProperty parent, GivenValue given, IEnumerable<string> keys)
        {
            foreach (var key in keys)
            {
                Write(FieldPaths.Child(parent, key), given.Member(key));
            }
        }

        static void WriteInOrder(IEnumerable<SerializedProperty> fields, List<GivenValue> values)
        {
            foreach (var (field, value) in fields.Zip(values, (field, value) => (field, value)))
            {
                Write(field, value);
            }
        }
    }
}
