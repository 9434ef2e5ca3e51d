using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Scenegate
{
    static class Page
    {
        public const int DefaultLimit = 1000;

        /// <summary>The part of a list that the call's limit (or maxCount) and cursor ask for. The order must be stable.</summary>
        public static Page<T> Of<T>(ToolCall call, IEnumerable<T> all)
        {
            var limit = call.Args.Int("limit", min: 1) ?? call.Args.Int("maxCount", min: 1) ?? DefaultLimit;
            var cursor = call.Args.String("cursor");
            var start = 0;
            if (!string.IsNullOrEmpty(cursor) && !int.TryParse(cursor, NumberStyles.None, CultureInfo.InvariantCulture, out start))
            {
                throw ToolException.InvalidArguments("'cursor' must be the nextCursor of an earlier reply.");
            }

            return new Page<T>(call, all.ToList(), start, limit);
        }
    }

    sealed class Page<T>
    {
        readonly ToolCall call;

        public Page(ToolCall call, List<T> all, int start, int limit)
        {
            this.call = call;
            Items = all.Skip(start).Take(limit).ToList();
            Total = all.Count;
            var end = start + Items.Count;
            NextCursor = end < Total ? end.ToString(CultureInfo.InvariantCulture) : null;
        }

        public List<T> Items { get; }

        public int Total { get; }

        public string NextCursor { get; }

        /// <summary>Adds total and nextCursor to a result.</summary>
        public JsonObject AddTo(JsonObject result)
        {
            result["total"] = Total;
            if (NextCursor != null)
            {
                result["nextCursor"] = NextCursor;
            }

            return result;
        }

        /// <summary>The common result: {success, count, key: […], total, nextCursor?}.</summary>
        public JsonObject AsObject(string key, Func<T, object> describe)
        {
            return AddTo(new JsonObject { ["success"] = true, ["count"] = Items.Count, [key] = Items.Select(describe).ToList() });
        }

        /// <summary>For a tool whose stock result is a bare array.</summary>
        public object AsArray(Func<T, object> describe) => AsBare(Items.Select(describe).ToList());

        /// <summary>A bare result as it is, or as {items, total, nextCursor?} once the caller asks for pages.</summary>
        public object AsBare(object items)
        {
            if (call.Args.Has("limit") || call.Args.Has("cursor"))
            {
                return AddTo(new JsonObject { ["items"] = items });
            }

            if (NextCursor != null)
            {
                call.Warn($"Only the first {Items.Count} of {Total} are shown. For more, call again with cursor \"{NextCursor}\".");
            }

            return items;
        }
    }
}
