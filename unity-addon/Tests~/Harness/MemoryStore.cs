using System.Collections.Generic;

namespace Scenegate.Tests
{
    sealed class MemoryStore : IStore
    {
        readonly Dictionary<string, string> values = new Dictionary<string, string>();

        public string this[string key]
        {
            get => values.TryGetValue(key, out var value) ? value : null;
            set => values[key] = value;
        }
    }
}
