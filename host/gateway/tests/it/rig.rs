//! A gateway in this process, with a saved project, and an Editor that speaks to its bridge.

use std::fs;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use scenegate_gate::{Failure, Question};
use scenegate_gateway::{Gateway, Request, Success};
use scenegate_home::{Home, Launch, Options};
use scenegate_sandbox::Compiler;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tower_service::Service;

pub struct Rig {
    pub gateway: Arc<Gateway>,
    pub folder: TempDir,
}

pub struct Editor {
    routes: Router,
    session_id: Value,
}

pub fn change() -> Request {
    Request { confirm: true.into(), ..Request::new("GameObject.Create", json!({"name": "Crate"})) }
}

impl Rig {
    /// Opted in, and hosting.
    pub fn new(config: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for (file, text) in [
            ("home/config.toml", config),
            ("Game/Assets/Note.txt", "hello"),
            ("Game/ProjectSettings/ProjectVersion.txt", ""),
        ] {
            let file = folder.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let options = Options { project: Some(folder.path().join("Game")), allow_changes: true, ..Options::default() };
        let settings =
            Launch::new(Home::at(folder.path().join("home")).unwrap(), &options).unwrap().settings().unwrap();
        let gateway = Gateway::new(settings, Compiler::InProcess, None).unwrap();
        gateway.host().unwrap();
        Self { gateway, folder }
    }

    pub fn start(&self, request: Request) -> JoinHandle<Result<Success, Failure>> {
        let gateway = self.gateway.clone();
        tokio::spawn(async move { gateway.execute(request, None).await.outcome })
    }

    pub async fn execute(&self, request: Request) -> Result<Success, Failure> {
        self.start(request).await.unwrap()
    }

    pub async fn question(&self) -> Question {
        let mut news = self.gateway.news();
        loop {
            if let Some(question) = self.gateway.approvals().waiting().pop() {
                return question;
            }
            news.changed().await.unwrap();
        }
    }

    /// The outcome on each line of the audit log.
    pub fn outcomes(&self) -> Vec<String> {
        let log = fs::read_to_string(self.folder.path().join("home/audit.jsonl")).unwrap_or_default();
        log.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["outcome"].as_str().unwrap().into())
            .collect()
    }

    pub async fn connect(&self) -> Editor {
        let mut editor =
            Editor { routes: scenegate_bridge::routes(self.gateway.bridge().clone()), session_id: Value::Null };
        editor.session_id = editor.send("POST", "register", json!({"project": "Game"})).await["sessionId"].take();
        editor
    }
}

impl Editor {
    /// `Null` when nothing came in that time.
    pub async fn poll(&self, wait_ms: u32) -> Value {
        self.send("GET", &format!("poll?sessionId={}&wait={wait_ms}", self.session_id.as_str().unwrap()), Value::Null)
            .await
    }

    pub async fn finish(&self, command: &Value) {
        self.send(
            "POST",
            "result",
            json!({"sessionId": self.session_id, "toolCallId": command["toolCallId"], "result": 1}),
        )
        .await;
    }

    async fn send(&self, method: &str, route: &str, body: Value) -> Value {
        let request = axum::http::Request::builder().method(method).uri(format!("/unity/{route}"));
        let response = self.routes.clone().call(request.body(Body::from(body.to_string())).unwrap()).await.unwrap();
        assert!(response.status().is_success(), "{response:?}");
        serde_json::from_slice(&to_bytes(response.into_body(), usize::MAX).await.unwrap()).unwrap_or_default()
    }
}
