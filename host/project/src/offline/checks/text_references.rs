//! Finds the missing targets of the files that Unity does not serialise itself: assembly definitions, UI Toolkit's
//! files and shader graphs.

use scenegate_unity_files::{Files, Guid, ReadError, Reference, Wanted, known, paths, text_guids};

use super::report::{self, Finding, Place};
use super::usage::Usage;
use crate::index::Target;

const MAX_DEFINITION_BYTES: u64 = 1 << 20;

pub fn missing_in(usage: &Usage<'_>, path: &str) -> Result<Vec<Finding>, ReadError> {
    if paths::has_extension(path, &["asmdef", "asmref"]) {
        in_assembly_definition(usage, path)
    } else if paths::has_extension(path, &["uxml", "uss", "tss"]) {
        in_ui(usage, path)
    } else if paths::has_extension(path, &["shadergraph", "shadersubgraph"]) {
        deleted_in(usage, path)
    } else {
        Ok(Vec::new())
    }
}

/// For a file whose format is not read, where only the GUID of a deleted asset is surely a broken reference.
pub fn deleted_in(usage: &Usage<'_>, path: &str) -> Result<Vec<Finding>, ReadError> {
    let guids = usage.guids(path, usage.mentions(path)?).map(|(guid, _)| guid);
    let deleted = guids.filter(|&guid| usage.reader.absences().was_deleted(guid) && usage.asset(guid).is_none());
    Ok(deleted.map(|guid| report::missing(usage.reader, ("missing-asset", "asset"), path, guid)).collect())
}

fn finding(path: &str, line: usize, message: String, guid: Option<Guid>) -> Finding {
    let guid = guid.map(|guid| guid.to_string());
    Finding { place: Place::on_line(line), guid, ..Finding::new("missing-asset", path, message) }
}

fn in_assembly_definition(usage: &Usage<'_>, path: &str) -> Result<Vec<Finding>, ReadError> {
    let reader = usage.reader;
    let bytes = reader.disk.read(path, MAX_DEFINITION_BYTES)?;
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
    let finding = |(guid, line)| Finding {
        place: Place::on_line(line),
        ..report::missing(reader, ("missing-asset", "assembly definition"), path, guid)
    };
    Ok(missing.map(finding).collect())
}

fn in_ui(usage: &Usage<'_>, path: &str) -> Result<Vec<Finding>, ReadError> {
    let reader = usage.reader;
    let lost = usage.mentions(path)?.links.iter().filter_map(|link| {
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
    Ok(lost.collect())
}
