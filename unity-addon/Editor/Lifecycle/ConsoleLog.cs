using UnityEngine;

namespace Scenegate
{
    static class ConsoleLog
    {
        static LogStore lines;

        public static LogStore Lines => lines ??= new LogStore(SessionStore.Instance);

        public static void Start()
        {
            // Made here, on the main thread, since Unity calls the handler from whichever thread logs.
            var store = Lines;
            Application.logMessageReceivedThreaded += (message, stackTrace, type) => store.Add(type.ToString(), message, stackTrace);
        }
    }
}
