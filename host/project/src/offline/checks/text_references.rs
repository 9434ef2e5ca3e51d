//! Finds the missing targets of the files that Unity does not serialise itself: assembly definitions and UI Toolkit's.

use scenegate_unity_files::{Files, Guid, Reference, Wanted, known, paths, text_guids};

use super::report::{Finding, Place};
use super::usage::Usage;
use crate::index::Target;

const MAX_DEFINITION_BYTES: u64 = 1 << 20;

pub fn missing_in(usage: &Usage<'_>, path: &str) -> Vec<Finding> {
    if paths::has_extension(path, &["asmdef", "asmref"]) {
        in_assembly_definition(usage, path)
    } else if paths::has_extension(path, &["uxml", "uss", "tss"]) {
        in_ui(usage, path)
    } else {
        Vec::new()
    }
}

fn finding(path: &str, line: usize, message: String, guid: Option<Guid>) -> Finding {
    let guid = guid.map(|guid| guid.to_string());
    Finding { place: Place::on_line(line), guid, ..Finding::new("missing-asset", path, message) }
}

fn in_assembly_definition(usage: &Usage<'_>, path: &str) -> Vec<Finding> {
    let reader = usage.reader;
    let bytes = reader.warnings.or_warn(path, reader.disk.read(path, MAX_DEFINITION_BYTES)).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    // One with version defines names the assemblies of packages that it can do without.
    let has_optional_references = text.contains("\"expression\"");
    let is_missing = |guid| {
        let reference = Reference { file_id: known::SOURCE_SCRIPT_ID, guid: Some(guid) };
        let absences = reader.absences();
        absences.was_deleted(guid) || (!has_optional_references && absences.is_missing(reference, Wanted::Code))
    };
    let lines = text.lines().zip(1..).filter(|(content, _)| content.contains("\"GUID:"));
    let guids = lines.flat_map(|(content, line)| text_guids(content.as_bytes()).map(move |(_, guid)| (guid, line)));
    let missing = guids.filter(|&(guid, _)| usage.asset(guid).is_none() && is_missing(guid));
    missing
        .map(|(guid, line)| finding(path, line, format!("The assembly definition {guid} is missing."), Some(guid)))
        .collect()
}

fn in_ui(usage: &Usage<'_>, path: &str) -> Vec<Finding> {
    let reader = usage.reader;
    let mentions = reader.warnings.or_warn(path, usage.mentions(path));
    let lost = mentions.iter().flat_map(|mentions| &mentions.links).filter_map(|link| {
        let Target::Url(address, guid) = &link.target else { return None };
        let address = address.trim_start_matches('/');
        let is_in_absent_package = reader
            .packages()
            .absent()
            .any(|package| paths::below(address, &format!("Packages/{}", package.name)).is_some());
        let is_unseen =
            is_in_absent_package || guid.is_some_and(Guid::is_built_in) || reader.refusals(address).next().is_some();
        let is_lost = !is_unseen && usage.linked(path, &link.target).is_empty();
        is_lost.then(|| finding(path, link.line, format!("The file {address} is missing."), *guid))
    });
    lost.collect()
}
