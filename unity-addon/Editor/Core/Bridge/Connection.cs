using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;

namespace Scenegate
{
    /// <summary>The add-on's half of the bridge, on background threads: polls, results, heartbeats and wake-ups.</summary>
    sealed class Connection
    {
        const int Protocol = 1;
        const int PollWaitMs = 25000;
        const int RequestTimeoutMs = 10000;
        const int HeartbeatMs = 2000;
        const int WakeIntervalMs = 10;
        const int FirstRetryMs = 50;
        const int LongestRetryMs = 3000;
        const int StopTimeoutMs = 500;

        readonly GatewayLocator locator;
        readonly EditorFacts facts;
        readonly Mailbox mailbox;
        readonly Action wakeMainThread;
        readonly LoopbackHttp http = new LoopbackHttp();
        readonly Thread heartbeats;
        readonly Thread[] workers;
        volatile Session session;
        volatile bool stopping;
        int retryMs = FirstRetryMs;

        public Connection(GatewayLocator locator, EditorFacts facts, Mailbox mailbox, Action wakeMainThread)
        {
            this.locator = locator;
            this.facts = facts;
            this.mailbox = mailbox;
            this.wakeMainThread = wakeMainThread;
            heartbeats = StartThread("heartbeats", SendHeartbeats);
            workers = new[] { StartThread("polls", Poll), StartThread("results", SendResults), StartThread("wake-ups", Wake) };
        }

        /// <summary>Null while there is no session.</summary>
        public string SessionId => session?.Id;

        public Uri Address => session?.Address;

        public bool ChangesAllowed => session?.ChangesAllowed ?? false;

        /// <summary>Why there is no session.</summary>
        public string Problem { get; private set; } = "Looking for the gateway.";

        /// <summary>Tells the gateway why the Editor is going, and ends the threads. It waits only briefly.</summary>
        public void Stop(string finalState)
        {
            mailbox.Change(() =>
            {
                facts.State = finalState;
                stopping = true;
            });
            heartbeats.Join(StopTimeoutMs);
            http.Dispose();
            foreach (var worker in workers)
            {
                worker.Join(StopTimeoutMs);
            }
        }

        static Thread StartThread(string name, ThreadStart work)
        {
            var thread = new Thread(work) { Name = "scenegate " + name, IsBackground = true };
            thread.Start();
            return thread;
        }

        static IOException Refusal(int status, JsonObject body) => new IOException($"The gateway answered {status}. {body.Text("error")}");

        void Poll()
        {
            while (!stopping)
            {
                var current = session;
                try
                {
                    current ??= Register();
                    mailbox.WaitUntil(() => stopping || session != current || mailbox.Waiting == null);
                    if (!stopping && session == current)
                    {
                        PollOnce(current);
                        retryMs = FirstRetryMs;
                    }
                }
                catch (Exception error)
                {
                    // The lost reply may have held a call. Registering again tells the gateway that we do not have it.
                    Drop(current, error);
                    mailbox.WaitUntil(() => stopping, retryMs);
                    retryMs = Math.Min(retryMs * 2, LongestRetryMs);
                }
            }
        }

        Session Register()
        {
            var address = locator.ReadAddress();
            var tools = facts.Tools;
            var body = new JsonObject
            {
                ["project"] = facts.Project,
                ["version"] = facts.UnityVersion,
                ["platform"] = "Editor",
                ["tools"] = tools,
                ["scenegate"] = new
                {
                    protocol = Protocol,
                    addonVersion = EditorFacts.AddOnVersion,
                    processId = facts.ProcessId,
                    projectPath = facts.ProjectPath,
                    instanceId = facts.InstanceId,
                    heldCalls = mailbox.HeldIds,
                    features = Features.All,
                },
            };
            var url = new Uri(address, "unity/register");
            var (status, reply) = http.Send(url, "X-OpenClaw-Bridge-Token", locator.ReadToken(), body, RequestTimeoutMs);
            if (status == 401)
            {
                throw new IOException(
                    $"The gateway refused the token from {locator.TokenFolder}. Set the token folder to the one it uses.");
            }

            if (status != 200 || reply.Text("sessionId") == null)
            {
                throw Refusal(status, reply);
            }

            var fresh = new Session(address, reply) { AnnouncedTools = tools };
            mailbox.Change(() =>
            {
                // The caller of a call from an earlier gateway has already been told that it failed.
                if (!reply.Flag("resumed") && mailbox.Waiting is HeldCall orphan)
                {
                    orphan.Deadline = 0;
                }

                session = fresh;
            });
            return fresh;
        }

