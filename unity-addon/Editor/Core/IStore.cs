namespace Scenegate
{
    /// <summary>Values that last across domain reloads and end with the Editor's process. Main thread only.</summary>
    interface IStore
    {
        /// <summary>The text under a key, or null. Setting null erases it.</summary>
        string this[string key] { get; set; }
    }

    static class StoreExtensions
    {
        /// <summary>The stored object, or an empty one.</summary>
        public static JsonObject Load(this IStore store, string key) => Json.ParseObject(store[key] ?? "{}");

        public static void Save(this IStore store, string key, object value) => store[key] = Json.Write(value);
    }
}
