using System.IO;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Scenegate.Tests
{
    static class MaterialTests
    {
        const string Red = "Assets/Materials/RedMetal.mat";

        [Test]
        static void CreateAssignAndModifyFollowOneAnother()
        {
            var renderer = GameObject.CreatePrimitive(PrimitiveType.Cube).GetComponent<Renderer>();
            Calls.Ok("material.create", new { name = "RedMetal", color = "#FF0000", metallic = 0.8, smoothness = 0.25 })
                .Is(new { success = true, path = Red, shader = "Standard", name = "RedMetal" });
            Calls.Ok("material.assign", new { target = "Cube", material = Red });
            Check.True(renderer.sharedMaterial == AssetDatabase.LoadAssetAtPath<Material>(Red), "the asset itself, not a copy");
            Calls.Ok("material.modify", new { path = Red, metallic = 1, emission = "#FF4444" })["modified"]
                .Is(new[] { "metallic", "emission" });

            var info = Calls.Ok("material.getInfo", new { path = Red });
            info["properties"]["color"].Is("FF0000FF");
            info["properties"]["_Metallic"].Is(1);
            info["properties"]["_Glossiness"].Is(0.25);
            info["properties"]["_EmissionColor"].Is("FF4444FF");
            info["properties"]["_MainTex"].Is(null);
            info["keywords"].Is(new[] { "_EMISSION" });
        }

        [Test]
        static void APathIsAFileOrAFolder()
        {
            Calls.Ok("material.create", new { path = "Assets/Art/Stone" })["path"].Is("Assets/Art/Stone.mat");
            Calls.Ok("material.create", new { path = "Assets/Art/Wood", name = "Wood" })["path"].Is("Assets/Art/Wood.mat");
            Calls.Ok("material.create", new { path = "Assets/Art/Metals", name = "Iron" })["path"].Is("Assets/Art/Metals/Iron.mat");
            Calls.Ok("material.create", new { path = "Assets/Art" })["path"].Is("Assets/Art/New Material.mat");
            Calls.Fails("material.create", new { path = "Assets/Art/Stone.mat" }, "already exists");
            Calls.Fails("material.create", new { name = "Why?" }, "cannot name an asset");
        }

        [Test]
        static void ABadCreateLeavesNothing()
        {
            Calls.Fails("material.create", new { shader = "urp" }, "No shader is named");
            Calls.Fails("material.create", new { shader = "unlit", metallic = 1 }, "has no metallic");
            Calls.Fails("material.create", new { color = "reddish" }, "a colour");
            Calls.Fails("material.create", new { smoothness = 2 }, "0 to 1");
            Check.True(
                !Directory.Exists("Assets/Materials") && Resources.FindObjectsOfTypeAll<Material>().Length == 0, "no material or folder");
        }

        [Test]
        static void TheTransparentShortcutBlends()
        {
            Calls.Ok("material.create", new { name = "Glass", shader = "transparent" });
            var properties = Calls.Ok("material.getInfo", new { name = "glass" })["properties"];
            properties["renderQueue"].Is(3000);
            properties["_DstBlend"].Is(10);
        }

        [Test]
        static void APipelineSuppliesItsShaderAndPropertyNames()
        {
            GraphicsSettings.currentRenderPipeline = new RenderPipelineAsset { defaultShader = Samples.UrpShader() };
            Calls.Ok("material.create", new { name = "Sea" })["shader"].Is("Universal Render Pipeline/Lit");
            Calls.Ok("material.modify", new { name = "Sea", color = "blue", smoothness = 0.5, tilingX = 2 });
            Calls.Ok("material.modify", new { name = "Sea", tilingY = 3 });
            var sea = AssetDatabase.LoadAssetAtPath<Material>("Assets/Materials/Sea.mat");
            Check.Equal(
                new object[] { Color.blue, 0.5, new Vector2(2, 3) },
                new object[] { sea.GetColor("_BaseColor"), sea.GetFloat("_Smoothness"), sea.GetTextureScale("_BaseMap") });
            Check.Contains(Calls.Ok("material.create", new { shader = "standard" }).Warnings[0], "cannot draw");
        }

        [Test]
        static void IntensityScalesTheEmittedColourWithoutCompounding()
        {
            var material = Samples.Material(Red);
            Calls.Fails("material.modify", new { path = Red, emissionIntensity = 2 }, "emits nothing");
            Calls.Ok("material.modify", new { path = Red, emission = "red", emissionIntensity = 2 });
            Check.Equal(new Color(2, 0, 0), material.GetColor("_EmissionColor"));
            Calls.Ok("material.modify", new { path = Red, emissionIntensity = 3 });
            Check.Equal(new Color(3, 0, 0), material.GetColor("_EmissionColor"));
            Check.Equal(MaterialGlobalIlluminationFlags.BakedEmissive, material.globalIlluminationFlags);
        }

        [Test]
        static void ModifySavesOnlyItsMaterialAndIsAllOrNothing()
        {
            var (material, other) = (Samples.Material(Red), Samples.Material("Assets/Other.mat"));
            EditorUtility.SetDirty(other);
            Calls.Ok("material.modify", new { path = Red, color = "red" });
            Check.True(!EditorUtility.IsDirty(material) && EditorUtility.IsDirty(other), "one saved material");
            Calls.Fails("material.modify", new { path = Red, color = "blue", metallic = 7 }, "0 to 1");
            Calls.Fails("material.modify", new { path = Red }, "something to change");
            Check.Equal(Color.red, material.GetColor("_Color"));
            Undo.PerformUndo();
            Check.Equal(Color.white, material.GetColor("_Color"));
        }

        [Test]
        static void AssignFillsOneSlotFromAnUnambiguousName()
        {
            var renderer = Samples.With<MeshRenderer>("Car");
            renderer.sharedMaterials = new Material[2];
            var paint = Samples.Material("Assets/Paint.mat");
            Samples.Material("Assets/Paint Old.mat");
            Calls.Ok("material.assign", new { target = "Car", materialName = "Paint", materialIndex = 1 });
            Check.True(renderer.sharedMaterials[0] == null && renderer.sharedMaterials[1] == paint, "only the second slot");
            Undo.PerformUndo();
            Check.True(renderer.sharedMaterials[1] == null, "an empty slot again");
            Calls.Fails("material.assign", new { target = "Car", materialName = "Paint", materialIndex = 2 }, "0 to 1");

            Samples.Material("Assets/Spare/Paint.mat");
            Calls.Fails("material.assign", new { target = "Car", materialName = "Paint" }, "2 assets are named");
            Check.Contains(Calls.Ok("material.getInfo", new { name = "Paint" }).Warnings[0], "The first was read");
        }

        [Test]
        static void ShadersAreListedAndDescribed()
        {
            Samples.UrpShader();
            Samples.Asset(new Shader("Custom/Water", ("_Depth", ShaderPropertyType.Float)), "Assets/Water.shader");
            Calls.Ok("shader.list")["shaders"]
                .Is(new[] { new { name = "Custom/Water", path = "Assets/Water.shader", propertyCount = 1, isSupported = true } });
            var first = Calls.Ok("shader.list", new { includeBuiltIn = true, filter = "LIT", maxCount = 1 });
            first["shaders"].Each("name").Is(new[] { "Universal Render Pipeline/Lit" });
            Calls.Ok("shader.list", new { includeBuiltIn = true, filter = "lit", limit = 5, cursor = first["nextCursor"].Text })["shaders"]
                .Each("name").Is(new[] { "Unlit/Color" });

            Calls.Ok("shader.getInfo", new { path = "Assets/Water.shader" })["properties"]
                .Is(new[] { new { name = "_Depth", description = "Depth", type = "Float", flags = "None" } });
            Calls.Ok("shader.getInfo", new { name = "unlit/color" })["name"].Is("Unlit/Color");
            Calls.Ok("shader.getKeywords", new { name = "Standard" })["keywords"].Is(new[] { "_EMISSION", "_NORMALMAP" });
        }
    }
}
