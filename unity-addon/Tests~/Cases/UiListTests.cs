#if SCENEGATE_UGUI
using UnityEngine;
using UnityEngine.UI;

namespace Scenegate.Tests
{
    static class UiListTests
    {
        [Test]
        static void ControlsComeWithTheirLabelsAndPlaces()
        {
            var canvas = Samples.With<Canvas>("Menu");
            Samples.With<Button>("Menu/Play").gameObject.AddComponent<RectTransform>().Area = new Rect(10, 20, 30, 40);
            Samples.With<TMPro.TextMeshProUGUI>("Menu/Play/Label").text = "Start";
            Samples.With<Toggle>("Menu/Sound").interactable = false;
            Samples.With<Text>("Menu/Score").text = "12";
            Samples.With<Image>("Menu/Backdrop");
            Samples.With<Button>("Menu/Secret").gameObject.SetActive(false);

            var elements = Calls.Ok("input.listUI")["elements"];
            elements.Each("path").Is(new[] { "Menu/Play", "Menu/Sound", "Menu/Score" });
            elements.Each("text").Is(new[] { "Start", null, "12" });
            elements.Each("isOn").Is(new bool?[] { null, false, null });
            elements[0]["rect"].Is(new { x = 10, y = 20, width = 30, height = 40 });
            Calls.Ok("input.listUI", new { interactableOnly = true })["elements"].Each("type").Is(new[] { "Button" });
            Calls.Ok("input.listUI", new { filter = "start" })["total"].Is(1);
            Calls.Ok("input.listUI", new { limit = 1, cursor = "2" })["elements"].Each("type").Is(new[] { "Text" });

            canvas.enabled = false;
            Calls.Ok("input.listUI")["total"].Is(0);
        }
    }
}
#endif
