//! The history's only way to a project's files. It follows no link, and sees a link as the text that it holds.
//!
//! A path is a real one, with forward slashes: relative to the project, or absolute in a linked folder outside it.

use std::io::{self, ErrorKind};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, Metadata};
use rayon::prelude::*;
use scenegate_project::Project;
use scenegate_system::Stamp;
use serde::{Deserialize, Serialize};

const OWN_ROOTS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];
const PACKAGE_CACHE: &str = "/project/Library/PackageCache";

pub struct Tree {
    project: Project,
    handle: Dir,
    /// The folders that changes may touch. None lies in another.
    pub roots: Vec<String>,
    /// Those of them that lie outside the project.
    outside: Vec<(String, Dir)>,
}

/// What a look at a path shows, without reading a file.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub enum Seen {
    File(FileFacts),
    Folder,
    Link(String),
    Other,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct FileFacts {
    pub stamp: Stamp,
    /// Whether the next write is sure to change the stamp.
    pub is_settled: bool,
    pub bytes: u64,
    pub mode: Option<u32>,
    /// Unlike the stamp, it survives a move.
    pub modified: Option<SystemTime>,
}

impl FileFacts {
    pub fn is_surely(&self, now: &Self) -> bool {
        self.is_settled && self.stamp == now.stamp
    }
}

impl Tree {
    pub fn open(project: &Project) -> io::Result<Self> {
        let handle = Dir::open_ambient_dir(project.root(), ambient_authority())?;
        let mut tree = Self { project: project.clone(), handle, roots: Vec::new(), outside: Vec::new() };
        let mut roots = OWN_ROOTS.map(str::to_owned).to_vec();
        for (folder, _) in project.mounts().folders.into_iter().filter(|(_, name)| name != PACKAGE_CACHE) {
            let root = tree.path_of(&folder);
            if !folder.starts_with(project.root()) {
                tree.outside.push((root.clone(), Dir::open_ambient_dir(&folder, ambient_authority())?));
            }
            roots.push(root);
        }
        roots.sort();
        roots.dedup();
        let is_outermost = |root: &&String| !ancestors(root).any(|above| roots.iter().any(|other| other == above));
        tree.roots = roots.iter().filter(is_outermost).cloned().collect();
        tree.outside.retain(|(root, _)| tree.roots.contains(root));
        Ok(tree)
    }

    /// Where a call's path leads. `None` if that is out of the project's folders.
    pub fn resolve(&self, path: &str) -> Option<String> {
        self.project.check_links(path, true).ok().map(|real| self.path_of(&real))
    }

    fn path_of(&self, real: &Path) -> String {
        real.strip_prefix(self.project.root()).unwrap_or(real).to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    pub fn host_path(&self, path: &str) -> PathBuf {
        self.project.root().join(path)
    }

    pub fn reaches(&self, path: &str) -> bool {
        self.split(path).is_ok()
    }

    /// `None` if nothing is there, as behind a link.
    pub fn look(&self, path: &str) -> Option<Seen> {
        let look = || {
            let (folder, name) = self.parent(path)?;
            io::Result::Ok(describe(&folder, name, &folder.symlink_metadata(name)?))
        };
        look().map_or_else(|error| (!is_absent(&error)).then_some(Seen::Other), Some)
    }

    /// For a path that has just been seen as a file. Should a link take its place, that cannot lead out.
    pub fn open_file(&self, path: &str) -> io::Result<File> {
        let (handle, rest) = self.split(path)?;
        handle.open(rest)
    }

    /// The folder that holds a path, and its name there.
    pub fn parent<'a>(&self, path: &'a str) -> io::Result<(Dir, &'a str)> {
        let (handle, rest) = self.split(path)?;
        let (folders, name) = rest.rsplit_once('/').unwrap_or(("", rest));
        let mut steps = folders.split('/').filter(|step| !step.is_empty());
        Ok((steps.try_fold(handle.try_clone()?, |folder, step| enter(&folder, step))?, name))
    }

    pub fn list(&self, path: &str) -> io::Result<Vec<(String, Seen)>> {
        let (parent, name) = self.parent(path)?;
        let folder = enter(&parent, name)?;
        let mut found = Vec::new();
        for entry in folder.entries()? {
            let entry = entry?;
            let name = entry.file_name();
            let seen = match (name.to_str(), entry.metadata()) {
                (_, Err(error)) if is_absent(&error) => continue,
                (Some(name), Ok(metadata)) => describe(&folder, name, &metadata),
                _ => Seen::Other,
            };
            found.push((format!("{path}/{}", name.to_string_lossy()), seen));
        }
        Ok(found)
    }

    /// These paths and all that is below them. `enters` hears of each folder before it is listed, and may decline it.
    pub fn walk(&self, paths: &[String], enters: impl Fn(&str) -> bool + Sync) -> Vec<(String, Seen)> {
        let mut level: Vec<_> = paths.iter().filter_map(|path| Some((path.clone(), self.look(path)?))).collect();
        let mut found = Vec::new();
        while !level.is_empty() {
            let (mut folders, rest): (Vec<_>, Vec<_>) = level.into_iter().partition(|(_, seen)| *seen == Seen::Folder);
            folders.retain(|(path, _)| enters(path));
            let list = |(path, seen): &mut (String, Seen)| {
                let listed = self.list(path).or_else(|error| if is_absent(&error) { Ok(Vec::new()) } else { Err(()) });
                listed.inspect_err(|()| *seen = Seen::Other).unwrap_or_default()
            };
            level = folders.par_iter_mut().flat_map_iter(list).collect();
            found.extend(folders.into_iter().chain(rest));
        }
        found
    }

    fn split<'a>(&self, path: &'a str) -> io::Result<(&Dir, &'a str)> {
        if Path::new(path).is_relative() {
            return Ok((&self.handle, path));
        }
        let holder = self.outside.iter().find(|(root, _)| is_within(path, root));
        let (root, handle) = holder.ok_or_else(|| io::Error::other("it is not in a linked folder of the project"))?;
        Ok((handle, path.get(root.len() + 1..).unwrap_or(".")))
    }
}

fn enter(folder: &Dir, name: &str) -> io::Result<Dir> {
    if folder.symlink_metadata(name)?.is_dir() { folder.open_dir(name) } else { Err(ErrorKind::NotADirectory.into()) }
}

fn describe(folder: &Dir, name: &str, metadata: &Metadata) -> Seen {
    let file = || {
        #[cfg(unix)]
        let mode = Some(cap_std::fs::MetadataExt::mode(metadata) & 0o777);
        #[cfg(not(unix))]
        let mode = None;
        let stamp = Stamp::from_metadata(metadata)?;
        let modified = metadata.modified().ok().map(|time| time.into_std());
        let modified = modified.filter(|time| *time >= SystemTime::UNIX_EPOCH);
        Some(Seen::File(FileFacts { stamp, is_settled: stamp.is_settled(), bytes: metadata.len(), mode, modified }))
    };
    let link = || Some(Seen::Link(folder.read_link_contents(name).ok()?.to_str()?.into()));
    let seen = match metadata.file_type() {
        kind if kind.is_symlink() => link(),
        kind if kind.is_dir() => Some(Seen::Folder),
        kind if kind.is_file() => file(),
        _ => None,
    };
    seen.unwrap_or(Seen::Other)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
}

/// Nearest first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').filter_map(|(end, _)| path.get(..end)).filter(|above| !above.is_empty())
}

pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
