//! The `unity.*` tools, against a stand-in for Unity's CLI, and `skill fetch`.

mod arguments;
mod processes;
mod replies;
mod settings;
mod skills;
#[expect(dead_code, reason = "a program of its own, named here so that it is formatted and linted")]
mod stand_in;
mod targets;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Gateway, Scratch, eventually, repository};

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = repository().join("host/scenegate/tests/it/unity_cli/stand_in.rs");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("unity-stand-in");
    let program = folder.join("unity").with_extension(std::env::consts::EXE_EXTENSION);
    fs::create_dir_all(folder).unwrap();
    assert!(
        Command::new("rustc").arg("--edition=2024").arg(source).arg("-o").arg(&program).status().unwrap().success()
    );
    program
});

/// A gateway that has opted in, with the stand-in as its CLI. The gateway comes first, so that it stops first.
struct Rig {
    gateway: Gateway,
    scratch: Scratch,
}

/// `more` goes on from the `[unity_cli]` table.
pub fn config(more: &str) -> String {
    format!("[unity_cli]\nbin = {}\ngrace_ms = 50\n{more}\n", json!(*PROGRAM))
}

/// Where the stand-in can keep its notes.
pub fn prepared(scratch: Scratch) -> Scratch {
    scratch.write("stand-in/requests", "");
    let folder = scratch.text_path("stand-in");
    scratch.env("STAND_IN_FOLDER", &folder)
}

impl Rig {
    fn new(more: &str) -> Self {
        Self::on(Scratch::new().opted_in().config(&config(more)))
    }

    fn on(scratch: Scratch) -> Self {
        let scratch = prepared(scratch);
        Self { gateway: scratch.serve(&[]), scratch }
    }

    /// With a warm shell, and with a process for each call.
    fn both_ways(more: &str) -> impl Iterator<Item = Self> {
        [true, false].into_iter().map(move |warm| Self::new(&format!("warm_shell = {warm}\n{more}")))
    }

    fn command(&self, name: &str, args: Value) -> Value {
        self.gateway.execute(request(name, args))
    }

    /// The process that answers now.
    #[track_caller]
    fn pid(&self) -> u64 {
        crate::support::result_of(self.gateway.call("unity.status", json!({})))["pid"].as_u64().unwrap()
    }

    fn requests(&self) -> Vec<Value> {
        self.scratch.read("stand-in/requests").lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    #[track_caller]
    fn await_processes(&self, count: usize) {
        await_processes(&self.scratch, count);
    }
}

fn request(name: &str, args: Value) -> Value {
    json!({"tool": "unity.command", "parameters": {"name": name, "args": args}, "confirm": true})
}

#[track_caller]
fn await_processes(scratch: &Scratch, count: usize) {
    eventually(|| {
        let files = fs::read_dir(scratch.path("stand-in")).unwrap().map(|entry| entry.unwrap().path());
        let marks = files.filter(|file| file.extension().is_some_and(|extension| extension == "alive"));
        (marks.filter(|mark| File::open(mark).unwrap().try_lock_shared().is_err()).count() == count).then_some(())
    });
}
