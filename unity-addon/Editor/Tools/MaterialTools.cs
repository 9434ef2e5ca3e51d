using System;
using System.Collections.Generic;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Scenegate
{
    static class MaterialTools
    {
        const string Extension = ".mat";

        static readonly Dictionary<string, string> ShaderShortcuts = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase)
        {
            ["standard"] = "Standard",
            ["transparent"] = "Standard",
            ["unlit"] = "Unlit/Color",
            ["urp"] = "Universal Render Pipeline/Lit",
            ["urplit"] = "Universal Render Pipeline/Lit",
            ["urpunlit"] = "Universal Render Pipeline/Unlit",
            ["hdrp"] = "HDRP/Lit",
        };

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("material.create", Create);
            tools.Undoable("material.assign", Assign);
            tools.Undoable("material.modify", Modify);
            tools.Read("material.getInfo", GetInfo);
            tools.Read("material.list", List);
        }

        static object Create(ToolCall call)
        {
            var path = WriteGuard.RequireFile(call, NewPath(call.Args.String("path"), call.Args.String("name")));
            var shaderName = call.Args.String("shader");
            var material = new Material(ChooseShader(call, shaderName));
            try
            {
                MaterialSurface.ApplyBasics(call, material);
                if ("transparent".EqualsIgnoringCase(shaderName))
                {
                    MaterialSurface.MakeStandardTransparent(material);
                }

                AssetPaths.Create(material, path);
            }
            catch
            {
                UnityEngine.Object.DestroyImmediate(material);
                throw;
            }

            return new { success = true, path, shader = material.shader.name, material.name };
        }

        // Beside a name, a path that does not end in that name or in .mat is a folder, even a new one.
        static string NewPath(string path, string name)
        {
            var isFolder = !string.IsNullOrEmpty(path) && name != null
                && !AssetPaths.HasExtension(path, Extension) && !AssetPaths.NameOf(AssetPaths.Clean(path)).EqualsIgnoringCase(name);
            var place = string.IsNullOrEmpty(path) ? "Assets/Materials/" : isFolder ? path + "/" : path;
            return AssetPaths.ForNewFile(place, name ?? "New Material", Extension);
        }

        // Standard renders pink under URP and HDRP.
        static Shader ChooseShader(ToolCall call, string name)
        {
            var pipeline = GraphicsSettings.currentRenderPipeline;
            if (string.IsNullOrEmpty(name) && pipeline != null && pipeline.defaultShader != null)
            {
                return pipeline.defaultShader;
            }

            name = string.IsNullOrEmpty(name) ? "Standard" : name;
            var shader = ShaderTools.Named(ShaderShortcuts.TryGetValue(name, out var full) ? full : name);
            if (pipeline != null && shader.name == "Standard")
            {
                call.Warn("This project's render pipeline cannot draw the Standard shader. Leave 'shader' out to get the pipeline's own.");
            }

            return shader;
        }

        static object Assign(ToolCall call)
        {
            var target = ObjectFinder.ToEdit(call, "target");
            if (!target.TryGetComponent(out Renderer renderer))
            {
                throw new ToolException($"'{target.name}' has no Renderer. It has {string.Join(", ", ObjectRows.ComponentNames(target))}.");
            }

            var material = AssetFinder.ByPathOrName<Material>(call, "material", isRead: false, "material", "materialName");
            var slots = renderer.sharedMaterials;
            Array.Resize(ref slots, Math.Max(1, slots.Length));
            var slot = call.Args.Int("materialIndex", min: 0, max: slots.Length - 1) ?? 0;
            call.NoteValues(ObjectRows.Handle(slots[slot]), ObjectRows.Handle(material));
            slots[slot] = material;
            Hierarchy.Edit(renderer, () => renderer.sharedMaterials = slots);
            return new { success = true, target = target.name, material = material.name };
        }

        static object Modify(ToolCall call)
        {
            var material = AssetFinder.ByPathOrName<Material>(call, "material", isRead: false);
            var path = AssetDatabase.GetAssetPath(material);
            if (!AssetPaths.HasExtension(path, Extension))
            {
                throw new ToolException(
                    $"{material.name} is part of {path}, so changes to it would not be kept. Make one with material.create.");
            }

            WriteGuard.RequireFile(call, path);
            Undo.RecordObject(material, "Edit " + material.name);
            var modified = MaterialSurface.ApplyBasics(call, material);
            if (MaterialSurface.ApplyEmission(call, material))
            {
                modified.Add("emission");
            }

            if (MaterialSurface.ApplyTiling(call, material))
            {
                modified.Add("tiling");
            }

            if (modified.Count == 0)
            {
                throw ToolException.InvalidArguments(
                    "Give something to change: color, metallic, smoothness, emission, emissionIntensity, tilingX or tilingY.");
            }

            AssetPaths.Save(call, material);
            return new { success = true, material = material.name, modified };
        }

        static object GetInfo(ToolCall call)
        {
            var material = AssetFinder.ByPathOrName<Material>(call, "material", isRead: true);
            var shader = material.shader;
            var properties = new JsonObject();
            if (MaterialSurface.BaseColor(material) is string baseColor)
            {
                properties["color"] = Value(material, baseColor, ShaderPropertyType.Color);
            }

            properties["renderQueue"] = material.renderQueue;
            for (var index = 0; index < shader.GetPropertyCount(); index++)
            {
                var name = shader.GetPropertyName(index);
                properties[name] = Value(material, name, shader.GetPropertyType(index));
            }

            var path = AssetDatabase.GetAssetPath(material);
            return new { success = true, material.name, path, shader = shader.name, properties, keywords = material.shaderKeywords };
        }

        static object Value(Material material, string name, ShaderPropertyType type)
        {
            return type switch
            {
                ShaderPropertyType.Color => ColorUtility.ToHtmlStringRGBA(material.GetColor(name)),
                ShaderPropertyType.Vector => material.GetVector(name),
                ShaderPropertyType.Texture => material.GetTexture(name) == null ? null : material.GetTexture(name).name,
                ShaderPropertyType.Int => material.GetInteger(name),
                _ => (object)material.GetFloat(name),
            };
        }

        static object List(ToolCall call)
        {
            var paths = AssetFinder.Search(call.Args.String("filter"), nameof(Material), AssetFinder.Folder(call));
            return Page.Of(call, paths).AsObject("materials", path =>
            {
                var material = AssetDatabase.LoadAssetAtPath<Material>(path);
                return material == null || material.shader == null
                    ? new { name = AssetPaths.NameOf(path), path, shader = (string)null }
                    : new { material.name, path, shader = material.shader.name };
            });
        }
    }
}
