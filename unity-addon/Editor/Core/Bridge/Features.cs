namespace Scenegate
{
    /// <summary>What the registration announces, so that a gateway can keep each of these from an add-on that lacks it.</summary>
    static class Features
    {
        /// <summary>Beside writePaths, each tool and parameter that the catalogue marks as announced.</summary>
        public static readonly string[] All =
        {
            "writePaths",
            "asset.importPackage",
            "asset.setImporter",
            "asset.writeText",
            "debug.screenshot.camera",
            "debug.screenshot.frame",
            "debug.screenshot.view",
            "editor.getSelection",
            "editor.getStats",
            "editor.setSelection",
            "input.listUI",
            "menu.list",
            "prefab.apply",
            "prefab.revert",
            "scene.listOpen",
            "scene.setActive",
            "scene.setBuildList",
            "scene.unload",
            "script.lookUp",
        };
    }
}
