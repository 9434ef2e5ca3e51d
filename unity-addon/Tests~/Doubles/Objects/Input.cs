namespace UnityEngine
{
    public enum KeyCode
    {
        None = 0, Return = 13, Escape = 27, Space = 32, Alpha0 = 48, Alpha1, Alpha2, A = 97, I = 105, W = 119, Keypad1 = 257,
        UpArrow = 273, DownArrow, RightArrow, LeftArrow, LeftShift = 304, LeftControl = 306, LeftAlt = 308,
        Mouse0 = 323, Mouse1, Mouse2, JoystickButton0 = 330,
    }

    public enum EventType { MouseDown = 0, MouseUp = 1, KeyDown = 4 }

    public sealed partial class Event
    {
        public EventType type { get; set; }

        public char character { get; set; }

        public int button { get; set; }

        public int clickCount { get; set; }

        public Vector2 mousePosition { get; set; }
    }

    public static class Input
    {
        public static Vector3 mousePosition { get; set; }
    }
}
