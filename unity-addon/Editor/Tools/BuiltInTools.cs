namespace Scenegate
{
    /// <summary>The catalogue's tools that act on the Editor itself. The other part has those that act on its content.</summary>
    static partial class BuiltInTools
    {
        public static ToolRegistry Create()
        {
            var tools = new ToolRegistry();
            RegisterContentTools(tools);
            return tools;
        }

        static partial void RegisterContentTools(ToolRegistry tools);
    }
}
