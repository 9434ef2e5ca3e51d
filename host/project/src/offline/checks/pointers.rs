//! Which values of a serialised file point at something, and at what kind of thing.

use scenegate_unity_files::{
    Document, Files, Guid, ReadError, Reference, UnityFile, Value as Saved, Wanted, known, paths,
};

use super::places::{Role, Trail, role};
use crate::disk::Disk;
use crate::index::Objects;
use crate::offline::reader::MAX_FILE_BYTES;

/// A reference's `type` when an importer makes its target.
const IMPORTED: i64 = 3;
/// The id by which a prefab is referred to as a whole. No document has it.
pub const WHOLE_PREFAB: i64 = 100_100_000;

/// What a reference expects: the kind of asset, the kind of finding if that is gone, and a word for it.
pub type Expected = (Wanted, &'static str, &'static str);

/// `None` for a value that points at nothing, or only ties an instance to its prefab. A component that has no script
/// gives the file id 0.
pub fn pointer(document: Document<'_>, trail: Trail<'_, '_>) -> Option<(Reference, Expected)> {
    let (&(_, leaf), role) = (trail.last()?, role(document, trail));
    let reference = leaf.reference().or_else(|| addressable(&role, trail))?;
    let is_script = trail.len() == 1 && leaf.key() == "m_Script";
    let is_component = || document.body.get("m_GameObject").local_id().is_some();
    let expected = match role {
        Role::Bookkeeping | Role::Stub => return None,
        _ if reference.file_id == 0 && !(is_script && is_component()) => return None,
        Role::Source => (Wanted::Prefab, "missing-prefab", "prefab"),
        _ if is_script => (Wanted::Code, "missing-script", "script"),
        _ => expected(leaf, reference),
    };
    Some((reference, expected))
}

/// What the index keeps of a file, so that a sound one need not be parsed again.
pub fn objects_in(disk: &Disk, path: &str) -> Result<Objects, ReadError> {
    let file = UnityFile::parse(disk.read(path, MAX_FILE_BYTES)?)?;
    let (mut targets, mut has_loose_ends) = (Vec::new(), false);
    for document in file.documents() {
        document.body.for_each_leaf(&mut |trail| match pointer(document, trail) {
            Some((Reference { file_id: 0, .. }, _)) => has_loose_ends = true,
            Some((Reference { file_id, guid: None }, _)) => has_loose_ends |= file.document(file_id).is_none(),
            Some((Reference { file_id, guid: Some(guid) }, _)) => targets.push((guid, file_id)),
            None => {}
        });
    }
    // Nothing points into a scene.
    let documents = file.documents().filter(|_| !paths::has_extension(path, &["unity"]));
    Ok(Objects {
        ids: sorted(documents.map(|document| document.file_id).collect()),
        targets: sorted(targets),
        prefabs: sorted(file.documents().filter_map(|document| document.source_prefab()?.guid).collect()),
        has_loose_ends,
    })
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Box<[T]> {
    items.sort_unstable();
    items.dedup();
    items.into()
}

pub fn expected(leaf: Saved<'_>, reference: Reference) -> Expected {
    if [known::SHADER_ID, known::SOURCE_SCRIPT_ID].contains(&reference.file_id)
        || ["m_Shader", "script"].contains(&leaf.key())
    {
        (Wanted::Code, "missing-asset", "shader or script")
    } else if leaf.get("type").integer() == Some(IMPORTED) && i32::try_from(reference.file_id).is_err() {
        (Wanted::Sprite, "missing-asset", "asset")
    } else {
        (Wanted::Asset, "missing-asset", "asset")
    }
}

/// Addressables saves a GUID as plain text: in an `AssetReference`, and in each entry of a group.
fn addressable(role: &Role<'_>, trail: Trail<'_, '_>) -> Option<Reference> {
    let &(_, leaf) = trail.last()?;
    let is_one = match (role, trail) {
        (Role::Override(change), _) => change.get("propertyPath").text().ends_with(".m_AssetGUID"),
        (_, [(_, list), _, _]) if list.key() == "m_SerializeEntries" => leaf.key() == "m_GUID",
        _ => leaf.key() == "m_AssetGUID",
    };
    Some(Reference { file_id: WHOLE_PREFAB, guid: Some(is_one.then(|| Guid::parse(&*leaf.text()))??) })
}
