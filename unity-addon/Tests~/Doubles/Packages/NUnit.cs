using System;

namespace NUnit.Framework
{
    public sealed class TestAttribute : Attribute
    {
    }

    public sealed class SetUpAttribute : Attribute
    {
    }

    public sealed class TearDownAttribute : Attribute
    {
    }

    public sealed class ExplicitAttribute : Attribute
    {
        public ExplicitAttribute(string reason) => Reason = reason;

        public string Reason { get; }
    }

    public sealed class CategoryAttribute : Attribute
    {
        public CategoryAttribute(string name) => Name = name;

        public string Name { get; }
    }

    public static class Assert
    {
        public static void AreEqual(object expected, object actual)
        {
            if (!Equals(expected, actual))
            {
                throw new Exception($"Expected {expected}, but found {actual}");
            }
        }

        public static void IsNotNull(object value) => AreEqual(false, value == null);
    }
}

namespace UnityEngine.TestTools
{
    public sealed class UnityTestAttribute : Attribute
    {
    }
}
