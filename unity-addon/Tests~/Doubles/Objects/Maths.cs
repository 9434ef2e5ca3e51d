using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public static int RoundToInt(float value) => (int)Math.Round(value);
    }

    [Serializable]
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);

        public static Vector2 zero => default;

        public static Vector2 Lerp(Vector2 a, Vector2 b, float t) => new Vector2(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t);

        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);

        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);

        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
    }

    [Serializable]
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;

        public static Vector3 one => new Vector3(1, 1, 1);

        public static Vector3 up => new Vector3(0, 1, 0);

        public float magnitude => (float)Math.Sqrt(x * x + y * y + z * z);

        public Vector3 normalized => this * (1 / magnitude);

        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);

        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;

        public static Vector3 operator *(Vector3 v, float factor) => new Vector3(v.x * factor, v.y * factor, v.z * factor);

        internal static Vector3 Divide(Vector3 a, Vector3 b) => new Vector3(a.x / b.x, a.y / b.y, a.z / b.z);
    }

    [Serializable]
    public struct Vector4
    {
        public float x, y, z, w;

        public Vector4(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    [Serializable]
    public struct Quaternion
    {
        const double Radians = Math.PI / 180;

        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        public Vector3 eulerAngles => new Vector3(
            Degrees(Math.Asin(Math.Max(-1, Math.Min(1, 2.0 * (w * x - y * z))))),
            Degrees(Math.Atan2(2.0 * (w * y + x * z), 1 - 2.0 * (x * x + y * y))),
            Degrees(Math.Atan2(2.0 * (w * z + x * y), 1 - 2.0 * (x * x + z * z))));

        public static Quaternion Euler(Vector3 angles)
        {
            return Around(0, 1, 0, angles.y) * Around(1, 0, 0, angles.x) * Around(0, 0, 1, angles.z);
        }

        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var turned = q * new Quaternion(v.x, v.y, v.z, 0) * Inverse(q);
            return new Vector3(turned.x, turned.y, turned.z);
        }

        static Quaternion Around(float x, float y, float z, float degrees)
        {
            var sine = (float)Math.Sin(degrees * Radians / 2);
            return new Quaternion(x * sine, y * sine, z * sine, (float)Math.Cos(degrees * Radians / 2));
        }

        static float Degrees(double radians) => (float)((Math.Round(radians / Radians, 3) + 360) % 360);
    }

    [Serializable]
    public struct Rect
    {
        public float x, y, width, height;

        public Rect(float x, float y, float width, float height) => (this.x, this.y, this.width, this.height) = (x, y, width, height);

        public Vector2 center => new Vector2(x + width / 2, y + height / 2);

        public bool Contains(Vector2 point) => point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
    }

    public struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, extents) = (center, size * 0.5f);

        public Vector3 center { get; private set; }

        public Vector3 extents { get; private set; }

        public void Encapsulate(Bounds other)
        {
            var low = Each(Math.Min, center - extents, other.center - other.extents);
            var high = Each(Math.Max, center + extents, other.center + other.extents);
            (center, extents) = ((low + high) * 0.5f, (high - low) * 0.5f);
        }

        static Vector3 Each(Func<float, float, float> pick, Vector3 a, Vector3 b)
        {
            return new Vector3(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z));
        }
    }

    public struct Keyframe
    {
        public Keyframe(float time, float value, float inTangent, float outTangent)
        {
            (this.time, this.value, this.inTangent, this.outTangent) = (time, value, inTangent, outTangent);
        }

        public float time { get; }

        public float value { get; }

        public float inTangent { get; }

        public float outTangent { get; }
    }

    [Serializable]
    public sealed class AnimationCurve
    {
        public Keyframe[] keys { get; set; } = new Keyframe[0];
    }
}
