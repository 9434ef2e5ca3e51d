use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use scenegate_unity_files::paths::below;
use scenegate_unity_files::{Manifest, PACKAGE_CACHE, settings};

use crate::check::Check;
use crate::disk::{Disk, Root};

const ROOTS: [&str; 4] = ["Assets", "Packages", "ProjectSettings", PACKAGE_CACHE];
/// Those that version control holds.
pub(crate) const VERSIONED_ROOTS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];
const MAX_LINK_HOPS: usize = 40;

/// The nearest Unity project at or above a path.
pub fn enclosing_project(path: &Path) -> Option<PathBuf> {
    let is_project = |folder: &&Path| folder.join("Assets").is_dir() && folder.join("ProjectSettings").is_dir();
    std::path::absolute(path).ok()?.ancestors().find(is_project).map(Path::to_owned)
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    #[error("The project folder {} cannot be opened: {cause}.", .folder.display())]
    Unreadable { folder: PathBuf, cause: io::Error },
    #[error("{} is not a Unity project. Name the folder that holds Assets and ProjectSettings.", .0.display())]
    NotAProject(PathBuf),
}

/// The folders that a sandboxed tool may read.
#[derive(Clone, Debug, Default)]
pub struct Mounts {
    /// Each host folder, and its path in the guest.
    pub folders: Vec<(PathBuf, String)>,
    /// The folders that were left out, and why.
    pub warnings: Vec<String>,
}

/// Where a project's folders are at this moment.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub roots: Vec<Root>,
    /// The folders that may not be reached, each with a sentence that says why.
    pub refused: Vec<(String, String)>,
}

/// A project for the length of one call: it looks once at where its folders are.
#[derive(Clone, Debug)]
pub struct Project {
    layout: Arc<OnceLock<Layout>>,
    root: Arc<Path>,
    linked_folders: Arc<[PathBuf]>,
    check: Option<Arc<Check>>,
    pub(crate) package_folders: Arc<[PathBuf]>,
}

impl Project {
    /// `linked_folders` are the folders outside the project that the operator lets it reach.
    pub fn open(folder: &Path, linked_folders: &[PathBuf]) -> Result<Self, ProjectError> {
        let root = dunce::canonicalize(folder)
            .map_err(|cause| ProjectError::Unreadable { folder: folder.to_owned(), cause })?;
        if !root.join("Assets").is_dir() {
            return Err(ProjectError::NotAProject(root));
        }
        let linked_folders = linked_folders.iter().filter_map(|folder| dunce::canonicalize(folder).ok()).collect();
        Ok(Self {
            layout: Arc::default(),
            root: root.into(),
            linked_folders,
            package_folders: Arc::default(),
            check: None,
        })
    }

    /// The folders outside the project from which a `.unitypackage` may be read.
    pub fn with_package_folders(self, package_folders: Arc<[PathBuf]>) -> Self {
        Self { package_folders, ..self }
    }

    /// The project as a check sees it.
    #[must_use]
    pub fn for_check(self, check: Option<Arc<Check>>) -> Self {
        Self { layout: Arc::default(), check, ..self }
    }

    pub(crate) fn check(&self) -> Option<&Check> {
        self.check.as_deref()
    }

    /// The folder that holds the revision which stands in for the present files, if one does.
    pub(crate) fn revision(&self) -> Option<&Path> {
        self.check()?.revision.as_deref()
    }

