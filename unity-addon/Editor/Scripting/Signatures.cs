using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Scenegate
{
    /// <summary>Spells types and members as C# declares them, from their metadata alone.</summary>
    static class Signatures
    {
        static readonly Dictionary<Type, string> Keywords = new Dictionary<Type, string>
        {
            [typeof(void)] = "void", [typeof(object)] = "object", [typeof(string)] = "string", [typeof(bool)] = "bool",
            [typeof(char)] = "char", [typeof(byte)] = "byte", [typeof(sbyte)] = "sbyte", [typeof(short)] = "short",
            [typeof(ushort)] = "ushort", [typeof(int)] = "int", [typeof(uint)] = "uint", [typeof(long)] = "long",
            [typeof(ulong)] = "ulong", [typeof(float)] = "float", [typeof(double)] = "double", [typeof(decimal)] = "decimal",
        };

        /// <summary>Null for a member that a script can neither use nor inherit, and for an accessor.</summary>
        public static string Of(MemberInfo member) => member switch
        {
            ConstructorInfo constructor when IsUsable(constructor) =>
                $"{Modifiers(constructor)}{Bare(member.DeclaringType)}({Parameters(constructor.GetParameters())})",
            MethodInfo method when IsUsable(method) && (!method.IsSpecialName || method.Name.StartsWith("op_", StringComparison.Ordinal)) =>
                OfMethod(method),
            PropertyInfo property when property.GetAccessors(nonPublic: true).Any(IsUsable) => OfProperty(property),
            EventInfo raised when IsUsable(raised.AddMethod) =>
                $"{Modifiers(raised.AddMethod)}event {Name(raised.EventHandlerType)} {raised.Name}",
            FieldInfo field when (field.IsPublic || field.IsFamily || field.IsFamilyOrAssembly) && !field.IsSpecialName => OfField(field),
            Type nested when nested.IsNestedPublic => $"{KindOf(nested)} {Name(nested)}",
            _ => null,
        };

        public static string KindOf(Type type)
        {
            return type.IsEnum ? "enum"
                : type.IsValueType ? "struct"
                : type.IsInterface ? "interface"
                : type.IsSubclassOf(typeof(MulticastDelegate)) ? "delegate"
                : "class";
        }

        public static string Name(Type type)
        {
            if (type.HasElementType)
            {
                var suffix = type.IsArray ? $"[{new string(',', type.GetArrayRank() - 1)}]" : type.IsPointer ? "*" : "";
                return Name(type.GetElementType()) + suffix;
            }

            return Keywords.TryGetValue(type, out var keyword) ? keyword
                : Nullable.GetUnderlyingType(type) is Type plain ? Name(plain) + "?"
                : Bare(type) + (type.Name.Contains("`") ? TypeArguments(type.GetGenericArguments()) : "");
        }

        static string Bare(Type type) => type.Name.Split('`')[0];

        static bool IsUsable(MethodBase method) => method != null && (method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly);

        static string TypeArguments(Type[] types) => types.Length == 0 ? "" : $"<{string.Join(", ", types.Select(Name))}>";

        static string Modifiers(MethodBase method)
        {
            var isOpen = method.IsVirtual && !method.IsFinal && !method.DeclaringType.IsInterface;
            var kind = method.IsStatic ? "static " : !isOpen ? "" : method.IsAbstract ? "abstract " : "virtual ";
            return (method.IsPublic ? "" : "protected ") + kind;
        }

        static string OfMethod(MethodInfo method)
        {
            var receiver = method.IsDefined(typeof(ExtensionAttribute), false) ? "this " : "";
            var name = method.Name + TypeArguments(method.GetGenericArguments());
            return $"{Modifiers(method)}{Name(method.ReturnType)} {name}({receiver}{Parameters(method.GetParameters())})";
        }

        static string OfProperty(PropertyInfo property)
        {
            var widest = property.GetAccessors(nonPublic: true).Where(IsUsable).OrderBy(accessor => !accessor.IsPublic).First();
            string Accessor(MethodInfo method, string word) =>
                !IsUsable(method) ? "" : method.IsPublic == widest.IsPublic ? $"{word}; " : $"protected {word}; ";
            var indexes = property.GetIndexParameters();
            var name = indexes.Length == 0 ? property.Name : $"this[{Parameters(indexes)}]";
            var accessors = Accessor(property.GetMethod, "get") + Accessor(property.SetMethod, "set");
            return $"{Modifiers(widest)}{Name(property.PropertyType)} {name} {{ {accessors}}}";
        }

        static string OfField(FieldInfo field)
        {
            var access = field.IsPublic ? "" : "protected ";
            if (!field.IsLiteral)
            {
                var modifiers = access + (field.IsStatic ? "static " : "") + (field.IsInitOnly ? "readonly " : "");
                return $"{modifiers}{Name(field.FieldType)} {field.Name}";
            }

            var start = field.DeclaringType.IsEnum ? "" : $"{access}const {Name(field.FieldType)} ";
            return $"{start}{field.Name} = {Json.Write(field.GetRawConstantValue())}";
        }

        static string Parameters(IEnumerable<ParameterInfo> parameters) => string.Join(", ", parameters.Select(Parameter));

        static string Parameter(ParameterInfo parameter)
        {
            var type = parameter.ParameterType;
            var passing = type.IsByRef ? (parameter.IsOut ? "out " : parameter.IsIn ? "in " : "ref ")
                : parameter.IsDefined(typeof(ParamArrayAttribute), false) ? "params "
                : "";
            return $"{passing}{Name(type)} {parameter.Name}{(parameter.HasDefaultValue ? " = " + DefaultOf(parameter) : "")}";
        }

        static string DefaultOf(ParameterInfo parameter)
        {
            var (type, value) = (parameter.ParameterType, parameter.DefaultValue);
            return value == null ? "default"
                : type.IsEnum && Enum.GetName(type, value) is string name ? $"{Name(type)}.{name}"
                : Json.Write(value);
        }
    }
}
