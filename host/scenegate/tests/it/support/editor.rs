//! Stand-ins for an Editor. They speak the bridge as the stock add-on does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Endpoint, Http, Response};

/// One registration, driven by the test step by step.
#[derive(Clone)]
pub struct Session {
    pub id: String,
    pub token: String,
    pub greeting: Value,
    pub http: Http,
}

/// An Editor that polls by itself until it is dropped, which is how a reload looks from outside.
pub struct StandIn {
    pub session: Session,
    received: Arc<Mutex<Vec<Value>>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Endpoint {
    pub fn register(&self, project: &str) -> Session {
        let tools = json!([{"name": "scene.list", "description": "List"},
                           {"name": "mygame.getScore", "description": "The score", "custom": true}]);
        self.register_with(json!({
            "type": "unity", "version": "6000.0.1f1", "project": project, "platform": "Editor",
            "isEditor": true, "isPlaying": false, "tools": tools,
        }))
    }

    pub fn register_with(&self, body: Value) -> Session {
        let headers = [("X-OpenClaw-Bridge-Token", self.bridge_token.as_str())];
        let greeting = self.http.send("POST", "/unity/register", &headers, body.to_string()).json();
        let text = |key: &str| greeting[key].as_str().unwrap().to_owned();
        Session { id: text("sessionId"), token: text("sessionToken"), greeting, http: self.http.clone() }
    }

    /// As our add-on registers. `instance` stands for the Editor's process.
    pub fn register_addon(&self, instance: &str, folder: &str, held_calls: &[&Value]) -> Session {
        let held_calls: Vec<&Value> = held_calls.iter().map(|command| &command["toolCallId"]).collect();
        let addon = json!({"protocol": 1, "addonVersion": "0.1.0", "processId": instance.len(), "projectPath": folder,
                           "instanceId": instance, "heldCalls": held_calls});
        self.register_with(json!({"project": "Game", "version": "6000.0.1f1", "tools": [], "scenegate": addon}))
    }

    /// A stock Editor of the project "Game", with `folder` open, whose tools answer as [`stock_reply`] does.
    pub fn stand_in(&self, folder: &str) -> StandIn {
        self.register("Game").answer_with(folder, stock_reply)
    }
}

/// The keys that the add-on adds to its post: success, and a result that names the tool.
pub fn stock_reply(command: &Value) -> Value {
    json!({"success": true, "result": {"success": true, "ran": command["tool"]}, "error": null})
}

impl Session {
    pub fn poll(&self, wait_ms: u64) -> Response {
        self.try_poll(wait_ms).unwrap()
    }

    pub fn try_poll(&self, wait_ms: u64) -> Option<Response> {
        let wait = if wait_ms > 0 { format!("&wait={wait_ms}") } else { String::new() };
        let route = format!("/unity/poll?sessionId={}{wait}", self.id);
        self.http.try_send("GET", &route, &[("X-OpenClaw-Session", &self.token)], &[])
    }

    #[track_caller]
    pub fn next_command(&self) -> Value {
        self.poll(60_000).json()
    }

    #[track_caller]
    pub fn assert_idle(&self) {
        let response = self.poll(0);
        assert_eq!(response.status, 204, "{}", response.text);
    }

    pub fn post(&self, route: &str, body: impl AsRef<[u8]>) -> Response {
        self.http.send("POST", route, &[("X-OpenClaw-Session", &self.token)], body)
    }

    /// Posts a result with these keys beside the envelope's, and gives the status.
    pub fn finish(&self, command: &Value, keys: Value) -> u16 {
        self.post("/unity/result", self.envelope(command, keys).to_string()).status
    }

    pub fn envelope(&self, command: &Value, keys: Value) -> Value {
        let mut body = json!({
            "sessionId": self.id, "toolCallId": command["toolCallId"], "requestId": command["toolCallId"],
            "nonce": command["nonce"], "tool": command["tool"],
        });
        body.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        body
    }

    pub fn heartbeat(&self, mut body: Value) -> Response {
        body["sessionId"] = json!(self.id);
        self.post("/unity/heartbeat", body.to_string())
    }

    /// Polls without waiting, as the stock add-on does, though more often.
    pub fn answer_with(self, folder: &str, mut tools: impl FnMut(&Value) -> Value + Send + 'static) -> StandIn {
        let identity = json!({"success": true, "dataPath": format!("{folder}/Assets"), "processId": 4120});
        let (received, stop) = (Arc::<Mutex<Vec<Value>>>::default(), Arc::<AtomicBool>::default());
        let (session, log, stopped) = (self.clone(), received.clone(), stop.clone());
        let thread = std::thread::spawn(move || {
            while let Some(polled) = session.try_poll(0) {
                if polled.status == 200 {
                    let command = polled.json();
                    log.lock().push(json!({"tool": command["tool"], "arguments": command["arguments"]}));
                    let is_asked_who = command["tool"] == "session.getInfo";
                    let keys =
                        if is_asked_who { json!({"success": true, "result": identity}) } else { tools(&command) };
                    session.finish(&command, keys);
                } else if stopped.load(Ordering::Relaxed) {
                    break;
                } else {
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
        });
        StandIn { session: self, received, stop, thread: Some(thread) }
    }
}

impl StandIn {
    /// Every `{tool, arguments}` since the last look, the gateway's own questions included.
    pub fn take_received(&self) -> Vec<Value> {
        std::mem::take(&mut self.received.lock())
    }

    pub fn take_tools(&self) -> Vec<String> {
        self.take_received().iter().map(|command| command["tool"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        // Anything queued earlier would arrive ahead of the test's own poll.
        self.session.assert_idle();
        assert_eq!(self.take_received(), [] as [Value; 0]);
    }

    /// For a change, the history asks a stock add-on where its project is.
    #[track_caller]
    pub fn assert_only_asked_who(&self) {
        self.session.assert_idle();
        let tools = self.take_tools();
        assert!(tools.iter().all(|tool| tool == "session.getInfo"), "{tools:?}");
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
