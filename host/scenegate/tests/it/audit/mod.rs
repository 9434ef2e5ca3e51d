//! The audit log, and the command that reads it.

mod batches;
mod edits;
mod filters;
mod kept;
mod log;

use serde_json::Value;

use crate::support::*;

#[track_caller]
pub fn records(scratch: &Scratch, filters: &[&str]) -> Vec<Value> {
    let output = scratch.run(&[&["audit", "--json"], filters].concat());
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn column(records: &[Value], keys: &[&str]) -> Vec<String> {
    let cells = |record: &Value| Vec::from_iter(keys.iter().map(|key| record[*key].as_str().unwrap_or("-"))).join(" ");
    records.iter().map(cells).collect()
}
