using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class ShaderTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Read("shader.list", List);
            tools.Read("shader.getInfo", GetInfo);
            tools.Read("shader.getKeywords", GetKeywords);
        }

        /// <summary>The shader with this name, in any letter case.</summary>
        public static Shader Named(string name)
        {
            var shader = Shader.Find(name);
            if (shader != null)
            {
                return shader;
            }

            var spelt = ShaderUtil.GetAllShaderInfo().Select(info => info.name).FirstOrDefault(name.EqualsIgnoringCase);
            shader = spelt == null ? null : Shader.Find(spelt);
            return shader != null
                ? shader
                : throw new ToolException($"No shader is named '{name}'. shader.list with includeBuiltIn shows them all.");
        }

        static object List(ToolCall call)
        {
            var filter = call.Args.String("filter") ?? "";
            var shaders = AssetFinder.Search(null, nameof(Shader), "Assets").Select(AssetDatabase.LoadAssetAtPath<Shader>);
            if (call.Args.Bool("includeBuiltIn") ?? false)
            {
                var known = ShaderUtil.GetAllShaderInfo().Where(info => info.name.ContainsIgnoringCase(filter));
                shaders = shaders.Union(known.Select(info => Shader.Find(info.name)));
            }

            var sorted = shaders
                .Where(shader => shader != null && shader.name.ContainsIgnoringCase(filter))
                .OrderBy(shader => AssetDatabase.GetAssetPath(shader), StringComparer.Ordinal)
                .ThenBy(shader => shader.name, StringComparer.Ordinal);
            return Page.Of(call, sorted).AsObject("shaders", shader => new
            {
                shader.name,
                path = AssetDatabase.GetAssetPath(shader),
                propertyCount = shader.GetPropertyCount(),
                shader.isSupported,
            });
        }

        static object GetInfo(ToolCall call)
        {
            var name = call.Args.String("name");
            var shader = string.IsNullOrEmpty(name) ? AssetFinder.Load<Shader>(call.Args.RequiredString("path"), "shader") : Named(name);
            var properties = Enumerable.Range(0, shader.GetPropertyCount())
                .Select(index => new
                {
                    name = shader.GetPropertyName(index),
                    description = shader.GetPropertyDescription(index),
                    type = shader.GetPropertyType(index),
                    flags = shader.GetPropertyFlags(index),
                })
                .ToList();
            return new
            {
                success = true,
                shader.name,
                shader.isSupported,
                shader.renderQueue,
                propertyCount = properties.Count,
                properties,
            };
        }

        static object GetKeywords(ToolCall call)
        {
            var shader = Named(call.Args.RequiredString("name"));
            var keywords = shader.keywordSpace.keywordNames.OrderBy(keyword => keyword, StringComparer.Ordinal).ToList();
            return new { success = true, shader.name, keywords };
        }
    }
}
