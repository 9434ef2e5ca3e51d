namespace Scenegate
{
    /// <summary>The catalogue's tools that act on the Editor itself. The other part has those that act on its content.</summary>
    static partial class BuiltInTools
    {
        public static ToolRegistry Create(IToolHost host)
        {
            var tools = new ToolRegistry();
            Batch.Register(tools, host);
            BuildTools.Register(tools);
            ConsoleTools.Register(tools);
            EditorTools.Register(tools);
            ImportPackageTool.Register(tools);
            LookUpTool.Register(tools);
            MenuTools.Register(tools);
            PackageTools.Register(tools);
            PlayTools.Register(tools);
            ScriptTools.Register(tools);
            StatsTool.Register(tools);
            TestTools.Register(tools);
            WindowTools.Register(tools);
            RegisterContentTools(tools);
            return tools;
        }

        static partial void RegisterContentTools(ToolRegistry tools);
    }
}
