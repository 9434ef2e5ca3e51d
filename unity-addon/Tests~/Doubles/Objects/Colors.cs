using System;
using System.Globalization;

namespace UnityEngine
{
    [Serializable]
    public struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b, float a = 1) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

        public static Color white => new Color(1, 1, 1);

        public static Color black => new Color(0, 0, 0);

        public static Color red => new Color(1, 0, 0);

        public static Color blue => new Color(0, 0, 1);

        public float maxColorComponent => Math.Max(r, Math.Max(g, b));
    }

    public struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

        public static implicit operator Color32(Color c) => new Color32(Byte(c.r), Byte(c.g), Byte(c.b), Byte(c.a));

        public static implicit operator Color(Color32 c) => new Color(c.r / 255f, c.g / 255f, c.b / 255f, c.a / 255f);

        static byte Byte(float channel) => (byte)Math.Round(Math.Max(0, Math.Min(1, channel)) * 255);
    }

    public static class ColorUtility
    {
        public static bool TryParseHtmlString(string text, out Color color)
        {
            var hex = text.ToLowerInvariant() switch
            {
                "red" => "#FF0000",
                "blue" => "#0000FF",
                "white" => "#FFFFFF",
                _ => text,
            };
            hex = hex.Length == 7 ? hex + "FF" : hex;
            color = default;
            if (hex.Length != 9 || hex[0] != '#' || !uint.TryParse(hex.Substring(1), NumberStyles.HexNumber, null, out var bits))
            {
                return false;
            }

            color = new Color32((byte)(bits >> 24), (byte)(bits >> 16), (byte)(bits >> 8), (byte)bits);
            return true;
        }

        public static string ToHtmlStringRGBA(Color color)
        {
            Color32 bytes = color;
            return $"{bytes.r:X2}{bytes.g:X2}{bytes.b:X2}{bytes.a:X2}";
        }
    }

    public struct GradientColorKey
    {
        public Color color;
        public float time;

        public GradientColorKey(Color color, float time) => (this.color, this.time) = (color, time);
    }

    public struct GradientAlphaKey
    {
        public float alpha, time;

        public GradientAlphaKey(float alpha, float time) => (this.alpha, this.time) = (alpha, time);
    }

    [Serializable]
    public sealed class Gradient
    {
        public GradientColorKey[] colorKeys { get; set; } = new GradientColorKey[0];

        public GradientAlphaKey[] alphaKeys { get; set; } = new GradientAlphaKey[0];
    }
}
