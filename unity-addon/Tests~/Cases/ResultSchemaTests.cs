using System;

namespace Scenegate.Tests
{
    /// <summary>Every call of every test is held to its schema. These spoil real replies, to show that the check notices.</summary>
    static class ResultSchemaTests
    {
        [Test]
        static void AnExtraAMissingOrAMistypedKeyIsAFaultAtAnyDepth()
        {
            Samples.Object("House/Door");
            void Spoil(Action<JsonObject> edit, string fault)
            {
                var reply = Calls.Ok("gameobject.find", new { name = "House", limit = 1 });
                edit((JsonObject)reply["items"][0]["children"][0].Raw);
                Rejects("gameobject.find", reply, "gameobject.find.items[0].children[0]." + fault);
            }

            Spoil(door => door["colour"] = "red", "colour is not in the schema");
            Spoil(door => door.Remove("tag"), "tag is missing");
            Spoil(door => door["childCount"] = 0.5, "childCount is 0.5, not \"integer\"");
            Spoil(door => door.Object("scale")["x"] = "wide", "scale.x is \"wide\"");
        }

        [Test]
        static void TheCommandsOfAFailedBatchAreHeldToTheirOwnSchemas()
        {
            var commands = new object[] { new { tool = "scene.getActive" }, new { tool = "prefab.save" } };
            var reply = Calls.Fails("batch.execute", new { commands }, "No prefab is open");
            ((JsonObject)reply["results"][0]["result"].Raw).Remove("isDirty");
            Rejects("BATCH.execute", reply, "scene.getActive.isDirty is missing");
        }

        static void Rejects(string tool, Reply reply, string fault)
        {
            Check.Contains(Check.Throws<Exception>(() => ResultSchemas.Require(tool, reply)).Message, fault);
        }
    }
}
