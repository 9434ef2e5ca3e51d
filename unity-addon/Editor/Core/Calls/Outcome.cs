using System.Collections.Generic;

namespace Scenegate
{
    /// <summary>How a call ended.</summary>
    sealed class Outcome
    {
        public bool Success => Error == null;

        /// <summary>A plain JSON tree: the result, or a failure's details.</summary>
        public object Result { get; set; }

        public string Error { get; set; }

        public string Code { get; set; }

        public List<string> Warnings { get; set; } = new List<string>();

        /// <summary>Adds the keys that the bridge's results and a batch's entries share.</summary>
        public JsonObject AddTo(JsonObject body)
        {
            body["success"] = Success;
            body["result"] = Result;
            if (!Success)
            {
                body["error"] = Error;
            }

            if (Code != null)
            {
                body["code"] = Code;
            }

            if (Warnings.Count > 0)
            {
                body["warnings"] = Warnings;
            }

            return body;
        }
    }
}
