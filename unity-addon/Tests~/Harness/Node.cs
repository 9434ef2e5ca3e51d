using System;
using System.Collections.Generic;
using System.Linq;

namespace Scenegate.Tests
{
    /// <summary>A place in a JSON value. Stepping to a key that is not there fails the test.</summary>
    class Node
    {
        public Node(object raw)
        {
            Raw = raw;
        }

        public object Raw { get; }

        public string Text => (string)Raw;

        public double Number => Convert.ToDouble(Raw);

        public List<Node> Items => ((List<object>)Raw).Select(item => new Node(item)).ToList();

        public int Count => Items.Count;

        public Node this[int index] => Items[index];

        public Node this[string key]
        {
            get
            {
                Check.True(Has(key), $"the key \"{key}\" in {ToString().Shorten(2000)}");
                return new Node(((JsonObject)Raw)[key]);
            }
        }

        public bool Has(string key) => Raw is JsonObject members && members.ContainsKey(key);

        /// <summary>One key's value from each item of an array.</summary>
        public Node Each(string key) => new Node(Items.Select(item => item[key].Raw).ToList());

        public void Is(object expected) => Check.Equal(expected, Raw);

        public override string ToString() => Json.Write(Raw);
    }

    /// <summary>A reply of the gateway. As a node it is the result, or a failure's details.</summary>
    sealed class Reply : Node
    {
        public Reply(JsonObject body)
            : base(body["result"] ?? body["details"])
        {
            Body = body;
        }

        public JsonObject Body { get; }

        public bool Success => Body.Flag("success");

        public string Error => Body.Text("error");

        public string Code => Body.Text("code");

        public List<string> Warnings => Body.Items<string>("warnings");

        public Reply Succeeded()
        {
            Check.True(Success, "success, but found " + Body.ToString().Shorten(3000));
            return this;
        }

        public Reply Failed(string messagePart)
        {
            Check.True(!Success, "a failure, but found " + Body.ToString().Shorten(3000));
            Check.Contains(Error, messagePart);
            return this;
        }
    }
}
