using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Scenegate
{
    /// <summary>Sets a material's look under the property names of the built-in pipeline, URP or HDRP.</summary>
    static class MaterialSurface
    {
        static readonly string[] BaseColors = { "_BaseColor", "_UnlitColor", "_Color" };

        /// <summary>The name of the base colour, or null if the shader has none.</summary>
        public static string BaseColor(Material material) => BaseColors.FirstOrDefault(name => material.HasProperty(name));

        /// <summary>Applies the call's color, metallic and smoothness, and names those that it had.</summary>
        public static List<string> ApplyBasics(ToolCall call, Material material)
        {
            var modified = new List<string>();
            var color = GivenValue.Of(call, "color");
            if (!color.IsNull)
            {
                material.SetColor(Property(material, "color", BaseColors), color.Color(Color.white));
                modified.Add("color");
            }

            void SetFraction(string parameter, params string[] names)
            {
                if (call.Args.Float(parameter) is float value)
                {
                    var fraction = value >= 0 && value <= 1 ? value : throw GivenValue.Of(call, parameter).Wrong("a number from 0 to 1");
                    material.SetFloat(Property(material, parameter, names), fraction);
                    modified.Add(parameter);
                }
            }

            SetFraction("metallic", "_Metallic");
            SetFraction("smoothness", "_Smoothness", "_Glossiness");
            return modified;
        }

        /// <summary>An intensity without a colour sets the brightness of the present hue.</summary>
        public static bool ApplyEmission(ToolCall call, Material material)
        {
            var given = GivenValue.Of(call, "emission");
            var intensity = call.Args.Float("emissionIntensity");
            if (given.IsNull && intensity == null)
            {
                return false;
            }

            var name = Property(material, "emission", "_EmissiveColor", "_EmissionColor");
            var color = given.IsNull ? material.GetColor(name) : given.Color(Color.black);
            if (given.IsNull && color.maxColorComponent <= 0)
            {
                throw ToolException.InvalidArguments(
                    $"{material.name} emits nothing yet, so 'emissionIntensity' needs an 'emission' colour.");
            }

            if (intensity < 0)
            {
                throw GivenValue.Of(call, "emissionIntensity").Wrong("a number of 0 or more");
            }

            var factor = (intensity ?? 1) / (given.IsNull ? color.maxColorComponent : 1);
            material.SetColor(name, new Color(color.r * factor, color.g * factor, color.b * factor, color.a));
            material.EnableKeyword("_EMISSION");

            // Unity's material editors switch the keyword off again unless these flags call the material emissive.
            var lighting = material.globalIlluminationFlags & ~MaterialGlobalIlluminationFlags.EmissiveIsBlack;
            material.globalIlluminationFlags = lighting == MaterialGlobalIlluminationFlags.None
                ? MaterialGlobalIlluminationFlags.BakedEmissive
                : lighting;
            return true;
        }

        public static bool ApplyTiling(ToolCall call, Material material)
        {
            var (x, y) = (call.Args.Float("tilingX"), call.Args.Float("tilingY"));
            if (x == null && y == null)
            {
                return false;
            }

            var name = Property(material, "main texture", "_BaseMap", "_BaseColorMap", "_UnlitColorMap", "_MainTex");
            var current = material.GetTextureScale(name);
            material.SetTextureScale(name, new Vector2(x ?? current.x, y ?? current.y));
            return true;
        }

        /// <summary>What choosing the Transparent rendering mode does to a Standard material.</summary>
        public static void MakeStandardTransparent(Material material)
        {
            const float transparentMode = 3;
            material.SetFloat("_Mode", transparentMode);
            material.SetOverrideTag("RenderType", "Transparent");
            material.SetFloat("_SrcBlend", (float)BlendMode.One);
            material.SetFloat("_DstBlend", (float)BlendMode.OneMinusSrcAlpha);
            material.SetFloat("_ZWrite", 0);
            material.EnableKeyword("_ALPHAPREMULTIPLY_ON");
            material.renderQueue = (int)RenderQueue.Transparent;
        }

        static string Property(Material material, string what, params string[] names)
        {
            return Array.Find(names, name => material.HasProperty(name))
                ?? throw ToolException.InvalidArguments(
                    $"The shader {material.shader.name} has no {what}. shader.getInfo lists what it has.");
        }
    }
}
