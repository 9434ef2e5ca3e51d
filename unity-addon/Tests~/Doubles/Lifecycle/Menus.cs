using System;
using System.Linq;
using System.Reflection;

namespace UnityEditor
{
    public static partial class Unsupported
    {
        static readonly string[] UnitysItems = { "File/Save", "GameObject/Light/Point Light", "CONTEXT/Transform/Reset" };

        /// <summary>As in Unity, the items at every depth, Unity's own included, without their shortcuts.</summary>
        public static string[] GetSubmenus(string menuPath)
        {
            var added = TypeCache.GetMethodsWithAttribute<MenuItem>().Select(method => method.GetCustomAttribute<MenuItem>().menuItem);
            return UnitysItems.Concat(added)
                .Where(path => path.StartsWith(menuPath + "/", StringComparison.Ordinal))
                .Select(path => path.Split(new[] { " %" }, StringSplitOptions.None)[0])
                .ToArray();
        }
    }
}
