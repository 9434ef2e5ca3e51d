//! Drives [`Sandbox`] as a library, with the committed probe plugin and a made-up Editor.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may panic")]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use scenegate_gate::{
    Allowed, Answer, Call, Code, Digest, Failure, HttpRequest, HttpResponse, Limits, Policy, Surroundings, decide,
};
use scenegate_sandbox::{Allowance, Bundled, Compiler, EditorPort, Loaded, Mount, Origin, Provisions, Sandbox};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;

const PROBE: &[u8] = include_bytes!("../../../../guest-tools/built/probe.wasm");

/// The probe's entry in the cache, compiled once for all tests: its name and bytes.
static COMPILED: LazyLock<(PathBuf, Vec<u8>)> = LazyLock::new(|| {
    let rig = Rig::with_compiler(Compiler::InProcess);
    rig.load(&bundled("")).unwrap();
    let entry = fs::read_dir(rig.path("cache")).unwrap().next().unwrap().unwrap();
    (entry.file_name().into(), fs::read(entry.path()).unwrap())
});

struct Rig {
    sandbox: Sandbox,
    policy: Policy,
    editor: Editor,
    runtime: Runtime,
    folder: TempDir,
}

/// Answers each call that the run may make with the tool's name, unless it is told to fail or to stay silent.
#[derive(Default)]
struct Editor {
    received: Vec<String>,
    failure: Option<Code>,
    /// Fires when a call arrives, which then gets no answer.
    silence: Option<oneshot::Sender<()>>,
}

fn bundled(builds: &'static str) -> Origin {
    Origin::Bundled(Bundled { bytes: PROBE, builds })
}

impl Rig {
    /// With the probe in its cache, and a compiler that does not exist.
    fn new() -> Self {
        let rig = Self::with_compiler(Compiler::Child { program: "/no such compiler".into(), arguments: Vec::new() });
        rig.write(&Path::new("cache").join(&COMPILED.0), &COMPILED.1);
        rig
    }

