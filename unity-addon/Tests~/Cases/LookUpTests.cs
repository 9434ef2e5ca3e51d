using System;
using System.Collections.Generic;

namespace Scenegate.Tests
{
    static class LookUpTests
    {
        [Test]
        static void AnObsoleteMemberComesWithItsReplacement()
        {
            var body = Calls.Ok("script.lookUp", new { type = "Rigidbody", member = "VELOCITY" });
            body["type"].Is("UnityEngine.Rigidbody");
            body["baseTypes"].Is(new[] { "Component", "Object" });
            body["members"].Each("name").Is(new[] { "angularVelocity", "linearVelocity", "sleepVelocity", "velocity" });
            Check.True(!body["members"][1].Has("obsolete"), "a current member to have no mark");
            body["members"][2]["obsolete"]["replacement"].Is(null);
            body["members"][3]["obsolete"]["replacement"].Is("linearVelocity");
        }

        [Test]
        static void SignaturesReadAsTheyAreDeclaredAndNoCodeRuns()
        {
            Calls.Ok("script.lookUp", new { type = "Satchel<T>" })["members"].Each("signature").Is(new[]
            {
                "Satchel(params T[] items)",
                "event Action<int> Changed",
                "T this[int index] { get; }",
                "const string Kind = \"bag\"",
                "virtual void Open()",
                "static readonly int[,] Slots",
                "bool TryTake<TKey>(TKey key, out T item, Mood mood = Mood.Angry, float? weight = default)",
                "List<T> Worn { get; protected set; }",
                "protected void Mend()",
            });
            var mood = Calls.Ok("script.lookUp", new { type = "Mood" });
            mood["members"].Each("signature").Is(new[] { "Angry = 4", "Calm = 1", "Sleepy = 8" });
        }

        [Test]
        static void MembersComeInPagesWithInheritedOnesLast()
        {
            var first = Calls.Ok("script.lookUp", new { type = "unityengine.light", limit = 2 });
            first["members"].Each("declaredBy").Is(new[] { "Light", "Light" });
            var next = Calls.Ok("script.lookUp", new { type = "Light", limit = 1, cursor = first["nextCursor"].Text });
            next["members"][0]["declaredBy"].Is("Behaviour");
            Calls.Ok("script.lookUp", new { type = "IDisposable" })["kind"].Is("interface");
            Calls.Ok("script.lookUp", new { type = "System.Collections.Generic.List", member = "AddRange" })["total"].Is(1);
        }

        [Test]
        static void AnUnknownOrSharedNameSaysWhatThereIs()
        {
            Calls.Fails("script.lookUp", new { type = "Rigidbod" }, "UnityEngine.Rigidbody");
            Calls.Fails("script.lookUp", new { type = "Gate" }, "Several types");
        }

        class Bag
        {
            public virtual void Open()
            {
            }

            protected void Mend()
            {
            }
        }

        class Satchel<T> : Bag
        {
            public const string Kind = "bag";
            public static readonly int[,] Slots = Fail<int[,]>();

            public Satchel(params T[] items)
            {
            }

            public event Action<int> Changed { add { } remove { } }

            public List<T> Worn { get; protected set; }

            public T this[int index] => Fail<T>();

            public override void Open()
            {
            }

            public bool TryTake<TKey>(TKey key, out T item, Mood mood = Mood.Angry, float? weight = null) => (item = Fail<T>()) != null;

            static TResult Fail<TResult>() => throw new InvalidOperationException("Code ran.");
        }
    }
}
