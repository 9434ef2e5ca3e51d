//! Errors from the log that the Editor wrote when it last had the project open.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use scenegate_gate::{Code, Failure};
use scenegate_unity_files::Files;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::outcome::{Outcome, unreadable};
use super::reader::Reader;
use crate::disk::Disk;

/// The Editor names its project this near the start of its log.
const HEAD_BYTES: usize = 64 << 10;
const TAIL_BYTES: u64 = 8 << 20;
const MAX_STACK_LINES: usize = 50;
const MAX_MESSAGE_LINES: usize = 10;

/// Where every Editor of this user logs, whatever its project.
fn shared_log_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(PathBuf::from(std::env::var_os("LOCALAPPDATA")?).join("Unity").join("Editor"))
    } else if cfg!(target_os = "macos") {
        Some(std::env::home_dir()?.join("Library/Logs/Unity"))
    } else {
        Some(std::env::home_dir()?.join(".config/unity3d"))
    }
}

fn names_project(head: &str, root: &Path) -> bool {
    let spell = |path: &str| path.trim().replace('\\', "/").trim_end_matches('/').to_owned();
    let root_text = spell(&root.to_string_lossy());
    let is_root = |line: &str| {
        let path = spell(line.strip_prefix("Successfully changed project path to:").unwrap_or(line));
        let is_local = !path.starts_with("//") && Path::new(&path).is_absolute();
        path == root_text || (is_local && dunce::canonicalize(&path).is_ok_and(|path| path == root))
    };
    let lines: Vec<&str> = head.lines().collect();
    lines.windows(2).any(|pair| match *pair {
        [option, path] if option.trim().eq_ignore_ascii_case("-projectpath") => is_root(path),
        [_, line] => line.starts_with("Successfully changed project path to:") && is_root(line),
        _ => false,
    })
}

/// The folder and the path of the project's newest log.
fn find_log(root: &Path) -> Option<(Disk, &'static str)> {
    let own = Some((Disk::of_folder("project", root), "project/Logs/Editor.log"));
    let shared = ["logs/Editor.log", "logs/Editor-prev.log"].into_iter().filter_map(|path| {
        let disk = Disk::of_folder("logs", &shared_log_folder()?);
        let head = disk.head(path, HEAD_BYTES).ok()?;
        names_project(&String::from_utf8_lossy(&head), root).then_some((disk, path))
    });
    let logs = shared.rev().chain(own);
    let dated = logs
        .filter_map(|(disk, path)| Some((disk.open_file(path).ok()?.metadata().ok()?.modified().ok()?, disk, path)));
    dated.max_by_key(|(modified, ..)| *modified).map(|(_, disk, path)| (disk, path))
}

/// The end of a file, and whether that leaves anything out.
fn read_tail(disk: &Disk, path: &str) -> io::Result<(String, bool)> {
    let mut file = disk.open_file(path)?;
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok((String::from_utf8_lossy(&bytes).into_owned(), start > 0))
}

struct Entry {
    kind: &'static str,
    message: String,
    stack: String,
    is_from_compiler: bool,
}

/// A line such as `Assets/A.cs(3,9): error CS1002: ; expected`. An error of the whole build has no place.
fn compiler_kind(line: &str) -> Option<&'static str> {
    let kinds = [("error ", "CompileError"), ("warning ", "Warning")];
    let split = |text| kinds.into_iter().find_map(|(start, kind)| Some((str::strip_prefix(text, start)?, kind)));
    if let Some((_, rest)) = line.split_once("): ").filter(|(place, _)| place.contains(".cs(")) {
        return Some(split(rest)?.1);
    }
    let (rest, kind) = split(line.trim_start_matches("CSC : "))?;
    let (code, _) = rest.strip_prefix("CS")?.split_once(':')?;
    code.parse::<u32>().is_ok().then_some(kind)
}

/// A line such as `Shader error in 'Toon': undeclared identifier at line 9 (on d3d11)`.
fn shader_kind(line: &str) -> Option<&'static str> {
    let kinds = [("Shader error in ", "Error"), ("Shader warning in ", "Warning")];
    Some(kinds.into_iter().find(|(start, _)| line.starts_with(start))?.1)
}

fn is_exception(line: &str) -> bool {
    line.split_once(':').is_some_and(|(name, _)| name.ends_with("Exception") && !name.contains(char::is_whitespace))
}

