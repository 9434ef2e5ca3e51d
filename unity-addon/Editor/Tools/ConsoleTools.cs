using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEngine;

namespace Scenegate
{
    static class ConsoleTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Read("console.getLogs", GetLogs);
            tools.Read("console.getErrors", GetErrors);
            tools.Lasting("console.clear", Clear);
            tools.Read("debug.log", Log);
        }

        static object GetLogs(ToolCall call)
        {
            var type = call.Args.Choice("type", "log", "warning", "error", "exception", "assert", "all") ?? "all";
            bool IsWanted(LogLine line)
            {
                return type == "all" || type.EqualsIgnoringCase(line.Type == LogStore.CompileError ? "error" : line.Type);
            }

            return Read(call, IsWanted, defaultCount: 100, ("logs", "msg", "stack"));
        }

        static object GetErrors(ToolCall call)
        {
            var withWarnings = call.Args.Bool("includeWarnings") ?? false;
            if (CompileWatcher.HasErrors && !CompileWatcher.AreErrorsInLog)
            {
                call.Warn("The scripts have compile errors that are not among these. editor.recompile lists them.");
            }

            bool IsWanted(LogLine line) => line.IsError || (withWarnings && line.Type == "Warning");
            return Read(call, IsWanted, defaultCount: 50, ("errors", "message", "stackTrace"));
        }

        static object Read(ToolCall call, Func<LogLine, bool> isWanted, int defaultCount, (string List, string Message, string Trace) keys)
        {
            var count = call.Args.Int("count", min: 0) ?? defaultCount;
            var withTraces = call.Args.Bool("includeStackTrace") ?? false;
            var since = ReadCursor(call);
            var (lines, newest, hasGap) = ConsoleLog.Lines.After(since ?? 0);
            var wanted = lines.Where(isWanted).ToList();
            if (since != null && (hasGap || wanted.Count > count))
            {
                call.Warn("Some entries after that cursor are left out: only the newest are kept, and at most 'count' are shown.");
            }

            if (ConsoleLog.LacksEarlierErrors)
            {
                call.Warn("This version of Unity did not let its Console be read, so errors logged while scripts loaded are left out.");
            }

            PlayWatcher.WarnIfStalled(call);
            var rows = new List<JsonObject>();
            foreach (var line in wanted.Skip(wanted.Count - count))
            {
                var row = new JsonObject { ["time"] = line.Time, ["type"] = line.Type, [keys.Message] = line.Message };
                if (withTraces)
                {
                    row[keys.Trace] = line.StackTrace;
                }

                rows.Add(row);
            }

            return new JsonObject
            {
                ["success"] = true,
                ["count"] = rows.Count,
                [keys.List] = rows,
                ["total"] = wanted.Count,
                ["cursor"] = newest.ToString(CultureInfo.InvariantCulture),
            };
        }

        static long? ReadCursor(ToolCall call)
        {
            var text = call.Args.String("since");
            if (string.IsNullOrEmpty(text))
            {
                return null;
            }

            return long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var number) && number <= ConsoleLog.Lines.Newest
                ? number
                : throw ToolException.InvalidArguments(
                    "'since' must be the cursor of an earlier reply from this Editor. Leave it out to start again.");
        }

        static object Clear(ToolCall call)
        {
            ConsoleLog.Lines.Clear();
            if (!ConsoleEntries.Clear())
            {
                call.Warn(
                    "This version of Unity did not let its Console window be cleared. Later reads show only new entries all the same.");
            }

            return new { success = true };
        }

        static object Log(ToolCall call)
        {
            var message = "[scenegate] " + call.Args.String("message");
            switch (call.Args.Choice("level", "log", "warning", "error"))
            {
                case "error":
                    Debug.LogError(message);
                    break;
                case "warning":
                    Debug.LogWarning(message);
                    break;
                default:
                    Debug.Log(message);
                    break;
            }

            return new { success = true };
        }
    }
}
