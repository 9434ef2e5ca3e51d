using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>The Console's entries and toggles, which outlast a reload.</summary>
    public sealed class NativeConsole : MarshalByRefObject
    {
        public const int Collapse = 1 << 0, ShowsLogs = 1 << 7, ShowsWarnings = 1 << 8, ShowsErrors = 1 << 9;
        public const int Error = 1 << 8, Warning = 1 << 9, Log = 1 << 10, CompileError = 1 << 11, Sticky = 1 << 13, Exception = 1 << 17;

        readonly List<(int Mode, string Message, string Trace)> entries = new List<(int, string, string)>();

        public int Flags { get; set; } = ShowsLogs | ShowsWarnings | ShowsErrors;

        public string Search { get; set; } = "";

        public void Add(int mode, string message, string trace)
        {
            lock (entries)
            {
                entries.Add((mode, message, trace));
            }
        }

        /// <summary>The Clear button, which leaves the sticky entries.</summary>
        public void Clear() => Remove(mode => (mode & Sticky) == 0);

        public void RemoveWithMode(int bits) => Remove(mode => (mode & bits) != 0);

        /// <summary>As in Unity, only the rows that the toggles and the search box let through can be read.</summary>
        public (int Mode, string Message, string Trace)[] Shown()
        {
            static int Toggle(int mode) => (mode & Log) != 0 ? ShowsLogs : (mode & Warning) != 0 ? ShowsWarnings : ShowsErrors;
            lock (entries)
            {
                var shown = entries.Where(entry => (Flags & Toggle(entry.Mode)) != 0 && entry.Message.Contains(Search));
                return ((Flags & Collapse) != 0 ? shown.Distinct() : shown).ToArray();
            }
        }

        public override object InitializeLifetimeService() => null;

        internal static int ModeOf(LogType type) => type switch
        {
            LogType.Log => Log,
            LogType.Warning => Warning,
            LogType.Exception => Error | Exception,
            _ => Error,
        };

        void Remove(Func<int, bool> goes)
        {
            lock (entries)
            {
                entries.RemoveAll(entry => goes(entry.Mode));
            }
        }
    }
}

namespace UnityEditor
{
    sealed class LogEntry
    {
        public string message;
        public int mode;
        public int callstackTextStartUTF16;
    }

    static class LogEntries
    {
        static (int Mode, string Message, string Trace)[] rows;

        public static int consoleFlags { get => Console.Flags; set => Console.Flags = value; }

        static NativeConsole Console => EditorDouble.OnMainThread().Console;

        public static string GetFilteringText() => Console.Search;

        public static void SetFilteringText(string text) => Console.Search = text;

        public static void SetConsoleFlag(int bit, bool value) => consoleFlags = value ? consoleFlags | bit : consoleFlags & ~bit;

        public static int StartGettingEntries()
        {
            rows = rows == null ? Console.Shown() : throw new InvalidOperationException("The last reading has not ended.");
            return rows.Length;
        }

        public static void EndGettingEntries() => rows = null;

        public static bool GetEntryInternal(int row, LogEntry entry)
        {
            var (mode, message, trace) = rows[row];
            (entry.mode, entry.message) = (mode, string.IsNullOrEmpty(trace) ? message : $"{message}\n{trace}");
            entry.callstackTextStartUTF16 = string.IsNullOrEmpty(trace) ? 0 : message.Length + 1;
            return true;
        }

        public static void Clear()
        {
            Console.Clear();
            EditorDouble.Native.Note("cleared the Console");
        }
    }
}
