using UnityEditor;

namespace Scenegate.Tests
{
    static class SelectionTests
    {
        [Test]
        static void ObjectsAndAssetsAreSelectedAndReadBack()
        {
            var door = Samples.Object("House/Door");
            Samples.Material("Assets/Red.mat");
            Calls.Ok("editor.getSelection")["active"].Is(null);
            var objects = new[] { "House/Door", "Assets/Red.mat", ObjectIds.Of(door.transform) };
            Calls.Ok("editor.setSelection", new { objects })["objects"].Each("name").Is(new[] { "Door", "Red" });

            var first = Calls.Ok("editor.getSelection", new { limit = 1 });
            first["active"]["path"].Is("House/Door");
            Calls.Ok("editor.getSelection", new { cursor = first["nextCursor"].Text })["objects"][0]["assetPath"].Is("Assets/Red.mat");
            Calls.Ok("editor.setSelection", new { objects = new string[0] });
            Check.Equal(0, Selection.objects.Length);
        }

        [Test]
        static void OneWrongNameLeavesTheSelectionAsItWas()
        {
            Selection.objects = new UnityEngine.Object[] { Samples.Object("House"), Samples.Object("Shed") };
            Calls.Fails("editor.setSelection", new { objects = new[] { "House", "Barn" } }, "No object 'Barn'");
            Calls.Fails("editor.setSelection", new { objects = new[] { "Assets/Gone.mat" } }, "no asset");
            Calls.Fails("editor.setSelection", new { objects = new[] { 7 } }, "as strings");
            Check.Equal(2, Selection.objects.Length);
        }
    }
}
