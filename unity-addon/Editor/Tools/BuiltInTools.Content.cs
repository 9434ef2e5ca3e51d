namespace Scenegate
{
    static partial class BuiltInTools
    {
        static partial void RegisterContentTools(ToolRegistry tools)
        {
            SceneTools.Register(tools);
            GameObjectTools.Register(tools);
            TransformTools.Register(tools);
            ComponentTools.Register(tools);
            MaterialTools.Register(tools);
            PrefabTools.Register(tools);
            AssetTools.Register(tools);
            ScriptableObjectTools.Register(tools);
            ShaderTools.Register(tools);
            TextureTools.Register(tools);
            InputTools.Register(tools);
            ScreenshotTool.Register(tools);
            OutlineTool.Register(tools);
        }
    }
}
