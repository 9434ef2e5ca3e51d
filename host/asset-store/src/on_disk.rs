//! The packages that are already on this machine.

use std::io::ErrorKind;
use std::path::PathBuf;

use serde::Serialize;
use walkdir::WalkDir;

/// Unity files a package under its publisher and category.
const MAX_DEPTH: usize = 4;

#[derive(Serialize)]
pub struct Package {
    pub name: String,
    pub publisher: Option<String>,
    pub bytes: u64,
    pub path: String,
}

#[derive(Default, Serialize)]
pub struct Listing {
    pub packages: Vec<Package>,
    /// Where it looked.
    pub folders: Vec<String>,
    pub warnings: Vec<String>,
}

/// A folder that does not exist yet holds nothing.
pub fn list(folders: &[PathBuf]) -> Listing {
    let mut listing = Listing::default();
    for folder in folders {
        listing.folders.push(folder.display().to_string());
        for entry in WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name() {
            match entry.and_then(|entry| package(&entry)) {
                Ok(package) => listing.packages.extend(package),
                Err(error) if error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound) => {}
                Err(error) => listing.warnings.push(format!("Some packages may be left out: {error}.")),
            }
        }
    }
    listing
}

fn package(entry: &walkdir::DirEntry) -> walkdir::Result<Option<Package>> {
    let path = entry.path();
    if !entry.file_type().is_file()
        || !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("unitypackage"))
    {
        return Ok(None);
    }
    let publisher = path.iter().nth_back(2).filter(|_| entry.depth() > 2);
    Ok(Some(Package {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        publisher: publisher.map(|name| name.to_string_lossy().into()),
        bytes: entry.metadata()?.len(),
        path: path.display().to_string(),
    }))
}