    /// The project's folder, canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn product_name(&self) -> Option<String> {
        settings::product_name(&Disk::open(&self.layout().roots))
    }

    pub fn mounts(&self) -> Mounts {
        let Layout { roots, refused } = self.layout();
        Mounts {
            folders: roots.iter().map(|root| (root.folder.clone(), format!("/project/{}", root.path))).collect(),
            warnings: refused.iter().map(|(_, why)| why.clone()).collect(),
        }
    }

    /// Where a lexically clean, project-relative path leads, provided that is in a mounted folder. It need not exist.
    pub fn check_links(&self, path: &str, for_change: bool) -> Result<PathBuf, String> {
        let Layout { roots, refused } = self.layout();
        if let Some((_, why)) = refused.iter().find(|(folder, _)| below(path, folder).is_some()) {
            return Err(why.clone());
        }
        // A root that does not exist yet may be made.
        let mut roots = roots.clone();
        for name in ROOTS {
            if roots.iter().all(|root| root.path != name) {
                roots.push(Root { path: name.to_owned(), folder: self.root.join(name) });
            }
        }

        let starts = roots.iter().filter_map(|root| Some((root, below(path, &root.path)?)));
        let start = match starts.max_by_key(|(root, _)| root.path.len()) {
            Some((root, rest)) => root.folder.join(rest),
            None => return Err(format!("{path} is not under {}.", ROOTS.join(", "))),
        };
        let target = resolve_links(&start, MAX_LINK_HOPS)
            .map_err(|error| format!("The links in {path} cannot be followed: {error}."))?;

        let mut holders = roots.iter().filter(|root| target.starts_with(&root.folder)).peekable();
        if holders.peek().is_none() {
            Err(format!("A link in {path} leads out of the project's folders."))
        } else if for_change && holders.any(|root| root.path == PACKAGE_CACHE) {
            Err(format!("{path} is in {PACKAGE_CACHE}, which is read-only."))
        } else {
            Ok(target)
        }
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| self.find_layout())
    }

    fn find_layout(&self) -> Layout {
        let mut layout = Layout::default();
        for path in ROOTS {
            if let Some(revision) = self.revision().filter(|_| VERSIONED_ROOTS.contains(&path)) {
                layout.roots.push(Root { path: path.to_owned(), folder: revision.join(path) });
            } else if let Some(folder) = existing_folder(&self.root.join(path)) {
                self.admit(&mut layout, path.to_owned(), folder);
            }
        }

        // Tools that need the manifest report a broken one themselves.
        let manifest = Manifest::read(&Disk::open(&layout.roots)).unwrap_or_default();
        for (name, location) in manifest.local_folders().filter(|(name, _)| is_package_name(name)) {
            let packages = self.root.join("Packages");
            let is_embedded = packages.join(name).exists();
            // Merely looking at a network path would send this user's credentials to its host.
            let is_remote = location.replace('\\', "/").starts_with("//") && !location.starts_with("///");
            if is_embedded {
                continue;
            } else if is_remote {
                let why = format!("The package {name} was left out: it is on a network path, which is never read.");
                layout.refused.push((format!("Packages/{name}"), why));
                continue;
            }
            let Some(folder) = existing_folder(&packages.join(location)) else { continue };
            let holds_it =
                |root: &Root| folder.starts_with(&root.folder) || folder.starts_with(self.root.join(&root.path));
            let is_mounted = layout.roots.iter().any(holds_it);
            let is_inside = folder.starts_with(&self.root);
            if !is_mounted && (!is_inside || folder.join("package.json").is_file()) {
                self.admit(&mut layout, format!("Packages/{name}"), folder);
            }
        }
        layout
    }

    /// A mount follows a link at its root, so this is the only check on where it leads.
    fn admit(&self, layout: &mut Layout, path: String, folder: PathBuf) {
        let is_plain_subfolder = folder.strip_prefix(&self.root).is_ok_and(|inside| {
            let mut names = inside.iter().map(|name| name.to_string_lossy()).peekable();
            names.peek().is_some() && names.all(|name| !name.starts_with('.'))
        });
        if is_plain_subfolder || self.linked_folders.iter().any(|linked| folder.starts_with(linked)) {
            layout.roots.push(Root { path, folder });
        } else {
            let why = format!(
                "{path} was left out: it leads to {}, outside the project's own folders. \
                 To allow it, add that folder to linked_folders in the config file.",
                folder.display()
            );
            layout.refused.push((path, why));
        }
    }
}

fn existing_folder(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok().filter(|folder| folder.is_dir())
}

fn is_package_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
}

/// Like `canonicalize`, but the path and the targets of its links need not exist.
fn resolve_links(path: &Path, hops: usize) -> io::Result<PathBuf> {
    let is_absent = |error: &io::Error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory);
    let ancestors: Vec<&Path> = path.ancestors().collect();
    let present =
        ancestors.into_iter().rev().take_while(|step| !step.symlink_metadata().is_err_and(|error| is_absent(&error)));
    let present = present.last().ok_or(io::ErrorKind::NotFound)?;
    let rest = path.strip_prefix(present).map_err(io::Error::other)?;
    let then_rest = |start: PathBuf| start.components().chain(rest.components()).collect::<PathBuf>();

    match (dunce::canonicalize(present), present.parent()) {
        _ if rest.components().any(|step| step == Component::ParentDir) => Err(io::ErrorKind::NotFound.into()),
        (Ok(found), _) => Ok(then_rest(found)),
        // It is there and leads nowhere, so it is a dangling link.
        (Err(error), Some(parent)) if is_absent(&error) && hops > 0 => {
            resolve_links(&then_rest(dunce::canonicalize(parent)?.join(present.read_link()?)), hops - 1)
        }
        (Err(error), _) => Err(error),
    }
}