        void PollOnce(Session current)
        {
            var route = $"unity/poll?sessionId={Uri.EscapeDataString(current.Id)}&wait={PollWaitMs}";
            var (status, reply) = Send(current, route, null, PollWaitMs + RequestTimeoutMs);
            if (status == 204)
            {
                return;
            }

            if (status != 200 || reply.Text("toolCallId") == null || reply.Text("tool") == null)
            {
                throw Refusal(status, reply);
            }

            mailbox.Deliver(new HeldCall
            {
                Id = reply.Text("toolCallId"),
                Nonce = reply.Text("nonce"),
                Tool = reply.Text("tool"),
                Arguments = reply.Object("arguments"),
                RunTag = reply.Object("run"),

                // A null must not pass for the absence of write paths.
                ConfinementTag = reply.ContainsKey("confinement") ? reply["confinement"] ?? false : null,
                Deadline = Clock.Now + reply.Whole("expiresInMs"),
            });

            // The wake-up thread may be in its pause after the previous call.
            wakeMainThread();
        }

        void SendResults()
        {
            while (!stopping)
            {
                mailbox.WaitUntil(() => stopping || (session != null && mailbox.NextAnswer != null));
                var current = session;
                var call = mailbox.NextAnswer;
                if (current == null || call == null)
                {
                    continue;
                }

                var body = new JsonObject { ["toolCallId"] = call.Id, ["nonce"] = call.Nonce };
                foreach (var member in call.Answer)
                {
                    body[member.Key] = member.Value;
                }

                if (TryPost(current, "unity/result", body) != null)
                {
                    mailbox.Acknowledge(call);
                }
                else
                {
                    mailbox.WaitUntil(() => stopping || session != current, FirstRetryMs * 5);
                }
            }
        }

        void SendHeartbeats()
        {
            var isLast = false;
            while (!isLast)
            {
                isLast = stopping;
                var (current, state, isPlaying, tools) = (session, facts.State, facts.IsPlaying, facts.Tools);
                if (current != null)
                {
                    SendHeartbeat(current, state, isPlaying, tools);
                }

                mailbox.WaitUntil(
                    () => stopping || (session, facts.State, facts.IsPlaying, facts.Tools) != (current, state, isPlaying, tools),
                    HeartbeatMs);
            }
        }

        void SendHeartbeat(Session current, string state, bool isPlaying, List<JsonObject> tools)
        {
            var idleMs = facts.MainThreadIdleMs;
            var body = new JsonObject { ["state"] = state, ["isPlaying"] = isPlaying, ["mainThreadIdleMs"] = idleMs };
            if (idleMs > HeartbeatMs)
            {
                body["blockedBy"] = facts.BlockReport.Describe(idleMs);
            }

            if (tools != current.AnnouncedTools)
            {
                body["tools"] = tools;
            }

            var reply = TryPost(current, "unity/heartbeat", body);
            if (reply?.Flag("ok") == true)
            {
                current.AnnouncedTools = tools;
                current.NoteGate(reply);
            }
        }

        // An unfocused Editor may stop ticking. Waking it when idle too keeps it from looking blocked.
        void Wake()
        {
            while (!stopping)
            {
                wakeMainThread();
                if (mailbox.HasWork)
                {
                    Thread.Sleep(WakeIntervalMs);
                }

                mailbox.WaitUntil(() => stopping || mailbox.HasWork, HeartbeatMs / 2);
            }
        }

        /// <summary>The gateway's last word on the request, or null if it should be sent again.</summary>
        JsonObject TryPost(Session current, string route, JsonObject body)
        {
            body["sessionId"] = current.Id;
            try
            {
                var (status, reply) = Send(current, route, body, RequestTimeoutMs);
                if (status == 401 || status == 404)
                {
                    Drop(current, Refusal(status, reply));
                    return null;
                }

                return status < 500 ? reply : null;
            }
            catch (Exception error)
            {
                // While a call waits for the main thread there is no poll to notice that the gateway has gone.
                if (mailbox.Waiting != null)
                {
                    Drop(current, error);
                }

                return null;
            }
        }

        (int, JsonObject) Send(Session current, string route, JsonObject body, int timeoutMs)
        {
            return http.Send(new Uri(current.Address, route), "X-OpenClaw-Session", current.Token, body, timeoutMs);
        }

        void Drop(Session failed, Exception cause)
        {
            mailbox.Change(() =>
            {
                // Once stopping, the session is still needed for the last heartbeat.
                if (session == failed && !stopping)
                {
                    session = null;
                    Problem = cause.Message;
                }
            });
        }

        sealed class Session
        {
            public Session(Uri address, JsonObject registration)
            {
                Address = address;
                Id = registration.Text("sessionId");
                Token = registration.Text("sessionToken");
                NoteGate(registration);
            }

            public Uri Address { get; }

            public string Id { get; }

            public string Token { get; }

            public bool ChangesAllowed { get; private set; }

            public List<JsonObject> AnnouncedTools { get; set; }

            public void NoteGate(JsonObject reply) => ChangesAllowed = reply.Text("destructiveOperations") == "enabled";
        }
    }
}
