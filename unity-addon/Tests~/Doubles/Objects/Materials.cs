using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum ShaderPropertyType { Color, Vector, Float, Range, Texture, Int }

    public enum ShaderPropertyFlags { None }

    public enum BlendMode { Zero = 0, One = 1, OneMinusSrcAlpha = 10 }

    public enum RenderQueue { Geometry = 2000, Transparent = 3000 }

    public struct LocalKeywordSpace
    {
        public string[] keywordNames { get; internal set; }
    }

    public class RenderPipelineAsset : ScriptableObject
    {
        public Shader defaultShader { get; set; }
    }

    public static class GraphicsSettings
    {
        public static RenderPipelineAsset currentRenderPipeline { get; set; }
    }
}

namespace UnityEngine
{
    [Flags]
    public enum MaterialGlobalIlluminationFlags { None = 0, RealtimeEmissive = 1, BakedEmissive = 2, EmissiveIsBlack = 4 }

    public sealed class Shader : Object
    {
        readonly (string Name, ShaderPropertyType Type)[] properties;

        public Shader(string name, params (string, ShaderPropertyType)[] properties)
        {
            this.name = name;
            this.properties = properties;
        }

        public bool isSupported => true;

        public int renderQueue => (int)RenderQueue.Geometry;

        public LocalKeywordSpace keywordSpace => new LocalKeywordSpace { keywordNames = new[] { "_NORMALMAP", "_EMISSION" } };

        public static Shader Find(string name) => Resources.FindObjectsOfTypeAll<Shader>().FirstOrDefault(shader => shader.name == name);

        public int GetPropertyCount() => properties.Length;

        public string GetPropertyName(int index) => properties[index].Name;

        public string GetPropertyDescription(int index) => properties[index].Name.TrimStart('_');

        public ShaderPropertyType GetPropertyType(int index) => properties[index].Type;

        public ShaderPropertyFlags GetPropertyFlags(int index) => ShaderPropertyFlags.None;

        internal static void AddBuiltIn()
        {
            const ShaderPropertyType color = ShaderPropertyType.Color, range = ShaderPropertyType.Range;
            var shaders = new[]
            {
                new Shader("Unlit/Color", ("_Color", color)),
                new Shader(
                    "Standard",
                    ("_Color", color),
                    ("_MainTex", ShaderPropertyType.Texture),
                    ("_Metallic", range),
                    ("_Glossiness", range),
                    ("_EmissionColor", color),
                    ("_Mode", range),
                    ("_SrcBlend", range),
                    ("_DstBlend", range),
                    ("_ZWrite", range)),
            };
            Array.ForEach(shaders, shader => shader.AssetPath = "Resources/unity_builtin_extra");
        }
    }

    public sealed class Material : Object
    {
        [SerializeField] Shader m_Shader;
        [SerializeField] List<Setting> m_SavedProperties = new List<Setting>();
        [SerializeField] List<string> m_ValidKeywords = new List<string>();

        public Material(Shader shader) => m_Shader = shader;

        Material()
        {
        }

        public Shader shader => m_Shader;

        public int renderQueue { get; set; } = (int)RenderQueue.Geometry;

        public MaterialGlobalIlluminationFlags globalIlluminationFlags { get; set; } = MaterialGlobalIlluminationFlags.EmissiveIsBlack;

        public string[] shaderKeywords => m_ValidKeywords.ToArray();

        public bool HasProperty(string name)
        {
            return Enumerable.Range(0, shader.GetPropertyCount()).Any(index => shader.GetPropertyName(index) == name);
        }

        public void EnableKeyword(string keyword) => m_ValidKeywords = m_ValidKeywords.Union(new[] { keyword }).ToList();

        public void SetOverrideTag(string tag, string value) => Set(tag, value);

        public Color GetColor(string name) => Get(name, name.StartsWith("_Emissi", StringComparison.Ordinal) ? Color.black : Color.white);

        public void SetColor(string name, Color value) => Set(name, value);

        public float GetFloat(string name) => Get(name, 0f);

        public void SetFloat(string name, float value) => Set(name, value);

        public int GetInteger(string name) => Get(name, 0);

        public Vector4 GetVector(string name) => Get(name, default(Vector4));

        public Texture GetTexture(string name) => Get<Texture>(name, null);

        public void SetTexture(string name, Texture value) => Set(name, value);

        public Vector2 GetTextureScale(string name) => Get(name + "_ST", new Vector2(1, 1));

        public void SetTextureScale(string name, Vector2 value) => Set(name + "_ST", value);

        T Get<T>(string name, T fallback)
        {
            return m_SavedProperties.LastOrDefault(setting => setting.Name == name).Value is T value ? value : fallback;
        }

        void Set(string name, object value) => m_SavedProperties.Add(new Setting { Name = name, Value = value });

        struct Setting
        {
            public string Name;
            public object Value;
        }
    }
}

namespace UnityEditor
{
    public struct ShaderInfo
    {
        public string name { get; internal set; }
    }

    public static class ShaderUtil
    {
        public static ShaderInfo[] GetAllShaderInfo()
        {
            return Resources.FindObjectsOfTypeAll<Shader>().Select(shader => new ShaderInfo { name = shader.name }).ToArray();
        }
    }
}
