using System.Linq;
using OpenClaw.Unity;
using UnityEditor;

namespace Scenegate.Tests
{
    static class MenuTests
    {
        [Test]
        static void TheListHasUnitysItemsAndTheProjectsOwnMenus()
        {
            var paths = Calls.Ok("menu.list")["menuPaths"].Items.Select(path => path.Text).ToList();
            Check.Equal(new string[0], new[] { "File/Save", "Window/scenegate", "Game/Spawn", "Studio/Bake" }.Except(paths));
            Check.True(!paths.Any(path => path.Contains("CONTEXT")), "no item of a context menu");
            Calls.Ok("menu.list", new { filter = "point LIGHT" })["menuPaths"].Is(new[] { "GameObject/Light/Point Light" });
            Calls.Ok("menu.list", new { limit = 1, cursor = "1" })["menuPaths"].Is(new[] { paths[1] });
        }

        [Test]
        static void OtherCustomToolsOfTheFamilyStillWork()
        {
            OpenClawCustomTools.Register("menu.listDishes", "The game's own.", arguments => "soup");
            var reply = Calls.Send("menu.listDishes");
            OpenClawCustomTools.Unregister("menu.listDishes");
            reply.Succeeded().Is("soup");
        }

        [MenuItem("Studio/Bake %b")]
        static void Bake()
        {
        }

        [MenuItem("CONTEXT/Light/Dim")]
        static void Dim()
        {
        }
    }
}
