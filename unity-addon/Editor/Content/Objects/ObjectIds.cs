using System;
using System.Globalization;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>
    /// The only file that knows Unity's ids, which became 64 bits wide in 6000.4. Ours are strings on every
    /// version, since a JavaScript client would round a number that large.
    /// </summary>
    static class ObjectIds
    {
        const string Prefix = "id:";

        public static bool IsId(string text) => text.StartsWith(Prefix, StringComparison.Ordinal);

        public static string Of(Object target)
        {
            var owner = Hierarchy.OwnerOf(target);
            var isShortLived = owner != null && SceneScope.IsPreview(owner.scene);
            return Prefix + (isShortLived ? Position(owner.transform) : Number(target));
        }

        /// <summary>The live object with this id, or null.</summary>
        public static Object Find(string id) => IsId(id) ? FromNumber(id.Substring(Prefix.Length)) : null;

        // A closed scene is loaded anew for each read, so only its objects' places in the tree stay the same.
        static string Position(Transform transform)
        {
            var above = transform.parent == null ? "at" : Position(transform.parent);
            return above + "." + transform.GetSiblingIndex().ToString(CultureInfo.InvariantCulture);
        }

#if UNITY_6000_4_OR_NEWER
        static string Number(Object target) => EntityId.ToULong(target.GetEntityId()).ToString(CultureInfo.InvariantCulture);

        static Object FromNumber(string text)
        {
            return ulong.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var number)
                ? EditorUtility.EntityIdToObject(EntityId.FromULong(number))
                : null;
        }
#else
#pragma warning disable CS0618 // 6000.3 deprecates these before it has all of their replacements.
        static string Number(Object target) => target.GetInstanceID().ToString(CultureInfo.InvariantCulture);

        static Object FromNumber(string text)
        {
            return int.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var number)
                ? EditorUtility.InstanceIDToObject(number)
                : null;
        }
#pragma warning restore CS0618
#endif
    }
}
