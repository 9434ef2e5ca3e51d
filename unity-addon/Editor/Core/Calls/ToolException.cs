using System;

namespace Scenegate
{
    /// <summary>A failure whose message tells the caller what happened and what to do.</summary>
    sealed class ToolException : Exception
    {
        public const string InvalidArgumentsCode = "invalid-arguments";
        public const string OutcomeUnknownCode = "outcome-unknown";
        public const string RefusedCode = "refused";
        public const string TimeoutCode = "timeout";

        public ToolException(string message, object details = null, string code = null)
            : base(message)
        {
            Details = details;
            Code = code;
        }

        /// <summary>Reaches the caller beside the message: candidates, diagnostics and the like.</summary>
        public object Details { get; }

        /// <summary>One of the bridge's failure codes, or null for a tool that ran and failed.</summary>
        public string Code { get; }

        /// <summary>The arguments were wrong, and nothing has changed.</summary>
        public static ToolException InvalidArguments(string message, object details = null)
        {
            return new ToolException(message, details, InvalidArgumentsCode);
        }

        /// <summary>The call's write paths forbid it, and nothing has changed.</summary>
        /// <param name="file">Empty if there is none to name.</param>
        public static ToolException Refused(string message, string file)
        {
            return new ToolException(message, new { outsideWritePaths = file }, RefusedCode);
        }

        public static ToolException OutcomeUnknown(string message, object details = null)
        {
            return new ToolException(message, details, OutcomeUnknownCode);
        }

        public static ToolException MissingPackage(string package)
        {
            return new ToolException($"This needs the package {package}, which the project lacks. Install it with package.add.");
        }
    }
}
