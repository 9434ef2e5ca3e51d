//! `asset.writeText` where no add-on can do it: with Unity closed, or with an add-on that lacks the tool.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use scenegate_gate::catalogue::{BATCH, WRITE_TEXT};
use scenegate_gate::names::quote;
use scenegate_gate::{Answer, Code, Command, EditorCall, Failure, plain_text};
use scenegate_project::Project;
use scenegate_system::write::{self, Readers};
use serde_json::{Value, json};

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::{Destination, Source};

const HEAD_BYTES: u64 = 256;

pub struct TextFiles {
    project: Project,
    destination: Destination,
}

impl TextFiles {
    /// Whether this takes the call in place of the back end that was chosen. It takes a batch of nothing else too, since
    /// that is how a plan is applied.
    pub fn takes(command: Command<'_>, chosen: &Destination) -> bool {
        let lacks_tool = chosen.editor.as_ref().is_none_or(|editor| !editor.offers(WRITE_TEXT));
        lacks_tool && chosen.folder.is_some() && writes(command).all(|write| write.tool == WRITE_TEXT)
    }

    pub fn new(project: Project, chosen: &Destination) -> Self {
        Self { project, destination: Destination { source: Source::Offline, ..chosen.clone() } }
    }

    fn target(&self, write: Command<'_>) -> Result<PathBuf, Failure> {
        let (path, invalid) = (text(write, "path"), |why| Failure::invalid(format!("{WRITE_TEXT}: {why}")));
        let file = self.project.check_links(path, true).map_err(invalid)?;
        let mut head = Vec::new();
        match fs::metadata(&file) {
            Ok(found) if !found.is_file() => {
                return Err(invalid(format!("{} is there, and is not a file.", quote(path))));
            }
            Ok(found) if found.permissions().readonly() => {
                return Err(invalid(format!("{} is read-only. Check it out, or make it writable.", quote(path))));
            }
            Ok(_) => drop(File::open(&file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))),
            Err(_) => {}
        }
        plain_text::check_file(&file.to_string_lossy(), &head).map_err(invalid).map(|()| file)
    }

    fn write_all(&self, command: Command<'_>) -> Result<Value, Failure> {
        let targets = writes(command).map(|write| self.target(write)).collect::<Result<Vec<_>, _>>()?;
        let mut results = Vec::new();
        for (write, file) in writes(command).zip(targets) {
            if let Err(error) = write::replace(&file, text(write, "content").as_bytes(), Readers::AsBeforeOrUsual) {
                let failure = Failure::new(Code::ToolFailed, format!("{error}."));
                results.push(json!({"tool": WRITE_TEXT, "success": false, "result": null, "error": failure.message}));
                return Err(if command.tool == BATCH {
                    failure.with_details(report(command, results, 1))
                } else {
                    failure
                });
            }
            let result = json!({"success": true, "path": text(write, "path")});
            if command.tool != BATCH {
                return Ok(result);
            }
            results.push(json!({"tool": WRITE_TEXT, "success": true, "result": result}));
        }
        Ok(report(command, results, 0))
    }
}

impl Backend for TextFiles {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn check(&self, call: &EditorCall) -> Result<(), Failure> {
        writes(call.command()).try_for_each(|write| self.target(write).map(drop))
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, _: Option<Step>) -> Delivery<'a> {
        Box::pin(async move {
            if !context.deliveries.try_add() {
                return Err(Failure::new(Code::Timeout, "The caller left before the file was written."));
            }
            // In place, so that a caller who leaves cannot end the change while it still writes.
            let result = tokio::task::block_in_place(|| self.write_all(call.work().command()))?;
            let unseen = "The gateway wrote this itself, so Unity sees it at its next refresh (editor.refresh).";
            Ok(Answer { result, warnings: self.destination.editor.iter().map(|_| unseen.into()).collect() })
        })
    }
}

fn report(batch: Command<'_>, results: Vec<Value>, errors: usize) -> Value {
    let (total, executed) = (batch.commands().count(), results.len());
    json!({"success": errors == 0, "total": total, "executed": executed, "errors": errors, "results": results})
}

fn writes(command: Command<'_>) -> impl Iterator<Item = Command<'_>> {
    command.commands().chain((command.tool != BATCH).then_some(command))
}

fn text<'a>(command: Command<'a>, parameter: &str) -> &'a str {
    command.parameters.get(parameter).and_then(Value::as_str).unwrap_or_default()
}