    fn with_compiler(compiler: Compiler) -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            sandbox: Sandbox::new(&folder.path().join("cache"), compiler).unwrap(),
            policy: Policy { allow_changes: true, ..Policy::default() },
            editor: Editor::default(),
            runtime: Runtime::new().unwrap(),
            folder,
        }
    }

    fn limited(mut self, limits: Value) -> Self {
        self.policy.limits = serde_json::from_value(limits).unwrap();
        self
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn write(&self, relative: &Path, bytes: &[u8]) -> PathBuf {
        let file = self.folder.path().join(relative);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    fn load(&self, origin: &Origin) -> Result<Arc<Loaded>, Failure> {
        self.runtime.block_on(self.sandbox.plugin("probe", origin, &self.policy.limits))
    }

    /// A confirmed run, which is offered the folder `Assets`.
    fn run(&mut self, tool: &str, arguments: Value) -> Result<Value, Failure> {
        let loaded = self.load(&bundled("")).unwrap();
        let call = Call::to_plugin(loaded.plugin.tool(tool).unwrap(), &arguments);
        let Ok(Allowed::Plugin(run)) = decide(&self.policy, call, true).allow() else { panic!("{tool} was refused") };
        self.write("Assets/Note.txt".as_ref(), b"hello");
        let mounts = vec![Mount { folder: self.path("Assets"), guest_path: "/Assets".into() }];
        let (provisions, allowance) =
            (Provisions { mounts, ..Provisions::default() }, &mut Allowance::new(&self.policy.limits));
        let running = self.sandbox.run((&loaded, &run), &self.policy, provisions, allowance, &mut self.editor, None);
        self.runtime.block_on(running).map(|answer| answer.result)
    }
}

impl Surroundings for Editor {
    fn is_plugin(&self, _: &str) -> bool {
        false
    }

    fn custom_tools(&self) -> &[String] {
        &[]
    }

    fn resolve_links(&self, _: &str, _: bool) -> Result<Option<PathBuf>, String> {
        Ok(None)
    }
}

impl EditorPort for Editor {
    async fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> Result<Answer, Failure> {
        let call = allow(Call::to_editor(tool, parameters, &Policy::default(), self))?.into_editor_call()?;
        self.received.push(call.command().tool.into());
        if let Some(silence) = self.silence.take() {
            silence.send(()).unwrap();
            std::future::pending::<()>().await;
        }
        match self.failure {
            Some(code) => Err(Failure::new(code, "The Editor says no.")),
            None => Ok(Answer { result: json!(tool), warnings: Vec::new() }),
        }
    }

    async fn call_plugin(&mut self, tool: &str, _: &Value, _: &mut Allowance) -> Result<Answer, Failure> {
        panic!("the probe lists no plugin's tool, yet {tool} was called")
    }

    async fn request(&mut self, request: &HttpRequest, _: &mut Allowance) -> Result<HttpResponse, Failure> {
        panic!("the probe declares no host, yet {} was requested", request.url)
    }
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T, Failure>, code: Code, words: &str) -> Failure {
    let Err(failure) = outcome else { panic!("it succeeded") };
    assert!(failure.code == code && failure.message.contains(words), "{failure:?}");
    failure
}

fn calls(tools: &[&str]) -> Value {
    let params = |tool: &str| if tool == "gameobject.create" { json!({"name": "A"}) } else { json!({}) };
    json!({"calls": Vec::from_iter(tools.iter().map(|tool| json!({"tool": tool, "params": params(tool)})))})
}

#[test]
fn a_run_that_passes_a_limit_ends_with_its_name_and_the_next_run_works() {
    for (limits, attempt, words) in [
        (json!({"guest_timeout_ms": 50}), json!({"do": "spin"}), "guest_timeout_ms"),
        (json!({"run_timeout_ms": 50}), json!({"do": "sleep", "ms": 600_000}), "run_timeout_ms"),
        (json!({"memory_mib": 16}), json!({"do": "allocate", "mib": 32}), "memory_mib"),
        (json!({"max_body_mib": 1}), json!({"do": "return", "mib": 2}), "max_body_mib"),
    ] {
        let mut rig = Rig::new().limited(limits);
        assert_fails(rig.run("probe.attempt", attempt), Code::LimitExceeded, words);
        rig.policy.limits = Limits::default();
        assert_eq!(rig.run("probe.attempt", json!({"do": "count"})).unwrap(), 1);
    }
}

#[test]
fn a_mount_is_read_only_has_no_way_out_and_reaches_only_a_tool_that_declares_it() {
    let mut rig = Rig::new();
    rig.write("Secret.txt".as_ref(), b"secret");
    let read = |path: &str| json!({"do": "read", "path": path});
    assert_eq!(rig.run("probe.files", read("/Assets/Note.txt")).unwrap(), "hello");
    assert_fails(rig.run("probe.files", read("/Assets/../Secret.txt")), Code::ToolFailed, "os error");
    assert_fails(rig.run("probe.attempt", read("/Assets/Note.txt")), Code::ToolFailed, "");
    assert_eq!(rig.run("probe.files", json!({"do": "write", "path": "/Assets/Note.txt"})).unwrap(), json!([]));
    assert_eq!(fs::read_to_string(rig.path("Assets/Note.txt")).unwrap(), "hello");
}

#[test]
fn the_port_may_send_only_what_the_tool_declares_and_its_access_allows() {
    for (tool, sent) in [("probe.read", &["scene.list"][..]), ("probe.change", &["scene.list", "gameobject.create"])] {
        let mut rig = Rig::new();
        let outcomes = rig.run(tool, calls(&["scene.list", "scene.save", "gameobject.create"])).unwrap();
        assert_eq!(outcomes[0], json!({"ok": "scene.list"}));
        assert!(outcomes[1]["denied"].is_string(), "{outcomes}");
        assert_eq!(rig.editor.received, sent);
    }
}

#[test]
fn editor_calls_and_changes_are_counted_against_their_limits() {
    for limit in ["max_editor_calls_per_run", "max_changes_per_run"] {
        let mut rig = Rig::new().limited(json!({limit: 2}));
        let outcomes = rig.run("probe.change", calls(&["gameobject.create"; 3])).unwrap();
        assert!(outcomes[2]["limitExceeded"].as_str().unwrap().contains(limit));
        assert_eq!(rig.editor.received.len(), 2);
    }
}

#[test]
fn a_change_of_unknown_outcome_ends_the_changes_and_the_guest_cannot_hide_it() {
    let mut rig = Rig::new();
    rig.editor.failure = Some(Code::OutcomeUnknown);
    let failure =
        assert_fails(rig.run("probe.change", calls(&["gameobject.create"; 2])), Code::OutcomeUnknown, "says no");
    assert_eq!((rig.editor.received.len(), failure.changes.as_ref().unwrap().len()), (1, 1));
}

#[test]
fn a_run_that_is_stopped_while_its_change_is_unanswered_says_that_it_may_have_run() {
    let mut rig = Rig::new();
    let loaded = rig.load(&bundled("")).unwrap();
    let call = Call::to_plugin(loaded.plugin.tool("probe.change").unwrap(), &calls(&["gameobject.create"]));
    let Ok(Allowed::Plugin(run)) = decide(&rig.policy, call, true).allow() else { panic!("it was refused") };
    let (silence, is_silent) = oneshot::channel();
    rig.editor.silence = Some(silence);
    let allowance = &mut Allowance::new(&rig.policy.limits);
    let running =
        rig.sandbox.run((&loaded, &run), &rig.policy, Provisions::default(), allowance, &mut rig.editor, None);
    let closing = async { is_silent.await.map(|()| rig.sandbox.close()).unwrap() };
    let (outcome, ()) = rig.runtime.block_on(async { tokio::join!(running, closing) });
    assert_fails(outcome, Code::OutcomeUnknown, "gameobject.create was on its way");
}

#[test]
fn what_is_no_component_is_refused_by_its_kind_before_any_compiler_runs() {
    let rig = Rig::new();
    for (bytes, words) in [
        (&b"#!/bin/sh"[..], "not a WebAssembly file"),
        (b"\0asm\x01\0\0\0", "a core module"),
        (&PROBE[..PROBE.len() / 2], "cut off"),
    ] {
        let examined = rig.runtime.block_on(rig.sandbox.examine(None, bytes, &rig.policy.limits));
        assert_fails(examined, Code::InvalidArguments, words);
    }
    let empty_component = Rig::with_compiler(Compiler::InProcess);
    let file = empty_component.write("probe.wasm".as_ref(), b"\0asm\x0d\0\x01\0");
    assert_fails(empty_component.load(&Origin::File(file)), Code::ToolFailed, "exports nothing");
}

#[test]
fn the_cache_stands_in_for_the_compiler_unless_its_entry_is_damaged() {
    assert_eq!(Rig::new().load(&bundled("")).unwrap().plugin.digest, Digest::of(PROBE));
    let (name, whole) = &*COMPILED;
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() / 2], &[]] {
        let rig = Rig::new();
        rig.write(&Path::new("cache").join(name), damaged);
        assert_fails(rig.load(&bundled("")), Code::ToolFailed, "no such compiler did not run");
    }
}

#[test]
fn a_file_is_loaded_once_until_it_changes_and_a_projects_only_with_its_trusted_bytes() {
    let rig = Rig::new();
    let file = rig.write("probe.wasm".as_ref(), PROBE);
    let (own, projects) = (Origin::File(file.clone()), Origin::Project(file, Digest::of(PROBE)));
    assert!(Arc::ptr_eq(&rig.load(&own).unwrap(), &rig.load(&projects).unwrap()));
    rig.write("probe.wasm".as_ref(), b"other bytes");
    assert_fails(rig.load(&projects), Code::ToolFailed, "changed since it was trusted");
    assert_fails(rig.load(&own), Code::ToolFailed, "not a WebAssembly file");
}

#[test]
fn only_a_bundled_plugin_has_earlier_builds() {
    let (rig, released) = (Rig::new(), Digest::of(b"released"));
    let builds_of = |origin| rig.load(&origin).unwrap().plugin.tools[0].earlier_builds.clone();
    assert_eq!(builds_of(bundled(format!("{released}\r\n").leak())), [released]);
    assert_eq!(builds_of(Origin::File(rig.write("probe.wasm".as_ref(), PROBE))), []);
}
