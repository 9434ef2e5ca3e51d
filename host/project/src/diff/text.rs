//! Differences as text for a person.

use std::collections::HashMap;

use scenegate_unity_files::paths;
use serde_json::Value;

use super::{Difference, FileDiff, Kind, Unit};

/// A heading for each file, with its differences indented below. No name or value can start a line of its own.
pub fn render(files: &[FileDiff]) -> String {
    let by_path: HashMap<&str, &FileDiff> = files.iter().map(|file| (file.path.as_str(), file)).collect();
    let is_implied = |meta: &FileDiff| {
        let asset = paths::asset_of_meta(&meta.path).and_then(|asset| by_path.get(asset));
        let says_more = match meta.change {
            Kind::Added | Kind::Removed => meta.compared != Unit::Objects,
            Kind::Moved | Kind::Renamed => !meta.differences.is_empty() || !meta.left_out.is_empty(),
            Kind::Changed => true,
        };
        !says_more && asset.is_some_and(|asset| asset.change == meta.change)
    };
    let mut lines = Vec::new();
    for file in files.iter().filter(|file| !is_implied(file)) {
        let from = file.from.as_ref().map(|from| format!("{from} → ")).unwrap_or_default();
        let meta = by_path.get(format!("{}.meta", file.path).as_str()).filter(|meta| is_implied(meta));
        lines.push(format!("{} {from}{}{}", word(file.change), file.path, meta.map_or("", |_| ", with its meta")));
        match file.compared {
            Unit::Lines => add_runs(&file.differences, &mut lines),
            Unit::Size => lines.extend(file.differences.iter().map(|size| format!("  {} bytes", values(size)))),
            Unit::Objects | Unit::Nothing => add_objects(&file.differences, &mut lines),
        }
        let aside = if file.compared == Unit::Lines { ", line endings and a byte order mark aside" } else { "" };
        lines.extend(file.is_same().then(|| format!("  (Both versions say the same{aside}.)")));
        lines.extend(file.left_out.iter().map(|note| format!("  ({note})")));
    }
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}

fn word(kind: Kind) -> &'static str {
    match kind {
        Kind::Added => "added",
        Kind::Removed => "removed",
        Kind::Moved => "moved",
        Kind::Renamed => "renamed",
        Kind::Changed => "changed",
    }
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter.is_control() && letter != '\t' {
            true => line.extend(letter.escape_default()),
            false => line.push(letter),
        }
    }
    line
}

fn add_runs(runs: &[Difference], lines: &mut Vec<String>) {
    for (position, run) in runs.iter().enumerate() {
        // A run with nothing above it goes on from the one before.
        if position == 0 || !run.above.is_empty() {
            lines.push(format!("  {}", run.object));
            lines.extend(run.above.iter().map(|line| format!("      {line}")));
        }
        for (sign, text) in [('-', &run.before), ('+', &run.after)] {
            let changed = text.as_ref().and_then(Value::as_str).into_iter().flat_map(|text| text.split('\n'));
            lines.extend(changed.map(|line| format!("    {sign} {line}")));
        }
        lines.extend(run.below.iter().map(|line| format!("      {line}")));
    }
}

fn add_objects(differences: &[Difference], lines: &mut Vec<String>) {
    for group in differences.chunk_by(|a, b| (&a.object, &a.id) == (&b.object, &b.id)) {
        lines.extend(group.first().map(|first| format!("  {}", first.object)));
        lines.extend(group.iter().map(|difference| format!("    {}", sentence(difference))));
    }
}

fn sentence(difference: &Difference) -> String {
    let Difference { kind, component, field, of_override, stale, .. } = difference;
    let subject = component.iter().chain(field).map(String::as_str).collect::<Vec<_>>().join(".");
    let verb = if *kind == Kind::Changed && !subject.is_empty() { "" } else { word(*kind) };
    let mut sentence = format!("{verb} {subject}").trim().to_owned();
    let values = values(difference);
    if !values.is_empty() {
        sentence += &format!(": {values}");
    }
    if let Some(kind) = of_override {
        sentence += &format!("  ({}override {})", if *stale { "stale " } else { "" }, word(*kind));
    }
    sentence
}

fn values(difference: &Difference) -> String {
    let shown = |value: &Option<Value>| value.as_ref().map_or_else(|| "?".to_owned(), short);
    match (difference.kind, &difference.before, &difference.after) {
        (_, None, None) => String::new(),
        (Kind::Added, None, value) | (Kind::Removed, value, None) => shown(value),
        (_, before, after) => format!("{} → {}", shown(before), shown(after)),
    }
}

fn short(value: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::Null => "none".to_owned(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(short).collect())),
        Value::Object(fields) => reference(value).unwrap_or_else(|| {
            format!("{{{}}}", list(fields.iter().map(|(key, value)| format!("{key}: {}", short(value))).collect()))
        }),
        plain => plain.to_string(),
    }
}

/// Such as `Assets/Steel.mat (Material)` or `Player/Hand (Transform)`.
fn reference(value: &Value) -> Option<String> {
    let text = |key: &str| value.get(key)?.as_str().filter(|text| !text.is_empty());
    let is_reference = ["assetPath", "id", "unresolved"].iter().any(|key| value.get(key).is_some());
    value.get("name").and(value.get("type")).filter(|_| is_reference)?;
    let mut shown = match (text("assetPath"), text("path").or(text("name")), text("guid")) {
        (Some(path), Some(name), _) if name != paths::stem(path) => format!("{name} in {path}"),
        (Some(name), ..) | (None, Some(name), _) => name.to_owned(),
        (None, None, Some(guid)) if value.get("unresolved").is_some() => format!("unknown asset {guid}"),
        (None, None, Some(_)) => "a built-in asset".to_owned(),
        (None, None, None) => "an unnamed object".to_owned(),
    };
    shown.extend(text("type").map(|type_name| format!(" ({type_name})")));
    shown.extend(text("fileId").map(|id| format!(" #{id}")));
    Some(shown)
}
