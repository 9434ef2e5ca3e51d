using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Animation curves and gradients, to and from JSON.</summary>
    static class Curves
    {
        const int MaxGradientKeys = 8;

        public static object Describe(AnimationCurve curve)
        {
            return new { keys = curve.keys.Select(key => new { key.time, key.value, key.inTangent, key.outTangent }).ToList() };
        }

        public static object Describe(Gradient gradient) => new { gradient.colorKeys, gradient.alphaKeys };

        /// <summary>Replaces the keys, and keeps the curve's other settings.</summary>
        public static AnimationCurve WithKeys(AnimationCurve curve, GivenValue given)
        {
            curve.keys = given.Member("keys").Items().Select(ToKeyframe).ToArray();
            return curve;
        }

        public static Gradient WithKeys(Gradient gradient, GivenValue given)
        {
            gradient.colorKeys = GradientKeys(given.Member("colorKeys"))
                .Select(key => new GradientColorKey(key.Member("color").Color(Color.white), key.Member("time").Float()))
                .ToArray();
            gradient.alphaKeys = GradientKeys(given.Member("alphaKeys"))
                .Select(key => new GradientAlphaKey(key.Member("alpha").Float(), key.Member("time").Float()))
                .ToArray();
            return gradient;
        }

        static Keyframe ToKeyframe(GivenValue key)
        {
            float Tangent(string name) => key.Member(name).IsNull ? 0 : key.Member(name).Float();
            return new Keyframe(key.Member("time").Float(), key.Member("value").Float(), Tangent("inTangent"), Tangent("outTangent"));
        }

        static List<GivenValue> GradientKeys(GivenValue given)
        {
            var keys = given.Items();
            return keys.Count > 0 && keys.Count <= MaxGradientKeys ? keys : throw given.Wrong($"1 to {MaxGradientKeys} keys");
        }
    }
}
