using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>The controls and texts that a player sees.</summary>
    static class UiListTool
    {
        public static void Register(ToolRegistry tools) => tools.Read("input.listUI", List);

        static object List(ToolCall call)
        {
            var filter = call.Args.String("filter") ?? "";
            var interactableOnly = call.Args.Bool("interactableOnly") ?? false;
            var rows = new List<UiRow>();
#if SCENEGATE_UGUI
            rows.AddRange(CanvasElements.List());
#endif
#if SCENEGATE_UI_TOOLKIT
            rows.AddRange(ToolkitElements.List());
#endif
            var shown = rows.Where(row => row.IsInteractable || !interactableOnly)
                .Where(row => row.Path.ContainsIgnoringCase(filter) || row.Text.ContainsIgnoringCase(filter));
            var result = Page.Of(call, shown).AsObject("elements", row => row.Describe());
            (result["screenWidth"], result["screenHeight"]) = (SimulatedInput.ScreenSize.x, SimulatedInput.ScreenSize.y);
            return result;
        }
    }
}
