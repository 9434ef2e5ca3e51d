using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>
    /// Reads values from serialized data alone. Getters are never run, since some copy assets into the scene and
    /// a project's own can do anything. References are given as handles and not followed.
    /// </summary>
    sealed class FieldReader
    {
        const int MaxItems = 1000;
        const int MaxValues = 50000;
        const int MaxDepth = 20;
        const int MaxText = 100000;
        const long MaxExactInteger = 1L << 53;

        readonly ToolCall call;
        readonly HashSet<long> openReferences = new HashSet<long>();
        int values;

        public FieldReader(ToolCall call)
        {
            this.call = call;
        }

        public static JsonObject AllOf(ToolCall call, Object target)
        {
            using var serialized = new SerializedObject(target);
            return new FieldReader(call).AddFields(new JsonObject(), serialized.GetIterator(), 0);
        }

        public object Read(SerializedProperty field, int depth = 0)
        {
            values++;
            switch (field.propertyType)
            {
                case SerializedPropertyType.Boolean:
                    return field.boolValue;
                case SerializedPropertyType.Integer:
                    return Integer(field);
                case SerializedPropertyType.LayerMask:
                    return field.intValue;
                case SerializedPropertyType.Character:
                    return (char)field.intValue;
                case SerializedPropertyType.Float:
                    return field.numericType == SerializedPropertyNumericType.Double ? field.doubleValue : (object)field.floatValue;
                case SerializedPropertyType.String:
                    return Text(field);
                case SerializedPropertyType.Enum:
                    return field.enumNames.ElementAtOrDefault(field.enumValueIndex) ?? (object)field.intValue;
                case SerializedPropertyType.Color:
                    return field.colorValue;
                case SerializedPropertyType.ObjectReference:
                    return ObjectRows.Handle(field.objectReferenceValue);
                case SerializedPropertyType.AnimationCurve:
                    return Curves.Describe(field.animationCurveValue);
                case SerializedPropertyType.Gradient:
                    return Curves.Describe(field.gradientValue);
                default:
                    return Container(field, depth);
            }
        }

        static object Integer(SerializedProperty field)
        {
            var number = field.numericType == SerializedPropertyNumericType.UInt64 ? field.ulongValue : (decimal)field.longValue;
            return System.Math.Abs(number) <= MaxExactInteger ? (long)number : (object)number.ToString(CultureInfo.InvariantCulture);
        }

        string Text(SerializedProperty field)
        {
            var text = field.stringValue;
            if (text.Length > MaxText)
            {
                call.Warn($"{field.propertyPath} is cut to {MaxText} of its {text.Length} characters.");
            }

            return text.Shorten(MaxText);
        }

        object Container(SerializedProperty field, int depth)
        {
            if (depth >= MaxDepth || values > MaxValues)
            {
                call.Warn("The data is too large or too deep for one reply. What was left out reads \"(not shown)\".");
                return "(not shown)";
            }

            if (FieldPaths.IsList(field))
            {
                return Items(field, depth);
            }

            return field.propertyType == SerializedPropertyType.ManagedReference
                ? ManagedReference(field, depth)
                : AddFields(new JsonObject(), field, depth);
        }

        List<object> Items(SerializedProperty list, int depth)
        {
            if (list.arraySize > MaxItems)
            {
                call.Warn($"{list.propertyPath} is cut to {MaxItems} of its {list.arraySize} items.");
            }

            return Enumerable.Range(0, list.arraySize)
                .Take(MaxItems)
                .Select(index => Read(list.GetArrayElementAtIndex(index), depth + 1))
                .ToList();
        }

        object ManagedReference(SerializedProperty field, int depth)
        {
            if (string.IsNullOrEmpty(field.managedReferenceFullTypename))
            {
                return null;
            }

            var reference = field.managedReferenceId;
            if (!openReferences.Add(reference))
            {
                return "(cycle)";
            }

            var type = ManagedTypes.FullName(field.managedReferenceFullTypename);
            var fields = AddFields(new JsonObject { [ManagedTypes.Key] = type }, field, depth);
            openReferences.Remove(reference);
            return fields;
        }

        JsonObject AddFields(JsonObject fields, SerializedProperty parent, int depth)
        {
            foreach (var field in FieldPaths.Children(parent))
            {
                fields[field.name] = Read(field, depth + 1);
            }

            return fields;
        }
    }
}
