//! The packages that a project asks for, and which of them are on disk.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{EntryKind, Files, ReadError, locate, paths, yaml};

pub const PACKAGE_CACHE: &str = "Library/PackageCache";
pub(crate) const MANIFEST: &str = "Packages/manifest.json";
const LOCK: &str = "Packages/packages-lock.json";
const MAX_JSON_BYTES: u64 = 4 << 20;

fn read_json(files: &impl Files, path: &str) -> Result<Value, ReadError> {
    let bytes = files.read(path, MAX_JSON_BYTES)?;
    serde_json::from_slice(yaml::text_of(&bytes)?).map_err(|error| ReadError::Json(error.to_string()))
}

fn dependencies(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let map = json.get("dependencies").and_then(Value::as_object);
    map.into_iter().flatten()
}

fn text(json: &Value, key: &str) -> Option<String> {
    Some(json.get(key)?.as_str()?.to_owned())
}

/// `Packages/manifest.json`: each direct dependency's version, URL or `file:` path.
#[derive(Debug, Default)]
pub struct Manifest(pub BTreeMap<String, String>);

impl Manifest {
    /// Empty for a project from before the Package Manager.
    pub fn read(files: &impl Files) -> Result<Self, ReadError> {
        let json = match read_json(files, MANIFEST) {
            Err(ReadError::NotFound) => return Ok(Self::default()),
            other => other?,
        };
        let versions =
            dependencies(&json).filter_map(|(name, version)| Some((name.clone(), version.as_str()?.to_owned())));
        Ok(Self(versions.collect()))
    }

    /// The packages that are folders, each with its path: absolute, or relative to `Packages`.
    pub fn local_folders(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .filter(|(name, version)| source_of(name, version) == "Local")
            .filter_map(|(name, version)| Some((name.as_str(), version.strip_prefix("file:")?)))
    }
}

/// The name of Unity's `PackageSource` for a manifest entry.
fn source_of(name: &str, version: &str) -> &'static str {
    let is_git = version.contains(".git") || version.starts_with("git");
    if version.starts_with("file:") && paths::has_extension(version, &["tgz", "gz"]) {
        "LocalTarball"
    } else if version.starts_with("file:") && !(is_git && version.starts_with("file://")) {
        "Local"
    } else if is_git || version.contains("://") {
        "Git"
    } else if is_module(name) {
        "BuiltIn"
    } else {
        "Registry"
    }
}

fn version_numbers(version: &str) -> Option<Vec<u64>> {
    version.split(['-', '+']).next()?.split('.').map(|part| part.parse().ok()).collect()
}

fn is_module(name: &str) -> bool {
    name.starts_with("com.unity.modules.")
}

#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub display_name: Option<String>,
    pub source: &'static str,
    /// Whether the project asks for it itself, not through another package.
    pub is_direct: bool,
    /// Where its files are, if they are on disk.
    pub folder: Option<String>,
    /// The version in `folder`, when the project now asks for another.
    pub stale_version: Option<String>,
}

impl Package {
    /// Whether it is a part of the engine, which has no assets.
    pub fn is_module(&self) -> bool {
        is_module(&self.name)
    }
}

#[derive(Debug, Default)]
pub struct Packages {
    by_name: BTreeMap<String, Package>,
    /// Set when the manifest or the lock file is broken, so that packages may be unlisted.
    pub warnings: Vec<String>,
    /// Each package's version in the lock file, if there is one.
    locked: Option<BTreeMap<String, String>>,
}

impl Packages {
    pub fn read(files: &impl Files) -> Self {
        let mut packages = Self::default();
        let manifest = Manifest::read(files).unwrap_or_else(|error| {
            packages.warnings.push(format!("{MANIFEST} {error}."));
            Manifest::default()
        });
        for (name, version) in &manifest.0 {
            packages.declare(name, version, source_of(name, version), true);
        }
        match read_json(files, LOCK) {
            Ok(lock) => packages.add_locked(&lock),
            Err(ReadError::NotFound) => {}
            Err(error) => packages.warnings.push(format!("{LOCK} {error}.")),
        }

        for folder in subfolders(files, PACKAGE_CACHE) {
            packages.add_cached(files, folder);
        }
        let embedded = subfolders(files, "Packages");
        for (name, _) in manifest.local_folders() {
            let folder = format!("Packages/{name}");
            if !embedded.contains(&folder) {
                packages.add_folder(files, folder, "Local");
            }
        }
        for folder in embedded {
            packages.add_folder(files, folder, "Embedded");
        }
        packages
    }

