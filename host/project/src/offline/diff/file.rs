//! Compares two versions of one file: by objects, by lines or by size.

use std::sync::Arc;

use scenegate_gate::is_add_on_config;
use scenegate_unity_files::{UnityFile, paths};

use super::objects;
use super::side::Side;
use crate::diff::{DEFAULT_MAX_DIFFERENCES, Difference, FileDiff, Findings, Kind, Unit, Version, compare_lines};
use crate::offline::reader::{MAX_FILE_BYTES, Reader};
use crate::offline::revision::Revision;
use crate::offline::saved_scene::{SavedScene, SceneCache};
use crate::offline::scripts::holds_add_on_config;

/// The project in each of the two revisions, or why it cannot be read. It is asked for only by Unity's own files.
pub(super) type Readers<'a> = &'a dyn Fn() -> Result<&'a [Reader<'a>; 2], String>;

pub(in crate::offline) fn compare_bytes(reader: &Reader<'_>, path: &str, bytes: [Option<&[u8]>; 2]) -> FileDiff {
    let readers = [(); 2].map(|()| reader.in_revision(Revision::default()));
    let versions = bytes.map(|bytes| match bytes? {
        bytes if bytes.len() as u64 > MAX_FILE_BYTES => Some(Version::Unread { size: bytes.len() as u64 }),
        bytes => Some(Version::of(bytes)),
    });
    compare(&|| Ok(&readers), path, None, versions, DEFAULT_MAX_DIFFERENCES)
}

/// `from` is the earlier path of a file that has moved.
pub(super) fn compare(
    readers: Readers<'_>,
    path: &str,
    from: Option<&str>,
    versions: [Option<Version<'_>>; 2],
    max_differences: usize,
) -> FileDiff {
    let [before, after] = versions;
    let mut findings = Findings::new(max_differences);
    let compared = match before.zip(after) {
        Some((before, after)) if before.is_same(after) => Unit::Nothing,
        _ => compare_content(readers, path, from, versions, &mut findings),
    };
    let change = match from {
        Some(from) if paths::parent(from) == paths::parent(path) => Kind::Renamed,
        Some(_) => Kind::Moved,
        None => Kind::of(&before, &after),
    };
    let (differences, left_out) = findings.finish();
    FileDiff { path: path.to_owned(), change, from: from.map(str::to_owned), compared, differences, left_out }
}

fn compare_content(
    readers: Readers<'_>,
    path: &str,
    from: Option<&str>,
    versions: [Option<Version<'_>>; 2],
    findings: &mut Findings,
) -> Unit {
    let texts = versions.map(|version| version.map(Version::text));
    let is_secret = is_add_on_config(path)
        || from.is_some_and(is_add_on_config)
        || texts.iter().flatten().flatten().any(|text| holds_add_on_config(text));
    if is_secret {
        findings.note("It holds an OpenClawConfig, which has a token in it, so its content is not shown.");
        return Unit::Nothing;
    }
    if texts.iter().flatten().any(Option::is_none) {
        compare_sizes(path, versions, findings);
        return Unit::Size;
    }

    let texts = texts.each_ref().map(|text| text.as_ref()?.as_deref());
    let is_meta = paths::asset_of_meta(path).is_some();
    if is_meta
        || texts.iter().flatten().all(|text| text.trim_start().starts_with("%YAML") && text.contains("--- !u!"))
        || paths::has_extension(path, &["unity", "prefab"])
    {
        match readers().and_then(|readers| compare_objects(readers, path, texts, findings)) {
            Ok(()) => return Unit::Objects,
            Err(why) => findings.note(format!("{why} So it was compared by lines, and not by objects.")),
        }
    }
    let [before, after] = texts.map(Option::unwrap_or_default);
    compare_lines(before, after, findings);
    Unit::Lines
}

fn compare_sizes(path: &str, versions: [Option<Version<'_>>; 2], findings: &mut Findings) {
    let [before, after] = versions.map(|version| Some(version?.size().into()));
    let (object, field) = (paths::file_name(path).to_owned(), Some("size".to_owned()));
    findings.add(|| Difference {
        kind: Kind::of(&before, &after),
        object,
        field,
        before,
        after,
        ..Difference::default()
    });
    let unread = versions.iter().flatten().find_map(|version| match version {
        Version::Unread { size } if *size > MAX_FILE_BYTES => {
            Some(format!("It is larger than {} MiB", MAX_FILE_BYTES >> 20))
        }
        _ if paths::is_media(path) => None,
        Version::InLfs { .. } => Some("Git LFS holds it".to_owned()),
        Version::Bytes(_) if paths::is_serialised(path) => Some("It is binary-serialised".to_owned()),
        _ => None,
    });
    unread.into_iter().for_each(|why| findings.note(format!("{why}, so only its size was compared.")));
}

/// Fails, with a sentence, before it has found anything.
fn compare_objects(
    [old_reader, new_reader]: &[Reader<'_>; 2],
    path: &str,
    [before, after]: [Option<&str>; 2],
    findings: &mut Findings,
) -> Result<(), String> {
    let load = |reader, text: Option<&str>, which: &str| {
        text.map(|text| load(reader, path, text).map_err(|why| format!("The {which} version {why}."))).transpose()
    };
    let (before, after) = (load(old_reader, before, "earlier")?, load(new_reader, after, "later")?);
    let before = before.as_deref().and_then(|saved| Side::new(old_reader, saved));
    let after = after.as_deref().and_then(|saved| Side::new(new_reader, saved));
    match (&before, &after) {
        (Some(before), Some(after)) => objects::compare(before, after, findings),
        (Some(before), None) => objects::list(before, Kind::Removed, findings),
        (None, Some(after)) => objects::list(after, Kind::Added, findings),
        (None, None) => {}
    }
    Ok(())
}

/// Both versions go by the later path, since a prefab's root is named after its file.
fn load(reader: &Reader<'_>, path: &str, text: &str) -> Result<Arc<SavedScene>, String> {
    let parse = if paths::asset_of_meta(path).is_some() { UnityFile::parse_headerless } else { UnityFile::parse };
    let file = parse(text.into()).map_err(|error| error.to_string())?;
    if file.repeats_an_id() {
        return Err("gives one file id to two objects".to_owned());
    }
    reader.revision.with_file(path, file, || SceneCache::default().get(reader, path)).map_err(|error| error.to_string())
}
