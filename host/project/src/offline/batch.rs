//! `batch.execute`, whose commands may be batches too.

use std::collections::BTreeSet;

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Code, Command, Failure};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::outcome::{Outcome, failed, object};
use super::reader::Reader;
use super::saved_scene::SceneCache;
use super::tools;

const MAX_BATCH_BYTES: usize = 32 << 20;

/// Runs a batch, or any other command.
pub(super) fn run(reader: &Reader<'_>, scenes: &SceneCache, command: Command<'_>) -> Outcome {
    match command.tool {
        BATCH => run_batch(reader, scenes, command),
        _ => tools::run(reader, scenes, command),
    }
}

fn run_batch(reader: &Reader<'_>, scenes: &SceneCache, batch: Command<'_>) -> Outcome {
    let arguments = Arguments(batch.parameters);
    let is_atomic = arguments.flag("atomic", false);
    let stops_on_error = is_atomic || arguments.flag("stopOnError", false);
    let total = batch.commands().count();
    let mut results = Vec::new();
    let mut errors = Vec::new();
    let mut all_warnings = BTreeSet::new();
    let mut bytes = 0;
    for (command, number) in batch.commands().zip(1..) {
        let outcome = match run(reader, scenes, command) {
            Err(failure) if failure.code == Code::LimitExceeded && command.tool == BATCH => return Err(failure),
            outcome => outcome,
        };
        if let Err(failure) = &outcome {
            errors.push(format!("Command {number} of {total} ({}) failed: {}", command.tool, failure.message));
        }
        let warnings = reader.warnings.take();
        all_warnings.extend(warnings.iter().cloned());
        let row = row(command.tool, outcome, warnings);
        bytes += row.to_string().len();
        if bytes > MAX_BATCH_BYTES {
            let message = "The batch's results are larger than 32 MiB. Send fewer commands at a time.";
            return Err(Failure::new(Code::LimitExceeded, message));
        }
        results.push(row);
        if stops_on_error && !errors.is_empty() {
            break;
        }
    }
    // A caller who reads only the reply's warnings must still learn what was left out.
    all_warnings.into_iter().for_each(|warning| reader.warnings.add(warning));

    let mut summary = vec![
        ("success", errors.is_empty().into()),
        ("total", total.into()),
        ("executed", results.len().into()),
        ("errors", errors.len().into()),
        ("results", results.into()),
    ];
    let Some(first_error) = errors.first() else { return Ok(object(summary)) };
    if is_atomic {
        // Its commands only read, so everything is as it was.
        summary.extend([("rolledBack", true.into()), ("notRestored", json!([]))]);
    }
    Err(failed(first_error).with_details(object(summary)))
}

/// One command's entry in `results`.
fn row(tool: &str, outcome: Outcome, warnings: Vec<String>) -> Value {
    let mut row = vec![("success", outcome.is_ok().into()), ("tool", tool.into())];
    match outcome {
        Ok(result) => row.push(("result", result)),
        Err(mut failure) => {
            row.extend([("result", failure.details.take().into()), ("error", failure.message.as_str().into())]);
            row.extend((failure.code != Code::ToolFailed).then(|| ("code", json!(failure.code))));
        }
    }
    row.extend((!warnings.is_empty()).then(|| ("warnings", warnings.into())));
    object(row)
}
