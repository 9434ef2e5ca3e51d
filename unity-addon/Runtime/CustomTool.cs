using System;
using System.Collections.Generic;

namespace OpenClaw.Unity
{
    /// <summary>A tool that the project offers to callers of the gateway.</summary>
    public class CustomTool
    {
        public string Name { get; set; }

        public string Description { get; set; }

        /// <summary>A label for the project's own use. Callers do not see it.</summary>
        public string Category { get; set; }

        /// <summary>
        /// Runs on the main thread. Argument values are string, int, float, bool, null,
        /// <c>List&lt;object&gt;</c> or a nested dictionary.
        /// </summary>
        public Func<Dictionary<string, object>, object> Execute { get; set; }
    }
}
