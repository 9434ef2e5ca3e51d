using System.Collections;
using System.Linq;
using System.Reflection;
using Scenegate.SelfTests;

namespace Scenegate.Tests
{
    static class SelfTestTests
    {
        [Test]
        static void TheShippedSelfTestPassesAgainstTheDouble()
        {
            var methods = typeof(SelfTest).GetMethods()
                .Where(method => method.IsDefined(typeof(NUnit.Framework.TestAttribute)) || method.ReturnType == typeof(IEnumerator))
                .ToList();
            Check.True(methods.Count > 0, "some self-tests");
            UnityEditor.TestTools.TestRunner.Api.TestRunnerApi.Begin(ticks: int.MaxValue);
            foreach (var method in methods)
            {
                var fixture = new SelfTest();
                fixture.OpenAnEmptyScene();
                if (method.Invoke(fixture, null) is IEnumerator steps)
                {
                    Calls.TickUntil(() => !steps.MoveNext(), method.Name + " to finish");
                }

                fixture.DeleteTheFolder();
            }
        }
    }
}
