namespace Scenegate
{
    /// <summary>What the registration announces beyond protocol 1's first form. A gateway sends these to no add-on that lacks them.</summary>
    static class Features
    {
        public static readonly string[] All =
        {
            "writePaths",
        };
    }
}
