using System;
using System.Collections.Generic;

namespace Scenegate
{
    /// <summary>
    /// What a handler returns to finish on a later Editor tick. The steps yield null to wait one tick, and then
    /// the result. A domain reload ends them and runs their finally blocks; work that outlasts one is a job.
    /// </summary>
    sealed class Later : IDisposable
    {
        readonly IEnumerator<object> steps;

        public Later(IEnumerable<object> steps)
        {
            this.steps = steps.GetEnumerator();
        }

        /// <summary>The result, or null while there is none yet.</summary>
        public object Step()
        {
            return steps.MoveNext() ? steps.Current : throw new InvalidOperationException("The tool ended without a result.");
        }

        public void Dispose() => steps.Dispose();
    }
}
