//! Which folder here an Editor has open, when it may see the disk differently.

use std::path::{Path, PathBuf};

use scenegate_gate::names::quote;
use scenegate_system::PathMap;

use crate::Bridge;
use crate::session::Identity;
use crate::status::{BridgeStatus, SessionStatus};

impl Identity {
    pub(crate) fn known(process_id: Option<u64>, reported: Option<&Path>, map: &PathMap) -> Self {
        let reported = reported.filter(|folder| !folder.as_os_str().is_empty());
        let folder = reported.map(|reported| resolve(reported, map));
        Self::Known { process_id, folder, reported: reported.map(Path::to_owned) }
    }
}

/// Looks at the disk, so that two spellings of one folder compare equal. One that is not here keeps its own.
fn resolve(reported: &Path, map: &PathMap) -> PathBuf {
    let mapped = Some(map.apply(reported)).filter(|folder| folder.is_absolute());
    mapped.and_then(|folder| dunce::canonicalize(folder).ok()).unwrap_or_else(|| reported.into())
}

impl Bridge {
    /// It holds for the Editors that are connected already, too.
    pub fn set_path_map(&self, map: &PathMap) {
        let registry = &mut *self.registry.lock();
        if registry.path_map == *map {
            return;
        }
        registry.path_map = map.clone();
        for session in &mut registry.sessions {
            if let Identity::Known { folder, reported: Some(reported), .. } = &mut session.identity {
                *folder = Some(resolve(reported, map));
            }
        }
        registry.announce_editors();
    }
}

/// An Editor that has a project's name, and another folder.
pub struct Namesake {
    name: String,
    folder: String,
}

impl BridgeStatus {
    /// `None` if an Editor may have `folder` itself open. The product's name is asked for only when it matters.
    pub fn namesake(&self, folder: &Path, product_name: impl FnOnce() -> Option<String>) -> Option<Namesake> {
        if self.sessions.is_empty() || self.sessions.iter().any(|session| session.may_have_open(Some(folder))) {
            return None;
        }
        // Unity names a product after its folder until the settings say otherwise.
        let name = product_name().or_else(|| Some(folder.file_name()?.to_str()?.into()))?;
        let namesake =
            |session: &SessionStatus| Some(Namesake { name: name.clone(), folder: session.project_path.clone()? });
        let namesakes = self.sessions.iter().filter(|session| session.project == name).filter_map(namesake);
        namesakes.min_by_key(Namesake::is_a_copy)
    }
}

impl Namesake {
    /// Its folder exists here, so it is a second checkout rather than another view of the same one.
    pub fn is_a_copy(&self) -> bool {
        let folder = Path::new(&self.folder);
        folder.is_absolute() && folder.is_dir()
    }

    pub fn message(&self) -> String {
        let (name, folder) = (quote(&self.name), quote(&self.folder));
        format!("An Editor of {name} is connected under another path, {folder}, so reads here use the saved files.")
    }

    pub fn advice(&self, project: &Path) -> String {
        let (theirs, ours) = (quote(&self.folder), quote(&project.to_string_lossy()));
        format!("If that is this same folder, add {theirs} = {ours} under [path_map] in the gateway's config.")
    }
}