    fn declare(&mut self, name: &str, version: &str, source: &'static str, is_direct: bool) {
        let package = Package {
            name: name.to_owned(),
            version: version.to_owned(),
            display_name: None,
            source,
            is_direct,
            folder: None,
            stale_version: None,
        };
        self.by_name.entry(name.to_owned()).or_insert(package);
    }

    fn add_locked(&mut self, lock: &Value) {
        let versions = dependencies(lock).filter_map(|(name, entry)| Some((name.clone(), text(entry, "version")?)));
        self.locked = Some(versions.collect());
        for (name, entry) in dependencies(lock) {
            // The manifest decides what is direct: the lock file lags until Unity next runs.
            if entry.get("depth").and_then(Value::as_u64) != Some(0) {
                let version = text(entry, "version").unwrap_or_default();
                self.declare(name, &version, source_of(name, &version), false);
            }
            if let Some(package) = self.by_name.get_mut(name)
                && text(entry, "source").as_deref() == Some("builtin")
            {
                package.source = "BuiltIn";
            }
        }
    }

    /// Until Unity next runs, the cache holds what an earlier manifest asked for.
    fn add_cached(&mut self, files: &impl Files, folder: String) {
        let json = read_json(files, &format!("{folder}/package.json")).unwrap_or_default();
        let (Some(name), cached) = (text(&json, "name"), text(&json, "version")) else { return };
        let locked = self.locked.as_ref().map(|versions| versions.get(&name));
        let is_stale = |package: &Package| {
            let (Some(cached), Some(wanted)) = (&cached, version_numbers(&package.version)) else { return false };
            // Unity raises a version that another package, or the Editor itself, finds too low.
            let was_raised = locked.flatten() == Some(cached) && version_numbers(cached) > Some(wanted);
            package.source == "Registry" && *cached != package.version && !was_raised
        };
        match self.by_name.get_mut(&name) {
            None if locked == Some(None) => {}
            Some(package) if is_stale(package) => {
                if package.folder.is_none() {
                    package.display_name = text(&json, "displayName");
                    (package.folder, package.stale_version) = (Some(folder), cached);
                }
            }
            _ => self.add_folder(files, folder, "Registry"),
        }
    }

    /// Records where a package's files are.
    fn add_folder(&mut self, files: &impl Files, folder: String, source: &'static str) {
        let json = read_json(files, &format!("{folder}/package.json")).unwrap_or_default();
        let Some(name) = text(&json, "name") else {
            return;
        };
        let is_embedded = source == "Embedded";
        self.declare(&name, "", source, is_embedded);
        if let Some(package) = self.by_name.get_mut(&name) {
            package.version = text(&json, "version").unwrap_or_default();
            package.display_name = text(&json, "displayName");
            (package.folder, package.stale_version) = (Some(folder), None);
            if is_embedded {
                package.source = source;
            }
        }
    }

    /// Every package, by name.
    pub fn all(&self) -> impl Iterator<Item = &Package> {
        self.by_name.values()
    }

    /// The packages that may hold assets and are not on disk in the version asked for, as in a fresh clone.
    pub fn absent(&self) -> impl Iterator<Item = &Package> {
        self.all().filter(|package| {
            let is_feature_set = package.name.starts_with("com.unity.feature.");
            (package.folder.is_none() || package.stale_version.is_some()) && !package.is_module() && !is_feature_set
        })
    }

    /// Where a file or folder is on disk. Unity shows every package as `Packages/<name>`,
    /// wherever it lies.
    pub fn locate(&self, files: &impl Files, path: &str) -> Option<String> {
        let in_package = self.all().find_map(|package| {
            let rest = paths::below(path, &format!("Packages/{}", package.name))?;
            locate(files, package.folder.as_ref()?, rest)
        });
        in_package.or_else(|| {
            ["Assets", "Packages", "ProjectSettings", PACKAGE_CACHE]
                .iter()
                .find_map(|root| locate(files, root, paths::below(path, root)?))
        })
    }
}

fn subfolders(files: &impl Files, folder: &str) -> Vec<String> {
    let entries = files.list(folder).unwrap_or_default().into_iter();
    let mut folders: Vec<String> = entries
        .filter(|entry| entry.kind == EntryKind::Folder && !paths::is_hidden_name(&entry.name))
        .map(|entry| format!("{folder}/{}", entry.name))
        .collect();
    folders.sort_unstable();
    folders
}
