using System.Linq;
using UnityEditor;
using UnityEngine;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>component.set, where it goes through a C# property and not a saved field.</summary>
    static class PropertyTests
    {
        static object Setting(string gameObject, string type, string field, object value) => new { gameObject, type, field, value };

        static Reply RolledBack(object setting)
        {
            var commands = new[] { Command("component.set", setting), Failing };
            return Calls.Fails("batch.execute", new { commands, atomic = true }, "rolled back");
        }

#if SCENEGATE_TMP
        [Test]
        static void AnOverridingPropertyWinsOverTheFieldThatItLeavesUnread()
        {
            var label = Samples.With<TMPro.TextMeshProUGUI>("Label");
            Check.Equal(0, Calls.Ok("component.set", Setting("Label", "TextMeshProUGUI", "color", "#FF0000")).Warnings.Count);
            Calls.Ok("component.set", Setting("Label", "TextMeshProUGUI", "color.a", 0.5));
            Check.Equal(new Color(1, 0, 0, 0.5f), label.color);
            RolledBack(Setting("Label", "TextMeshProUGUI", "color", "#0000FF"))["notRestored"].Is(new string[0]);
            Check.Equal(new Color(1, 0, 0, 0.5f), label.color);

            var exact = Calls.Ok("component.set", Setting("Label", "TextMeshProUGUI", "m_Color", "#00FF00"));
            Check.Contains(exact.Warnings.Single(), "Set 'color'");
            Check.Equal(new Color(1, 0, 0, 0.5f), label.color);

            Samples.With<UnityEngine.UI.Image>("Icon");
            Check.Equal(0, Calls.Ok("component.set", Setting("Icon", "Image", "m_Color", "#00FF00")).Warnings.Count);
        }
#endif

        [Test]
        static void AParentIsSetWithUndo()
        {
            var (hat, head) = (Samples.Object("Hat").transform, Samples.Object("Head").transform);
            RolledBack(Setting("Hat", "Transform", "parent", "Head"))["notRestored"].Is(new string[0]);
            Check.Equal(new[] { "Hat", "Head" }, EditorTests.RootNames);
            Check.Equal(0, head.childCount);

            Calls.Ok("component.set", Setting("Hat", "Transform", "parent", "Head"));
            Check.True(hat.parent == head, "the hat on the head");
            Calls.Ok("component.set", Setting("Hat", "Transform", "parent", null));
            Check.Equal(0, head.childCount);
            Undo.PerformUndo();
            Check.Equal(1, head.childCount);
        }

        [Test]
        static void AParentPassesTheGuardsOfSetParent()
        {
            Samples.Prefab("Assets/Car.prefab");
            Calls.Ok("prefab.instantiate", new { name = "Car" });
            Calls.Fails("component.set", Setting("Wheel", "Transform", "parent", null), "cannot be rearranged");
            Calls.Ok("prefab.open", new { name = "Car" });
            Calls.Fails("component.set", Setting("Car", "Transform", "parent", null), "root of the prefab");
        }

        [Test]
        static void NothingGoesUnderAnAssetOrItsOwnChild()
        {
            Samples.Object("Arm/Hand");
            Samples.Prefab("Assets/Car.prefab");
            Calls.Fails("component.set", Setting("Hand", "Transform", "parent", "Assets/Car.prefab"), "prefab.open");
            Calls.Fails("component.set", Setting("Arm", "Transform", "parent", "Hand"), "under itself");
        }

        [Test]
        static void ASetterThatSavesNothingSaysSo()
        {
            Samples.With<Rigidbody>("Ball");
            var spin = Setting("Ball", "Rigidbody", "angularVelocity", new[] { 0, 1, 0 });
            Check.Contains(Calls.Ok("component.set", spin).Warnings.Single(), "is not saved");
            RolledBack(spin)["notRestored"].Is(new string[0]);
            Check.Equal(1, RolledBack(Setting("Ball", "Rigidbody", "angularVelocity", new[] { 0, 2, 0 }))["notRestored"].Count);
            RolledBack(Setting("Ball", "Transform", "position", new[] { 0, 2, 0 }))["notRestored"].Is(new string[0]);
        }

        [Test]
        static void AScriptsSetterIsUndoneOnItsOwnObjectAndNamedBeyondIt()
        {
            var lift = Samples.With<Lift>("Lift");
            Check.Contains(RolledBack(Setting("Lift", "Lift", "Height", 3))["notRestored"][0].Text, "Lift.Height");
            Check.Equal(0, lift.Height);
            Check.Equal(0, Calls.Ok("component.set", Setting("Lift", "Lift", "Height", 3)).Warnings.Count);
        }

        sealed class Lift : MonoBehaviour
        {
            public float Height { get => transform.position.y; set => transform.position = new Vector3(0, value, 0); }
        }
    }
}
