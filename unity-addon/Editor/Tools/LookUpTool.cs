using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>A type's members as this Editor has them, which a model's memory of Unity often is not.</summary>
    static class LookUpTool
    {
        const BindingFlags Declared =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        const int MaxSimilar = 10;

        static readonly Type[] Universal = { typeof(object), typeof(ValueType), typeof(Enum), typeof(Delegate), typeof(MulticastDelegate) };
        static readonly Regex TypeArguments = new Regex("<(.*)>$");
        static readonly Regex Upgrade = new Regex(@"\(UnityUpgradable\)\s*->\s*(\[.*?\]\s*)?(?<replacement>.+)$");

        public static void Register(ToolRegistry tools) => tools.Read("script.lookUp", LookUp);

        static object LookUp(ToolCall call)
        {
            var type = Find(call.Args.RequiredString("type").Trim());
            var part = call.Args.String("member") ?? "";
            var members = MembersOf(type).Where(entry => entry.Member.Name.ContainsIgnoringCase(part));
            var result = Page.Of(call, members).AsObject("members", entry => Describe(entry.Member, entry.Signature));
            result["type"] = type.FullName.Replace('+', '.');
            result["kind"] = Signatures.KindOf(type);
            result["assembly"] = type.Assembly.GetName().Name;
            result["baseTypes"] = Ancestors(type).Select(Signatures.Name).ToList();
            return NoteObsolete(type, result);
        }

        // Unity and .NET have many private types with everyday names, so those count only when no public one fits.
        static Type Find(string given)
        {
            var name = TypeArguments.Replace(given, match => "`" + match.Groups[1].Value.Split(',').Length);
            var last = name.Split('.', '+').Last();
            var similar = AppDomain.CurrentDomain.GetAssemblies()
                .Where(assembly => !assembly.IsDynamic)
                .SelectMany(TypesIn)
                .Where(type => type.Name.ContainsIgnoringCase(last))
                .ToList();
            var visible = similar.FindAll(type => type.IsVisible);
            var found = TypeFinder.Among(visible, name) ?? TypeFinder.Among(visible, name + "`1") ?? TypeFinder.Among(similar, name);
            var names = visible.OrderBy(type => type.Name.Length).Take(MaxSimilar).Select(type => type.FullName).ToList();
            var advice = names.Count > 0
                ? $"Similar: {string.Join(", ", names)}."
                : "Its package may be missing, or its script may not have compiled.";
            return found ?? throw ToolException.InvalidArguments($"No type is named '{given}'. {advice}");
        }

        static IEnumerable<Type> TypesIn(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partly)
            {
                return partly.Types.Where(type => type != null);
            }
        }

        static IEnumerable<Type> Ancestors(Type type)
        {
            return type.IsInterface ? type.GetInterfaces() : TypeFinder.Lineage(type.BaseType).Except(Universal);
        }

        /// <summary>Its own first. An override stands for what it overrides.</summary>
        static IEnumerable<(MemberInfo Member, string Signature)> MembersOf(Type type)
        {
            return Ancestors(type).Prepend(type)
                .SelectMany(owner => owner.GetMembers(Declared)
                    .Where(member => owner == type || !(member is ConstructorInfo))
                    .Select(member => (Member: member, Signature: SignatureOf(member)))
                    .Where(entry => entry.Signature != null)
                    .OrderBy(entry => entry.Member.Name + " " + entry.Signature, StringComparer.Ordinal))
                .GroupBy(entry => entry.Signature.Replace("abstract ", "").Replace("virtual ", ""))
                .Select(versions => versions.First());
        }

        static string SignatureOf(MemberInfo member)
        {
            try
            {
                return Signatures.Of(member);
            }
            catch (Exception error) when (error is TypeLoadException || error is IOException)
            {
                return $"{member.Name} (needs an assembly that is not loaded)";
            }
        }

        static object Describe(MemberInfo member, string signature)
        {
            var row = new JsonObject { ["name"] = member.Name, ["signature"] = signature };
            row["declaredBy"] = Signatures.Name(member.DeclaringType);
            return NoteObsolete(member, row);
        }

        static JsonObject NoteObsolete(MemberInfo member, JsonObject row)
        {
            if (member.GetCustomAttribute<ObsoleteAttribute>(inherit: false) is ObsoleteAttribute obsolete)
            {
                var message = obsolete.Message ?? "";
                var upgrade = Upgrade.Match(message);
                var replacement = upgrade.Success ? upgrade.Groups["replacement"].Value : null;
                row["obsolete"] = new { message, isError = obsolete.IsError, replacement };
            }

            return row;
        }
    }
}
