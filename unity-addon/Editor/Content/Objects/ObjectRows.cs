using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Describes objects as trees, keeping one reply to a size and depth that can be sent.</summary>
    sealed class ObjectRows
    {
        // The offline Editor has the same two limits.
        const int MaxChildren = 20000;

        // Each level nests JSON two deep, and a reply may nest 128 deep.
        const int MaxDepth = 50;

        readonly ToolCall call;
        readonly int depth;
        readonly bool withComponents;
        int children;

        public ObjectRows(ToolCall call, int defaultDepth, bool withComponents = true)
        {
            this.call = call;
            this.withComponents = withComponents;
            depth = call.Args.Int("depth", min: 0) ?? defaultDepth;
        }

        /// <summary>A reference to any engine object, made without running its getters.</summary>
        public static JsonObject Handle(Object target)
        {
            if (target == null)
            {
                return null;
            }

            var handle = new JsonObject { ["name"] = target.name, ["type"] = target.GetType().Name, ["id"] = ObjectIds.Of(target) };
            var owner = Hierarchy.OwnerOf(target);
            if (EditorUtility.IsPersistent(target))
            {
                var path = AssetDatabase.GetAssetPath(target);
                handle["assetPath"] = path;
                handle["guid"] = AssetDatabase.AssetPathToGUID(path);
            }
            else if (owner != null)
            {
                handle["path"] = Hierarchy.PathOf(owner);
            }

            return handle;
        }

        /// <summary>The keys that every row has.</summary>
        public static JsonObject Brief(GameObject target)
        {
            var layer = LayerMask.LayerToName(target.layer);
            return new JsonObject
            {
                ["name"] = target.name,
                ["id"] = ObjectIds.Of(target),
                ["path"] = Hierarchy.PathOf(target),
                ["tag"] = target.tag,
                ["layer"] = string.IsNullOrEmpty(layer) ? target.layer.ToString(CultureInfo.InvariantCulture) : layer,
                ["active"] = target.activeSelf,
            };
        }

        public static List<string> ComponentNames(GameObject target)
        {
            return target.GetComponents<Component>()
                .Select(component => component == null ? "(missing script)" : component.GetType().Name)
                .ToList();
        }

        public JsonObject Tree(GameObject target) => Tree(target, 0);

        JsonObject Tree(GameObject target, int level)
        {
            var transform = target.transform;
            var row = Brief(target);
            row["position"] = transform.position;
            row["rotation"] = transform.eulerAngles;
            row["scale"] = transform.localScale;
            if (withComponents)
            {
                row["components"] = ComponentNames(target);
            }

            row["childCount"] = transform.childCount;
            if (level >= depth || transform.childCount == 0)
            {
                return row;
            }

            if (level >= MaxDepth || children + transform.childCount > MaxChildren)
            {
                call.Warn(
                    "The tree is too large for one reply, so some objects have a childCount but no children. "
                    + "gameobject.getAll pages through them all.");
                return row;
            }

            children += transform.childCount;
            row["children"] = Hierarchy.ChildrenOf(target).Select(child => Tree(child, level + 1)).ToList();
            return row;
        }
    }
}
