//! Answers read-only Editor tools from a project's saved files, in the live Editor's shapes.

mod arguments;
mod assets;
mod choose;
mod components;
mod console;
mod csharp;
mod fields;
mod handles;
mod materials;
mod objects;
mod reader;
mod saved_scene;
mod scriptables;
mod scripts;
mod session;
mod textures;

use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use scenegate_gate::{Answer, Code, Command, EditorCall, Failure};
use serde_json::{Value, json};

use crate::Project;
use crate::project::Root;
use arguments::Arguments;
use reader::{Caches, Reader};

const MAX_PROJECTS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
const MAX_BATCH_BYTES: usize = 32 << 20;
const BATCH: &str = "batch.execute";

type Outcome<T = Value> = Result<T, Failure>;
type Tool = fn(&Reader<'_>, Arguments<'_>) -> Outcome;

const TOOLS: &[(&str, Tool)] = &[
    ("asset.find", assets::find),
    ("asset.getPath", assets::get_path),
    ("component.get", components::get),
    ("console.getErrors", console::get_errors),
    ("debug.hierarchy", objects::hierarchy),
    ("gameobject.find", objects::find),
    ("gameobject.getAll", objects::get_all),
    ("gameobject.getData", objects::get_data),
    ("material.getInfo", materials::get_info),
    ("material.list", materials::list),
    ("package.list", session::list_packages),
    ("scene.getActive", objects::get_active_scene),
    ("scene.getData", objects::get_scene_data),
    ("scene.list", session::list_scenes),
    ("script.list", scripts::list),
    ("script.read", scripts::read),
    ("scriptableobject.getField", scriptables::get_field),
    ("scriptableobject.list", scriptables::list),
    ("scriptableobject.load", scriptables::load),
    ("session.getInfo", session::get_info),
    ("shader.list", materials::list_shaders),
    ("texture.getInfo", textures::get_info),
    ("texture.list", textures::list),
    ("transform.getPosition", objects::get_position),
    ("transform.getRotation", objects::get_rotation),
    ("transform.getScale", objects::get_scale),
];

/// The Editor that answers when Unity is closed. It remembers what it has parsed, within a budget.
pub struct OfflineEditor {
    projects: Mutex<LruCache<Vec<Root>, Arc<Caches>>>,
}

impl Default for OfflineEditor {
    fn default() -> Self {
        Self { projects: Mutex::new(LruCache::new(MAX_PROJECTS)) }
    }
}

impl OfflineEditor {
    /// Whether saved files can answer this catalogue tool.
    pub fn answers(tool: &str) -> bool {
        tool == BATCH || find_tool(tool).is_ok()
    }

    /// Blocks while it reads files.
    pub fn answer(&self, project: &Project, call: &EditorCall) -> Result<Answer, Failure> {
        let command = call.command();
        for member in command.flatten().iter().filter(|member| member.tool != BATCH) {
            find_tool(member.tool)?;
        }
        let caches = self.caches(&project.layout().roots);
        let reader = Reader::new(project, &caches);
        let outcome = run(&reader, command);
        let warnings = reader.warnings.take();
        match outcome {
            Ok(result) => Ok(Answer { result, warnings }),
            Err(mut failure) => {
                failure.warnings = warnings;
                Err(failure)
            }
        }
    }

    fn caches(&self, roots: &[Root]) -> Arc<Caches> {
        Arc::clone(self.projects.lock().get_or_insert(roots.to_vec(), Arc::default))
    }
}

fn find_tool(name: &str) -> Outcome<Tool> {
    let found = TOOLS.iter().find(|(known, _)| *known == name).map(|&(_, tool)| tool);
    found.ok_or_else(|| {
        let message =
            format!("{name} needs a running Editor. Open the project in Unity, with `scenegate serve` running.");
        Failure::new(Code::NeedsLiveEditor, message)
    })
}

fn failed(message: impl Into<String>) -> Failure {
    Failure::new(Code::ToolFailed, message)
}

fn run(reader: &Reader<'_>, command: Command<'_>) -> Outcome {
    match command.tool {
        BATCH => run_batch(reader, command),
        tool => find_tool(tool)?(reader, Arguments(command.parameters)),
    }
}

fn run_batch(reader: &Reader<'_>, batch: Command<'_>) -> Outcome {
    let stops_on_error = Arguments(batch.parameters).flag("stopOnError", false);
    let mut results = Vec::new();
    let mut errors = 0;
    let mut bytes = 0;
    for command in batch.commands() {
        let row = match run(reader, command) {
            Ok(result) => object([("success", true.into()), ("tool", command.tool.into()), ("result", result)]),
            Err(failure) if failure.code == Code::LimitExceeded && command.tool == BATCH => return Err(failure),
            Err(failure) => {
                errors += 1;
                json!({"success": false, "tool": command.tool, "error": failure.message})
            }
        };
        bytes += row.to_string().len();
        if bytes > MAX_BATCH_BYTES {
            let message = "The batch's results are larger than 32 MiB. Send fewer commands at a time.";
            return Err(Failure::new(Code::LimitExceeded, message));
        }
        results.push(row);
        if stops_on_error && errors > 0 {
            break;
        }
    }
    let total = batch.commands().count();
    let summary = object([
        ("success", (errors == 0).into()),
        ("total", total.into()),
        ("executed", results.len().into()),
        ("errors", errors.into()),
        ("results", results.into()),
    ]);
    match errors {
        0 => Ok(summary),
        _ => Err(failed(format!("{errors} of the batch's {total} commands failed.")).with_details(summary)),
    }
}

/// Builds an object from values that `json!` would copy.
fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect()
}
