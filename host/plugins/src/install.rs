//! Puts a plugin in place, or takes it away. A kill at any point leaves it whole or gone.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use scenegate_gate::{Failure, names};
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError};

use crate::finder::component_files;
use crate::found::{Found, Kind};
use crate::signature::{self, Namespace, Signature};
use crate::{bundle, invalid, source};

/// A script or an executable may be its author's only copy, so it is moved here and not deleted.
const REMOVED_FOLDER: &str = ".removed";

/// Writes `<name>.wasm`, in whatever letter case an earlier one was saved.
pub fn install(folder: &Path, name: &str, bytes: &[u8], signature: Option<&Signature>) -> Result<PathBuf, Failure> {
    names::check_plugin_name(name).map_err(invalid)?;
    let earlier = component_files(folder).into_iter().find(|(claimed, _)| claimed == name);
    let file = earlier.map_or_else(|| folder.join(format!("{name}.wasm")), |(_, file)| file);
    put(&file, bytes, signature).map(|()| file)
}

/// Writes a component and its signature. Between the two it is unsigned, and never beside another build's signature.
pub fn put(file: &Path, bytes: &[u8], signature: Option<&Signature>) -> Result<(), Failure> {
    let (beside, text) = (signature::file_beside(file), signature.map(Signature::to_text).transpose()?);
    let stale = Signature::beside(file, Namespace::Plugin).ok().filter(|old| !old.matches(bytes));
    if stale.is_some() {
        fs::remove_file(&beside).cannot_be("removed", &beside).map_err(invalid)?;
    }
    let sign = |text: &str| write::replace(&beside, text.as_bytes(), Readers::AsBefore).map_err(invalid);
    if let Err(error) = write::replace(file, bytes, Readers::AsBefore) {
        // The old build is still there.
        let _ = stale.map(|old| sign(&old.to_text()?));
        return Err(invalid(error));
    }
    text.as_deref().map_or(Ok(()), sign)
}

/// Gives the folder in which the plugin's files are kept, if they are.
pub fn take_away(found: &Found) -> Result<Option<PathBuf>, FileError> {
    let (parent, file_name) = (found.path.parent().unwrap_or(&found.path), found.path.file_name().unwrap_or_default());
    let remove = || -> io::Result<_> {
        let folder = bundle::open_folder(parent, found.project.as_deref())?;
        if found.kind == Kind::Wasm {
            folder.remove_file(file_name)?;
            let _ = folder.remove_file(source::receipt_file(file_name.as_ref()));
            let _ = folder.remove_file(signature::file_beside(file_name.as_ref()));
            return Ok(None);
        }
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "-");
        let keep = Path::new(REMOVED_FOLDER).join(time);
        folder.create_dir_all(&keep)?;
        folder.rename(file_name, &folder, keep.join(file_name))?;
        Ok(Some(parent.join(keep)))
    };
    remove().cannot_be("removed", &found.path)
}
