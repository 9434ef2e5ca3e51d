//! `scenegate diff`

use std::path::Path;

use anyhow::{Context, Result};
use clap::Args;
use scenegate_project::diff::{FileDiff, render};
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{self, Call};
use super::flags::{GatewayFlags, Output};
use crate::exit::Exit;
use crate::fields::{is_true, list, merged, with_warnings};
use crate::terminal::{self, say};

/// The most that `asset.diff` lists of one file.
const MAX_DIFFERENCES: usize = 10_000;
const FILES_PER_PAGE: usize = 5_000;

#[derive(Args)]
pub struct Diff {
    /// REV to compare with the disk, A..B, or A...B for what B has changed since they parted [default: HEAD]
    #[arg(value_name = "REV[..REV]")]
    revisions: Option<String>,
    /// Compare only these files and folders
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(diff: &Diff) -> Result<Exit> {
    let project = diff.flags.project_folder()?;
    let paths: Vec<String> = diff.paths.iter().map(|path| in_project(path, project.as_deref())).collect();
    let paths = if paths.iter().any(String::is_empty) { Vec::new() } else { paths };
    let wanted = json!({"path": paths, "limit": FILES_PER_PAGE, "maxDifferences": MAX_DIFFERENCES});
    let wanted = merged(wanted, revisions(diff.revisions.as_deref().unwrap_or("HEAD")));

    let (mut files, mut resaved, mut cursor) = (Vec::new(), Vec::new(), Value::Null);
    let (last_page, warnings) = loop {
        let call = Call {
            tool: "asset.diff".into(),
            parameters: Some(merged(wanted.clone(), json!({"cursor": cursor})).to_string()),
            output: diff.output,
            flags: diff.flags.clone(),
            ..Call::default()
        };
        let mut reply = call::reply(&call);
        if !is_true(&reply, "success") {
            return Ok(call::conclude(&call, &reply));
        }
        let page = reply.get_mut("result").map(Value::take).unwrap_or_default();
        files.extend_from_slice(list(&page, "files"));
        resaved.extend_from_slice(list(&page, "resaved"));
        let warnings: Vec<String> =
            list(&reply, "warnings").iter().filter_map(Value::as_str).map(str::to_owned).collect();
        match page.get("nextCursor") {
            Some(next) => cursor = next.clone(),
            None => break (page, warnings),
        }
    };

    let result = with_warnings(merged(last_page, json!({"files": files, "resaved": resaved})), warnings);
    if diff.output.json {
        terminal::say_json(&result);
    } else {
        terminal::warn_of(&result);
        say(&text(&result)?);
    }
    Ok(Exit::Done)
}

/// As in git, an end that a range leaves out is `HEAD`.
fn revisions(typed: &str) -> Value {
    let or_head = |revision: &str| if revision.is_empty() { "HEAD".to_owned() } else { revision.to_owned() };
    match typed.split_once("...").or(typed.split_once("..")) {
        Some((from, to)) => json!({"from": or_head(from), "to": or_head(to), "mergeBase": typed.contains("...")}),
        None => json!({"from": typed}),
    }
}

/// A path may start at the working directory, as in git, or at the project, as in a tool's call.
fn in_project(typed: &str, project: Option<&Path>) -> String {
    let path = Path::new(typed);
    let from_here = || {
        // A file that was removed is found by its folder.
        let in_folder = || Some(dunce::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?));
        let found = dunce::canonicalize(path).ok().or_else(in_folder)?;
        let inside = found.strip_prefix(dunce::canonicalize(project?).ok()?).ok()?;
        Some(inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    let starts_at_project = project.is_some_and(|project| project.join(path).exists()) && !path.exists();
    (!starts_at_project).then(from_here).flatten().unwrap_or_else(|| typed.to_owned())
}

fn text(result: &Value) -> Result<String> {
    let files = list(result, "files").iter().map(FileDiff::deserialize);
    let files: Vec<FileDiff> = files.collect::<Result<_, _>>().context("The gateway's reply has an unknown form")?;
    let differences = if files.is_empty() { "There are no differences.".to_owned() } else { render(&files) };
    Ok(match list(result, "resaved").len() {
        0 => differences,
        1 => format!("{differences}\n1 file was saved again with no difference. --json names it."),
        count => format!("{differences}\n{count} files were saved again with no difference. --json names them."),
    })
}
