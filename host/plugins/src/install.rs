//! Puts a plugin in place, or takes it away. A kill at any point leaves it whole or gone.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use scenegate_gate::{Failure, names};
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, FileError};

use crate::finder::component_files;
use crate::found::{Found, Kind};
use crate::{bundle, invalid, source};

/// A script or an executable may be its author's only copy, so it is moved here and not deleted.
const REMOVED_FOLDER: &str = ".removed";

/// Writes `<name>.wasm`, in whatever letter case an earlier one was saved.
pub fn install(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf, Failure> {
    names::check_plugin_name(name).map_err(invalid)?;
    let earlier = component_files(folder).into_iter().find(|(claimed, _)| claimed == name);
    let file = earlier.map_or_else(|| folder.join(format!("{name}.wasm")), |(_, file)| file);
    write::replace(&file, bytes, Readers::AsBefore).map_err(invalid)?;
    Ok(file)
}

/// Gives the folder in which the plugin's files are kept, if they are.
pub fn take_away(found: &Found) -> Result<Option<PathBuf>, FileError> {
    let (parent, file_name) = (found.path.parent().unwrap_or(&found.path), found.path.file_name().unwrap_or_default());
    let remove = || -> io::Result<_> {
        let folder = bundle::open_folder(parent, found.project.as_deref())?;
        if found.kind == Kind::Wasm {
            folder.remove_file(file_name)?;
            let _ = folder.remove_file(source::receipt_file(file_name.as_ref()));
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
