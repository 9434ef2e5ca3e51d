using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Scenegate
{
    sealed class LogLine
    {
        public long Number { get; set; }

        public string Time { get; set; }

        /// <summary>A LogType's name, or CompileError.</summary>
        public string Type { get; set; }

        public string Message { get; set; }

        public string StackTrace { get; set; }

        public bool IsError => Type != "Log" && Type != "Warning";
    }

    /// <summary>The newest Console entries. Any thread may add one.</summary>
    sealed class LogStore
    {
        public const string CompileError = "CompileError";
        public const int Capacity = 1000;

        const string Key = "logs";
        const int MaxTextLength = 8000;

        readonly object gate = new object();

        // Errors have their own queue, so that a line logged in every frame cannot push them out.
        readonly Queue<LogLine> errors = new Queue<LogLine>();
        readonly Queue<LogLine> others = new Queue<LogLine>();
        readonly List<LogLine> compileErrors = new List<LogLine>();
        long newest;
        long newestDropped;

        public LogStore(IStore store)
        {
            var saved = store.Load(Key);
            newest = saved.Whole("newest");
            newestDropped = saved.Whole("newestDropped");
            foreach (var line in saved.Items<JsonObject>("lines"))
            {
                Keep(new LogLine
                {
                    Number = line.Whole(nameof(LogLine.Number)),
                    Time = line.Text(nameof(LogLine.Time)),
                    Type = line.Text(nameof(LogLine.Type)),
                    Message = line.Text(nameof(LogLine.Message)),
                    StackTrace = line.Text(nameof(LogLine.StackTrace)),
                });
            }
        }

        public long Newest
        {
            get
            {
                lock (gate)
                {
                    return newest;
                }
            }
        }

        public void Add(string type, string message, string stackTrace)
        {
            message = message.Shorten(MaxTextLength);
            lock (gate)
            {
                // Unity logs each compile error after it has reported it to the pipeline's listeners.
                if (!compileErrors.Any(line => line.Message == message))
                {
                    Keep(new LogLine
                    {
                        Number = ++newest,
                        Time = DateTime.Now.ToString("HH:mm:ss.fff", CultureInfo.InvariantCulture),
                        Type = type,
                        Message = message,
                        StackTrace = stackTrace.Shorten(MaxTextLength),
                    });
                }
            }
        }

        /// <summary>The lines after a number, oldest first; the number to ask with next; and whether any were lost.</summary>
        public (List<LogLine> Lines, long Newest, bool HasGap) After(long number)
        {
            lock (gate)
            {
                var lines = errors.Concat(others).Concat(compileErrors).Where(line => line.Number > number);
                return (lines.OrderBy(line => line.Number).ToList(), newest, newestDropped > number);
            }
        }

        /// <summary>Compile errors stay, as they do in the Console, until the next compile.</summary>
        public void Clear()
        {
            lock (gate)
            {
                errors.Clear();
                others.Clear();
            }
        }

        public void ClearCompileErrors()
        {
            lock (gate)
            {
                compileErrors.Clear();
            }
        }

        public void Save(IStore store)
        {
            lock (gate)
            {
                store.Save(Key, new { newest, newestDropped, lines = After(0).Lines });
            }
        }

        void Keep(LogLine line)
        {
            if (line.Type == CompileError)
            {
                compileErrors.Add(line);
                return;
            }

            var queue = line.IsError ? errors : others;
            queue.Enqueue(line);
            if (queue.Count > Capacity)
            {
                newestDropped = Math.Max(newestDropped, queue.Dequeue().Number);
            }
        }
    }
}