/// The kind of entry that a stack frame of `UnityEngine.Debug` belongs to.
fn logged_kind(line: &str) -> Option<&'static str> {
    let call = line.strip_prefix("UnityEngine.Debug:Log")?;
    let kinds = [("Error", "Error"), ("Exception", "Exception"), ("Assertion", "Assert"), ("Warning", "Warning")];
    Some(kinds.into_iter().find(|(start, _)| call.starts_with(start)).map_or("Log", |(_, kind)| kind))
}

/// The log has no markers: an entry is a message, then its stack, then a blank line.
fn entry_in(paragraph: &[&str]) -> Option<Entry> {
    let logged = paragraph.iter().enumerate().find_map(|(at, line)| Some((at, logged_kind(line)?)));
    let (message, stack, kind) = match logged {
        Some((_, "Log")) => return None,
        Some((at, kind)) if kind != "Exception" => {
            let is_logger = |line: &&&str| line.starts_with("UnityEngine.") || line.starts_with('#');
            let end = at - paragraph.iter().take(at).rev().take_while(is_logger).count();
            // A long run of lines is the Editor's own output, which ends at the message.
            let start = if end <= MAX_MESSAGE_LINES { 0 } else { end - 1 };
            (paragraph.get(start..end)?, paragraph.get(at..)?, kind)
        }
        _ => {
            let at = paragraph.iter().position(|line| is_exception(line))?;
            (paragraph.get(at..=at)?, paragraph.get(at + 1..)?, "Exception")
        }
    };
    let stack: Vec<&str> = stack.iter().copied().take(MAX_STACK_LINES).collect();
    Some(Entry { kind, message: message.join("\n"), stack: stack.join("\n"), is_from_compiler: false })
}

fn entries(log: &str) -> Vec<Entry> {
    let lines: Vec<&str> = log.lines().collect();
    let mut entries: Vec<Entry> = Vec::new();
    let (mut compiled, mut shaders) = (HashSet::new(), HashSet::new());
    // A compile reports every error again, so those of earlier ones are out of date.
    let mut last_compile = 0;
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        for line in paragraph {
            if line.contains("Requested script compilation") {
                last_compile = entries.len();
                compiled.clear();
            } else if let Some(kind) = compiler_kind(line).filter(|_| compiled.insert(line.trim())) {
                entries.push(Entry {
                    kind,
                    message: line.trim().to_owned(),
                    stack: String::new(),
                    is_from_compiler: true,
                });
            } else if let Some(kind) = shader_kind(line).filter(|_| shaders.insert(line.trim())) {
                entries.push(Entry {
                    kind,
                    message: line.trim().to_owned(),
                    stack: String::new(),
                    is_from_compiler: false,
                });
            }
        }
        entries.extend(
            entry_in(paragraph).filter(|entry| compiler_kind(&entry.message).or(shader_kind(&entry.message)).is_none()),
        );
    }
    let numbered = entries.into_iter().enumerate();
    numbered.filter(|(at, entry)| !entry.is_from_compiler || *at >= last_compile).map(|(_, entry)| entry).collect()
}

pub(super) fn get_errors(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let (disk, path) = find_log(reader.project.root()).ok_or_else(|| {
        let message = "No Editor log of this project was found, in its Logs folder or in Unity's own. \
                       Open the project in Unity to see its errors.";
        Failure::new(Code::NeedsLiveEditor, message)
    })?;
    let name = disk.host_path(path).unwrap_or_default().display().to_string();
    let (log, is_cut) = read_tail(&disk, path).map_err(|error| unreadable(&name)(error.into()))?;
    let part = if is_cut { "the last 8 MiB of " } else { "" };
    reader.warnings.add(format!("These come from {part}{name}, so they show the project as Unity last saw it."));
    if arguments.text("since").is_some() {
        reader.warnings.add("since was ignored: it needs a running Editor.");
    }

    let mut found = entries(&log);
    found.retain(|entry| entry.kind != "Warning" || arguments.flag("includeWarnings", false));
    let total = found.len();
    let older = total.saturating_sub(arguments.count("count")?.unwrap_or(50));
    let errors: Vec<Value> = found
        .into_iter()
        .skip(older)
        .map(|entry| json!({"time": null, "type": entry.kind, "message": entry.message, "stackTrace": entry.stack}))
        .collect();
    Ok(json!({"success": true, "count": errors.len(), "errors": errors, "total": total}))
}
