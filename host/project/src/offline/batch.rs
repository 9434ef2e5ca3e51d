//! `batch.execute`, whose commands may be batches too.

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Code, Command, Failure};
use serde_json::json;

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
    let stops_on_error = Arguments(batch.parameters).flag("stopOnError", false);
    let mut results = Vec::new();
    let mut errors = 0;
    let mut bytes = 0;
    for command in batch.commands() {
        let row = match run(reader, scenes, command) {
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
