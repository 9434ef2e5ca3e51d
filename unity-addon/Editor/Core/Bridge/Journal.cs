using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Scenegate
{
    /// <summary>The calls that have started and are not yet acknowledged, kept where a domain reload cannot lose them.</summary>
    sealed class Journal
    {
        const string IndexKey = "journal";
        const int RememberedIds = 64;

        // The gateway's 32 MiB, less room for the ids.
        const int MaxAnswerBytes = (32 << 20) - 4096;

        readonly IStore store;
        readonly List<string> open;
        readonly List<string> recent;

        public Journal(IStore store)
        {
            this.store = store;
            var index = store.Load(IndexKey);
            open = index.Items<string>("open");
            recent = index.Items<string>("recent");
        }

        public List<HeldCall> Restore(IToolHost host) => open.Select(id => Restore(host, id)).ToList();

        public bool HasStarted(string id) => open.Contains(id) || recent.Contains(id);

        public void WriteRun(HeldCall call)
        {
            var entry = Header(call);
            entry["run"] = call.Run.Save();
            Write(call.Id, entry.ToString());
        }

        /// <summary>False, and nothing is written, if the gateway would refuse an answer of this size.</summary>
        public bool TryWriteAnswer(HeldCall call)
        {
            var entry = Header(call);
            entry["answer"] = call.Answer;
            var text = entry.ToString();
            if (Encoding.UTF8.GetByteCount(text) > MaxAnswerBytes)
            {
                return false;
            }

            Write(call.Id, text);
            return true;
        }

        public void Erase(string id)
        {
            open.Remove(id);
            recent.Add(id);
            if (recent.Count > RememberedIds)
            {
                recent.RemoveAt(0);
            }

            SaveIndex();
            store[EntryKey(id)] = null;
        }

        static string EntryKey(string id) => "call." + id;

        static JsonObject Header(HeldCall call)
        {
            return new JsonObject { ["nonce"] = call.Nonce, ["tool"] = call.Tool, ["deadline"] = call.Deadline, ["runTag"] = call.RunTag };
        }

        HeldCall Restore(IToolHost host, string id)
        {
            var entry = store.Load(EntryKey(id));
            return new HeldCall
            {
                Id = id,
                Nonce = entry.Text("nonce"),
                Tool = entry.Text("tool"),
                Deadline = entry.Whole("deadline"),
                RunTag = entry.Object("runTag"),
                Answer = entry.Object("answer"),
                Run = entry.Object("run") is JsonObject run ? new ToolRun(host, run) : null,
            };
        }

        void Write(string id, string entry)
        {
            store[EntryKey(id)] = entry;
            if (!open.Contains(id))
            {
                open.Add(id);
                SaveIndex();
            }
        }

        void SaveIndex() => store.Save(IndexKey, new { open, recent });
    }
}
