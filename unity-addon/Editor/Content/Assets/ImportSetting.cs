using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;

namespace Scenegate
{
    /// <summary>A public property or field of an importer, or of its settings for one platform.</summary>
    sealed class ImportSetting
    {
        readonly object owner;
        readonly MemberInfo member;

        ImportSetting(object owner, MemberInfo member)
        {
            this.owner = owner;
            this.member = member;
        }

        public string Name => member.Name;

        public Type Type => member is FieldInfo field ? field.FieldType : ((PropertyInfo)member).PropertyType;

        /// <summary>A model can be told to write its materials beside it, and a script's setter can do anything.</summary>
        public bool StaysInItsMeta =>
            Name != "materialLocation" && (member is FieldInfo || member.DeclaringType.Namespace == nameof(UnityEditor));

        public object Value
        {
            get => member is FieldInfo field ? field.GetValue(owner) : ((PropertyInfo)member).GetValue(owner);
            set
            {
                (member as FieldInfo)?.SetValue(owner, value);
                (member as PropertyInfo)?.SetValue(owner, value);
            }
        }

        public static ImportSetting Find(object owner, string name)
        {
            var all = AllOf(owner).ToList();
            var found = all.Find(setting => setting.Name == name) ?? all.Find(setting => setting.Name.EqualsIgnoringCase(name));
            var names = all.Select(setting => setting.Name).OrderBy(text => text, StringComparer.Ordinal).DefaultIfEmpty("none");
            return found ?? throw ToolException.InvalidArguments(
                $"{owner.GetType().Name} has no setting '{name}'. It has: {string.Join(", ", names)}.");
        }

        // A name says which asset or platform the settings are for, and what every importer has is not about importing.
        static IEnumerable<ImportSetting> AllOf(object owner)
        {
            return owner.GetType().GetMembers(BindingFlags.Public | BindingFlags.Instance)
                .Where(member => member.Name != "name" && !member.DeclaringType.IsAssignableFrom(typeof(AssetImporter)))
                .Where(member => IsSettable(member) && !member.IsDefined(typeof(ObsoleteAttribute)))
                .Select(member => new ImportSetting(owner, member))
                .Where(setting => PlainValues.Includes(setting.Type));
        }

        static bool IsSettable(MemberInfo member) => member switch
        {
            FieldInfo field => !field.IsInitOnly,
            PropertyInfo property => property.CanRead && property.GetSetMethod() != null && property.GetIndexParameters().Length == 0,
            _ => false,
        };
    }
}
