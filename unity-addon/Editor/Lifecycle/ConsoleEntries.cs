using System;
using System.Collections.Generic;
using System.Reflection;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>The Console window's own entries, which only Unity's internal LogEntries gives.</summary>
    static class ConsoleEntries
    {
        // Of ConsoleWindow.ConsoleFlags.
        const int Collapse = 1 << 0;
        const int ShowLogs = 1 << 7;
        const int ShowWarnings = 1 << 8;
        const int ShowErrors = 1 << 9;

        // Of LogMessageFlags.
        const int Assertion = (1 << 1) | (1 << 21);
        const int CompileError = 1 << 11;
        const int ScriptException = 1 << 17;

        static readonly int[] Toggles = { Collapse, ShowLogs, ShowWarnings, ShowErrors };
        static readonly Type Entries = typeof(EditorApplication).Assembly.GetType("UnityEditor.LogEntries");
        static readonly Type Entry = typeof(EditorApplication).Assembly.GetType("UnityEditor.LogEntry");

        /// <summary>False if this version of Unity does not allow it.</summary>
        public static bool Clear()
        {
            var clear = Entries?.GetMethod("Clear", Type.EmptyTypes);
            clear?.Invoke(null, null);
            return clear != null;
        }

        /// <summary>How many errors it holds, and the newest of them, oldest first. Null if Unity does not allow it.</summary>
        public static (int Total, List<LogLine> Newest)? ReadErrors(int limit = LogStore.Capacity)
        {
            try
            {
                // Only what the window shows can be read, so its toggles and search box are set for the reading.
                var (flags, search) = ((int)Call("get_consoleFlags"), (string)Call("GetFilteringText"));
                try
                {
                    Show(ShowErrors, "");
                    return ReadShown(limit);
                }
                finally
                {
                    Show(flags, search);
                }
            }
            catch (Exception)
            {
                // Unity may change its internals in any way, and the add-on must load all the same.
                return null;
            }
        }

        static void Show(int flags, string search)
        {
            Array.ForEach(Toggles, toggle => Call("SetConsoleFlag", toggle, (flags & toggle) != 0));
            Call("SetFilteringText", search);
        }

        static (int, List<LogLine>) ReadShown(int limit)
        {
            var entry = Activator.CreateInstance(Entry);
            var total = (int)Call("StartGettingEntries");
            try
            {
                var lines = new List<LogLine>();
                for (var row = Math.Max(0, total - limit); row < total; row++)
                {
                    Call("GetEntryInternal", row, entry);
                    lines.Add(Describe(entry));
                }

                return (total, lines);
            }
            finally
            {
                Call("EndGettingEntries");
            }
        }

        static LogLine Describe(object entry)
        {
            T Field<T>(string name) => (T)Entry.GetField(name).GetValue(entry);
            var (text, mode, traceStart) = (Field<string>("message") ?? "", Field<int>("mode"), Field<int>("callstackTextStartUTF16"));
            var split = traceStart > 0 && traceStart <= text.Length ? traceStart : text.Length;
            var type = (mode & ScriptException) != 0 ? LogType.Exception : (mode & Assertion) != 0 ? LogType.Assert : LogType.Error;
            return new LogLine
            {
                Type = (mode & CompileError) != 0 ? LogStore.CompileError : type.ToString(),
                Message = text.Substring(0, split).TrimEnd('\n'),
                StackTrace = text.Substring(split),
            };
        }

        static object Call(string name, params object[] arguments)
        {
            return Entries.GetMethod(name, BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic).Invoke(null, arguments);
        }
    }
}
