namespace Scenegate
{
    static partial class BuiltInTools
    {
        static partial void RegisterContentTools(ToolRegistry tools)
        {
            SceneTools.Register(tools);
            SceneListTools.Register(tools);
            SelectionTools.Register(tools);
            GameObjectTools.Register(tools);
            TransformTools.Register(tools);
            ComponentTools.Register(tools);
            MaterialTools.Register(tools);
            PrefabTools.Register(tools);
            PrefabInstanceTools.Register(tools);
            ImporterTool.Register(tools);
            AssetTools.Register(tools);
            ScriptableObjectTools.Register(tools);
            ShaderTools.Register(tools);
            TextureTools.Register(tools);
            InputTools.Register(tools);
            UiListTool.Register(tools);
            ScreenshotTool.Register(tools);
            OutlineTool.Register(tools);
        }
    }
}
