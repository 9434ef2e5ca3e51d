using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>A JSON object that keeps its keys in order. A missing key reads as null.</summary>
    sealed class JsonObject : IEnumerable<KeyValuePair<string, object>>
    {
        readonly Dictionary<string, object> values = new Dictionary<string, object>(StringComparer.Ordinal);
        readonly List<string> keys = new List<string>();

        public int Count => keys.Count;

        public IReadOnlyList<string> Keys => keys;

        public object this[string key]
        {
            get => values.TryGetValue(key, out var value) ? value : null;
            set
            {
                if (!values.ContainsKey(key))
                {
                    keys.Add(key);
                }

                values[key] = value;
            }
        }

        public bool ContainsKey(string key) => values.ContainsKey(key);

        public void Remove(string key)
        {
            if (values.Remove(key))
            {
                keys.Remove(key);
            }
        }

        public string Text(string key) => this[key] as string;

        public bool Flag(string key) => this[key] is true;

        public long Whole(string key) => Json.IsNumber(this[key]) ? Convert.ToInt64(this[key]) : 0;

        public JsonObject Object(string key) => this[key] as JsonObject;

        /// <summary>The array's items of one type. A missing array is empty.</summary>
        public List<T> Items<T>(string key) => (this[key] as IList)?.OfType<T>().ToList() ?? new List<T>();

        public IEnumerator<KeyValuePair<string, object>> GetEnumerator()
        {
            return keys.Select(key => new KeyValuePair<string, object>(key, values[key])).GetEnumerator();
        }

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public override string ToString() => Json.Write(this);
    }
}
