using System.Linq;
using UnityEngine;

namespace Scenegate.Tests
{
    /// <summary>The offline Editor's tests, in host/project/tests/it/agreement.rs, expect the same values.</summary>
    static class OfflineAgreementTests
    {
        const string TooLarge = "The tree is too large for one reply, so some objects have a childCount but no children. "
            + "gameobject.getAll pages through them all.";

        [Test]
        static void TheOutlineEscapesWhatCouldBreakALine()
        {
            Samples.Object("A\r\nB\tC\u001bD\u0085E\u2028F é");
            Calls.Ok("debug.hierarchy").Is(@"▶ A\r\nB\tC\u001bD\u0085E\u2028F é" + "\n");
        }

        [Test]
        static void ATreeHoldsTwentyThousandChildren()
        {
            var crowd = Samples.Object("Crowd");
            for (var count = 0; count < 100; count++)
            {
                new GameObject("Extra").transform.SetParent(crowd.transform, false);
            }

            // The limit is on a whole reply, so one small tree can fill it, and nothing large has to be sent.
            var call = new ToolCall("scene.getData", new JsonObject());
            var rows = new ObjectRows(call, defaultDepth: 1);
            Check.Equal(20000, Enumerable.Range(0, 200).Sum(_ => rows.Tree(crowd).Items<JsonObject>("children").Count));
            var stage = Samples.Object("Stage/Star").transform.parent.gameObject;
            Check.True(!rows.Tree(stage).ContainsKey("children"), "no room for one more child");
            Check.Equal(new[] { TooLarge }, call.Warnings);
        }

        [Test]
        static void ATreeWarnsOfItsDepthOnlyWhenItIsCut()
        {
            var parent = Samples.Object("Bone1").transform;
            for (var level = 2; level <= 52; level++)
            {
                var bone = new GameObject("Bone" + level).transform;
                bone.SetParent(parent, false);
                parent = bone;
            }

            Check.Equal(new[] { TooLarge }, Calls.Ok("gameobject.getData", new { name = "Bone1", depth = 99 }).Warnings);
            Check.Equal(new string[0], Calls.Ok("gameobject.getData", new { name = "Bone2", depth = 99 }).Warnings);
        }

        [Test]
        static void AWholePathIsNotAmbiguous()
        {
            Samples.Object("Town/House/Door");
            var house = new GameObject("House").transform;
            new GameObject("Door").transform.SetParent(house, false);
            var reply = Calls.Ok("gameobject.getData", new { name = "house/door" });
            reply["path"].Is("House/Door");
            Check.Equal(new string[0], reply.Warnings);
        }

        [Test]
        static void AnEmptyCursorAsksForTheFirstPage()
        {
            Samples.Object("Room");
            Calls.Ok("debug.hierarchy", new { cursor = "" }).Is(new { items = new[] { "▶ Room" }, total = 1 });
        }
    }
}
