using System.Linq;

namespace Scenegate.Tests
{
    static class PathGlobTests
    {
        static void Holds(string glob, string[] matched, string[] unmatched)
        {
            Check.Equal(matched, matched.Concat(unmatched).Where(path => PathGlob.Matches(glob, path)));
        }

        [Test]
        static void GlobsMatchWholeSegments()
        {
            Holds("assets/box/**", new[] { "Assets/Box", "Assets/Box/a/b.mat" }, new[] { "Assets/Boxes/a", "Assets", "X/Assets/Box/a" });
            Holds("assets/*.mat", new[] { "Assets/.mat", "Assets/a.mat.mat" }, new[] { "Assets/a/b.mat", "Assets/a.material" });
            Holds("**/ui/**/?.png", new[] { "UI/a.png", "a/ui/ui/b/😀.png" }, new[] { "a/gui/a.png", "ui/ab.png", "ui/.png" });
            Holds("a/[b]{c,d}/x**y", new[] { "a/[b]{c,d}/x-y" }, new[] { "a/bc/xy", "a/[b]{c,d}/x/y" });
        }

        [Test]
        static void LetterCaseAndUnicodeFormDoNotCount()
        {
            Holds("assets/ui/caf\u00e9/**", new[] { "ASSETS/UI/CAFE\u0301/a", "Assets/UI/Caf\u00c9" }, new[] { "Assets/UI/Cafe" });
        }

        [Test]
        static void OnlyAGlobThatEndsInTwoStarsCoversAFolder()
        {
            var globs = new[] { "assets/box/**", "assets/*/**", "assets/*", "assets/box/*/**" };
            Check.Equal(new[] { true, true, false, false }, globs.Select(glob => PathGlob.Covers(glob, "Assets/Box")));
        }

        [Test]
        static void ManyStarsStayQuick()
        {
            var glob = string.Concat(Enumerable.Repeat("**/*a*a*a*a*a*/", 30)) + "b";
            Check.True(!PathGlob.Matches(glob, string.Join("/", Enumerable.Repeat("aaaaaaaaaaaa", 60))), "no match");
        }
    }
}
