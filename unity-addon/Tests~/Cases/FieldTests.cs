using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class FieldTests
    {
        [Test]
        static void ScalarsAreSetUnderSavedOrApiNames()
        {
            Samples.With<Monster>("Imp");
            SetAndRead("m_Speed", 0.5, "m_Speed").Is(0.5);
            SetAndRead("speed", "2.25", "m_Speed").Is(2.25);
            SetAndRead("ISBOSS", "true", "_isBoss").Is(true);
            SetAndRead("Health", 7, "<Health>k__BackingField").Is(7);
            SetAndRead("enabled", false, "m_Enabled").Is(false);
            SetAndRead("title", "[1, 2]").Is("[1, 2]");
            SetAndRead("title", 1.5).Is("1.5");
            SetAndRead("rank", "A").Is("A");
            SetAndRead("mass", 0.1234567890123).Is(0.1234567890123);
            SetAndRead("seed", "568105584918935295").Is("568105584918935295");
            SetAndRead("mask", "18446744073709551615").Is("18446744073709551615");
        }

        [Test]
        static void EnumsAndMasksTakeNamesOrValues()
        {
            Samples.With<Monster>("Imp");
            SetAndRead("mood", "angry").Is("Angry");
            SetAndRead("mood", 8).Is("Sleepy");
            SetAndRead("mood", "Calm, Angry").Is(5);
            SetAndRead("sees", new[] { "Water", "UI" }).Is(48);
        }

        [Test]
        static void VectorsAndColoursTakeSeveralForms()
        {
            Samples.With<Monster>("Imp");
            SetAndRead("home", new { y = 9 }).Is(new { x = 1, y = 9, z = 3 });
            SetAndRead("home", "[4, 5.5, 6]").Is(new { x = 4, y = 5.5, z = 6 });
            SetAndRead("tint", "red").Is(new { r = 1, g = 0, b = 0, a = 1 });
            SetAndRead("tint", "00FF0000").Is(new { r = 0, g = 1, b = 0, a = 0 });
            SetAndRead("tint", new { a = 0.5 }).Is(new { r = 0, g = 1, b = 0, a = 0.5 });
            SetAndRead("tint", new[] { 0, 0, 1 }).Is(new { r = 0, g = 0, b = 1, a = 0.5 });
        }

        [Test]
        static void ListsAreReplacedEditedAndExtended()
        {
            var monster = Samples.With<Monster>("Imp");
            Set("loot", new[] { new { item = "Gold", count = 3 } });
            Set("loot[0].count", 4);
            Set("loot[1]", new { item = "Gem", count = 1 });
            Set("loot.Array.data[1].count", 2);
            Check.Equal(new[] { new { item = "Gold", count = 4 }, new { item = "Gem", count = 2 } }, monster.loot);
            SetAndRead("loot", new[] { new { item = "Key" } }).Is(new[] { new { item = "Key", count = 0 } });
        }

        [Test]
        static void CurvesGradientsAndManagedReferencesReadBackAsWritten()
        {
            var monster = Samples.With<Monster>("Imp");
            var curve = new { keys = new[] { new { time = 0.5, value = 2, inTangent = "Infinity", outTangent = 1 } } };
            SetAndRead("growth", curve).Is(curve);
            var gradient = new
            {
                colorKeys = new[] { new { color = Color.red, time = 0 } },
                alphaKeys = new[] { new { alpha = 0.5, time = 1 } },
            };
            SetAndRead("glow", gradient).Is(gradient);

            Set("effect", new JsonObject { ["$type"] = "Burn", ["heat"] = 3 });
            Check.Equal(3, ((Burn)monster.effect).heat);
            SetAndRead("effect.heat", 4, "effect").Is(new JsonObject { ["$type"] = "Scenegate.Tests.Burn", ["next"] = null, ["heat"] = 4 });
            SetAndRead("effect", null).Is(null);
        }

        [Test]
        static void ReferencesAreNamesPathsIdsOrHandles()
        {
            var monster = Samples.With<Monster>("Imp");
            var ogre = Samples.With<Monster>("Cave/Ogre");
            var skin = Samples.Material("Assets/Skin.mat");
            Set("friend", "Cave/Ogre");
            Set("prey", ObjectIds.Of(ogre));
            var handle = SetAndRead("skin", "Assets/Skin.mat");
            Check.True(monster.friend == ogre && monster.prey == ogre.gameObject && monster.skin == skin, "all three references");
            SetAndRead("skin", null).Is(null);
            SetAndRead("skin", handle.Raw)["guid"].Is(AssetDatabase.AssetPathToGUID("Assets/Skin.mat"));
            Refuse("skin", "Ogre", "not a Material");
            Refuse("skin", "Assets/Fur.mat", "no asset at");
        }

        [Test]
        static void AReferenceIntoAnotherSceneIsRefused()
        {
            Samples.Scene("Assets/Town.unity", "Sheep");
            Calls.Ok("scene.create", new { path = "Assets/Cave.unity", mode = "Additive" });
            var monster = Samples.With<Monster>("Imp");
            Refuse("prey", "Sheep", "another scene");
            Check.True(monster.prey == null, "no reference");
        }

        [Test]
        static void ASpriteIsTakenFromItsTextureUnlessThereAreSeveral()
        {
            Samples.With<Monster>("Imp");
            Calls.Ok("texture.create", new { name = "Sheet", width = 1, height = 1 });
            AssetDatabase.AddObjectToAsset(new Sprite { name = "Idle" }, "Assets/Sheet.png");
            SetAndRead("icon", "Assets/Sheet.png")["name"].Is("Idle");
            AssetDatabase.AddObjectToAsset(new Sprite { name = "Run" }, "Assets/Sheet.png");
            var second = Refuse("icon", "Assets/Sheet.png", "holds 2")["candidates"][1];
            SetAndRead("icon", second["id"].Text)["name"].Is("Run");
        }

        [Test]
        static void AValueThatDoesNotFitChangesNothing()
        {
            var monster = Samples.With<Monster>("Imp");
            Refuse("level", 256, "0 to 255");
            Refuse("level", 1.5, "whole number");
            Refuse("speed", "0,5", "a number");
            Refuse("speed", 1e60, "fits a float");
            Refuse("mood", "Happy", "Calm, Angry, Sleepy");
            Refuse("tint", "reddish", "a colour");
            Refuse("rolls", new object[] { 7, "many" }, "rolls[1]");
            Refuse("rolls[5]", 1, "has 2 items");
            Refuse("title[0]", 1, "not a list");
            Refuse("rolls[x]", 1, "not a field path");
            Refuse("sped", 1, "It has: m_Enabled, m_Speed");
            Refuse("m_GameObject", "Imp", "no serialized field");
            Refuse("effect", new { heat = 1 }, "$type");
            Calls.Fails("component.set", new { gameObject = "Imp", type = "Monster", field = "level" }, "'value' is required");
            Check.Equal(new[] { 1, 2 }, monster.rolls);
            Check.Equal(1, monster.level);
        }

        [Test]
        static void PropertiesServeWhereNoFieldDoesAndCanBeUndone()
        {
            var body = Samples.With<Rigidbody>("Hill/Ball");
            body.transform.parent.position = new Vector3(1, 0, 0);
            Calls.Ok("component.set", new { gameObject = "Ball", type = "Rigidbody", field = "mass", value = 2.5 });
            Calls.Ok("component.set", new { gameObject = "Ball", type = "Rigidbody", field = "constraints", value = "FreezeRotation" });
            Calls.Ok("component.set", new { gameObject = "Ball", type = "Transform", field = "position", value = new { x = 4 } });
            Calls.Ok("component.set", new { gameObject = "Ball", type = "Transform", field = "localRotation", value = new[] { 0, 90, 0 } });
            Check.Equal(new object[] { 2.5, "FreezeRotation", 3, 90 }, State());
            for (var step = 0; step < 4; step++)
            {
                Undo.PerformUndo();
            }

            Check.Equal(new object[] { 1, "None", 0, 0 }, State());

            object[] State() => new object[] { body.mass, body.constraints, body.transform.localPosition.x, body.transform.eulerAngles.y };
        }

        [Test]
        static void ASetterRunsOnlyInARunningGame()
        {
            var monster = Samples.With<Monster>("Imp");
            Set("Speed", 2);
            Check.Equal(0, monster.SetterRuns);
            EditorDouble.SetPlaying(true);
            Set("Speed", 3);
            Check.Equal(new[] { 1, 3 }, new[] { monster.SetterRuns, monster.Speed });
        }

        static void Set(string field, object value)
        {
            Calls.Ok("component.set", new { gameObject = "Imp", type = "Monster", field, value });
        }

        static Node SetAndRead(string field, object value, string savedName = null)
        {
            Set(field, value);
            return Calls.Ok("component.get", new { gameObject = "Imp", type = "Monster" })["fields"][savedName ?? field];
        }

        static Reply Refuse(string field, object value, string reason)
        {
            return Calls.Fails("component.set", new { gameObject = "Imp", type = "Monster", field, value }, reason);
        }
    }
}
