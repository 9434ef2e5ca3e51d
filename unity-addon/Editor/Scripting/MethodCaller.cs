using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace Scenegate
{
    /// <summary>script.execute with 'method': calls a static method, or one of a component, by name.</summary>
    static class MethodCaller
    {
        public const BindingFlags AnyMember =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        public static object Call(ToolCall call)
        {
            var name = call.Args.RequiredString("method");
            var values = ReadValues(call.Args.String("args"));
            var named = Candidates(call.Args.String("target"), call.Args.String("type"), ref name);
            var fitting = named
                .Select(each => (each.Owner, each.Method, Arguments: TryBind(each.Method, values)))
                .Where(each => each.Arguments != null)
                .OrderBy(each => each.Method.GetParameters().Length)
                .ToList();
            if (fitting.Count == 0)
            {
                throw ToolException.InvalidArguments(
                    $"No method {name} takes {Json.Write(values).Shorten(200)}. For arguments that JSON cannot express, use 'code'.",
                    new { candidates = named.Select(each => each.Method.ToString()) });
            }

            var owners = fitting.Select(each => each.Owner).Distinct().ToList();
            if (owners.Count > 1)
            {
                throw ToolException.InvalidArguments(
                    $"Several components have a method {name}. Name one with 'type'.", new { candidates = owners });
            }

            var (owner, method, arguments) = fitting[0];
            var type = (owner?.GetType() ?? method.DeclaringType).Name;
            return TaskResult.Then(method.Invoke(owner, arguments), result => new { success = true, method = name, type, result });
        }

        public static List<object> ReadValues(string text)
        {
            try
            {
                return Json.Parse(string.IsNullOrWhiteSpace(text) ? "[]" : text) as List<object> ?? throw new FormatException();
            }
            catch (FormatException)
            {
                throw ToolException.InvalidArguments("'args' must hold a JSON array, such as [\"text\", 1.5, true].");
            }
        }

        static List<(object Owner, MethodInfo Method)> Candidates(string target, string typeName, ref string name)
        {
            var dot = name.LastIndexOf('.');
            if (typeName == null && dot > 0)
            {
                (typeName, name) = (name.Substring(0, dot), name.Substring(dot + 1));
            }

            var found = target == null ? StaticMethods(typeName, name) : ComponentMethods(ObjectFinder.ForChange(target), typeName, name);
            return found.Count > 0
                ? found
                : throw ToolException.InvalidArguments($"{typeName ?? target} has no {(target == null ? "static " : "")}method {name}.");
        }

        static List<(object, MethodInfo)> StaticMethods(string typeName, string name)
        {
            if (typeName == null)
            {
                throw ToolException.InvalidArguments(
                    "With 'method', give the 'target' object that has it, or the 'type' of a static method.");
            }

            var type = TypeFinder.Derived(typeof(object), typeName);
            return Methods(type, name).Where(method => method.IsStatic).Select(method => ((object)null, method)).ToList();
        }

        static List<(object, MethodInfo)> ComponentMethods(GameObject target, string typeName, string name)
        {
            var type = typeName == null ? typeof(Component) : TypeFinder.Component(typeName);
            return target.GetComponents<Component>()
                .Where(component => component != null && type.IsInstanceOfType(component))
                .SelectMany(component => Methods(component.GetType(), name).Select(method => ((object)component, method)))
                .ToList();
        }

        static IEnumerable<MethodInfo> Methods(Type type, string name)
        {
            return TypeFinder.Lineage(type)
                .SelectMany(each => each.GetMethods(AnyMember))
                .Where(method => method.Name == name && !method.ContainsGenericParameters);
        }

        /// <summary>The arguments for this overload, or null if the values do not fit it.</summary>
        static object[] TryBind(MethodInfo method, List<object> values)
        {
            var parameters = method.GetParameters();
            if (values.Count > parameters.Length || parameters.Skip(values.Count).Any(parameter => !parameter.IsOptional))
            {
                return null;
            }

            try
            {
                var given = values.Zip(parameters, (value, parameter) => ConvertTo(parameter.ParameterType, value));
                return given.Concat(Enumerable.Repeat(Type.Missing, parameters.Length - values.Count)).ToArray();
            }
            catch (Exception error) when (error is InvalidCastException || error is OverflowException || error is ArgumentException)
            {
                return null;
            }
        }

        static object ConvertTo(Type type, object value)
        {
            switch (value)
            {
                case null when !type.IsValueType:
                case string _ when type == typeof(string):
                case bool _ when type == typeof(bool):
                case object _ when type == typeof(object):
                    return value;
                case string name when type.IsEnum:
                    return Enum.Parse(type, name, ignoreCase: true);
                case string name when type == typeof(GameObject):
                    return ObjectFinder.ForChange(name);
                case long _ when type.IsPrimitive && type != typeof(bool) && type != typeof(char):
                case double _ when type == typeof(float) || type == typeof(double):
                    return Convert.ChangeType(value, type, CultureInfo.InvariantCulture);
                case List<object> items when type.IsArray:
                    var array = Array.CreateInstance(type.GetElementType(), items.Count);
                    Array.Copy(items.Select(item => ConvertTo(type.GetElementType(), item)).ToArray(), array, items.Count);
                    return array;
                case JsonObject members when type.IsValueType:
                    return ToStruct(type, members);
                default:
                    throw new InvalidCastException();
            }
        }

        static object ToStruct(Type type, JsonObject members)
        {
            var boxed = Activator.CreateInstance(type);
            foreach (var member in members)
            {
                var field = type.GetField(member.Key, BindingFlags.Public | BindingFlags.Instance) ?? throw new InvalidCastException();
                field.SetValue(boxed, ConvertTo(field.FieldType, member.Value));
            }

            return boxed;
        }
    }
}
