//! The Unity package, from the binary into a project's `Packages` folder.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use rust_embed::Embed;
use serde_json::Value;

use super::document::Document;
use super::{Edit, Place};

pub const FOLDER: &str = "Packages/com.scenegate.editor";
/// Unity ignores a name that starts with a dot, so it never imports half a package.
const STAGING: &str = "Packages/.com.scenegate.editor.new";
/// What is replaced is moved here, since it may hold someone's edits.
const ATTIC: &str = ".scenegate/replaced";
const MANIFEST: &str = "Packages/manifest.json";
const STOCK_NAME: &str = "openclaw-unity-plugin";
const STOCK_SCRIPT: &str = "OpenClawTools.cs";
/// From `Assets` or `Packages` to the stock package's folder.
const MAX_STOCK_DEPTH: usize = 3;

/// What is excluded is what Unity ignores, which is also the litter of editors.
#[derive(Embed)]
#[folder = "../../unity-addon"]
#[exclude = "{**/.*,**/.*/**,**/*~,**/*~/**}"]
struct Package;

fn files() -> impl Iterator<Item = (Cow<'static, str>, Cow<'static, [u8]>)> {
    Package::iter().filter_map(|name| Some((Package::get(&name)?.data, name))).map(|(bytes, name)| (name, bytes))
}

#[derive(PartialEq)]
pub enum State {
    Absent,
    /// Another version, or edited.
    Different,
    Current,
}

pub struct Addon {
    project: PathBuf,
    root: Dir,
}

/// Where a project has the stock add-on, which defines the same types as ours.
#[derive(Default)]
pub struct Stock {
    dependencies: Vec<String>,
    folders: Vec<PathBuf>,
}

impl Stock {
    pub fn places(&self) -> Vec<String> {
        let dependencies = self.dependencies.iter().map(|name| format!("{name} in {MANIFEST}"));
        dependencies.chain(self.folders.iter().map(|folder| folder.display().to_string())).collect()
    }
}

impl Addon {
    pub fn in_project(project: &Path) -> Result<Self> {
        let root = Dir::open_ambient_dir(project, ambient_authority());
        Ok(Self {
            project: project.into(),
            root: root.with_context(|| format!("{} cannot be opened", project.display()))?,
        })
    }

    pub fn state(&self) -> State {
        let Ok(package) = self.root.open_dir(FOLDER) else { return State::Absent };
        // Git may have changed the line ends.
        let without_returns = |bytes: &[u8]| bytes.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<u8>>();
        let mut files = files();
        let is_same = files.all(|(name, ours)| {
            package.read(&*name).is_ok_and(|theirs| without_returns(&theirs) == without_returns(&ours))
        });
        if is_same { State::Current } else { State::Different }
    }

    pub fn is_dependency(&self) -> bool {
        self.manifest().is_ok_and(|manifest| manifest.get(&["dependencies", "com.scenegate.editor"]).is_some())
    }

    pub fn stock(&self) -> Result<Stock> {
        let dependencies = self.manifest()?.get(&["dependencies"]);
        let is_stock =
            |(name, source): &(&String, &Value)| format!("{name} {source}").to_lowercase().contains(STOCK_NAME);
        let dependencies = dependencies.iter().filter_map(Value::as_object).flatten().filter(is_stock);
        let mut stock =
            Stock { dependencies: dependencies.map(|(name, _)| name.clone()).collect(), folders: Vec::new() };
        for root in ["Assets", "Packages"] {
            self.find_stock_folders(Path::new(root), MAX_STOCK_DEPTH, &mut stock.folders);
        }
        Ok(stock)
    }

    /// Installs ours in place of `stock` and of an earlier version. Gives the folders that were moved aside.
    pub fn install(&self, stock: &Stock) -> Result<Vec<PathBuf>> {
        if let Some(folder) = stock.folders.iter().find(|folder| !self.root.is_file(folder.join("package.json"))) {
            bail!(
                "Nothing was changed. {} holds the stock add-on's {STOCK_SCRIPT} but is no package, so it may hold your \
                 own files too. Remove the stock add-on from it, then try again.",
                folder.display()
            );
        }
        let is_current = self.state() == State::Current;
        if !is_current {
            self.stage().with_context(|| format!("{STAGING} cannot be written"))?;
        }
        if !stock.dependencies.is_empty() {
            let mut manifest = self.manifest()?;
            stock.dependencies.iter().for_each(|name| manifest.remove(&["dependencies"], name));
            manifest.into_edit(String::new()).apply()?;
        }
        let outdated =
            Some(Path::new(FOLDER)).filter(|folder| !is_current && self.root.symlink_metadata(folder).is_ok());
        let mut moved = Vec::new();
        for folder in stock.folders.iter().map(PathBuf::as_path).chain(outdated) {
            let advice = || format!("{} cannot be moved aside. Close Unity, then try again", folder.display());
            moved.push(self.move_aside(folder).with_context(advice)?);
        }
        if !is_current {
            self.root.rename(STAGING, &self.root, FOLDER).with_context(|| format!("{FOLDER} cannot be created"))?;
        }
        Ok(moved)
    }

    fn manifest(&self) -> Result<Document> {
        Document::open(Place::in_project(&self.project, MANIFEST))
    }

    fn find_stock_folders(&self, parent: &Path, depth: usize, found: &mut Vec<PathBuf>) {
        for entry in self.root.read_dir(parent).into_iter().flatten().flatten() {
            let (name, folder) = (entry.file_name().to_string_lossy().into_owned(), parent.join(entry.file_name()));
            let is_visible = !name.starts_with('.') && !name.ends_with('~') && folder != Path::new(FOLDER);
            if !is_visible || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            if self.root.is_file(folder.join("Runtime").join(STOCK_SCRIPT)) {
                found.push(folder);
            } else if depth > 1 {
                self.find_stock_folders(&folder, depth - 1, found);
            }
        }
    }

    fn stage(&self) -> io::Result<()> {
        self.root.remove_dir_all(STAGING).or_else(ignore_missing)?;
        for (name, content) in files() {
            let file = Path::new(STAGING).join(&*name);
            self.root.create_dir_all(file.parent().unwrap_or(&file))?;
            self.root.write(file, content)?;
        }
        Ok(())
    }

    fn move_aside(&self, folder: &Path) -> Result<PathBuf> {
        Edit::whole(Place::in_project(&self.project, &format!("{ATTIC}/.gitignore")), "*\n".into()).apply()?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut places = (1..).map(|number| Path::new(ATTIC).join(format!("{name}-{number}")));
        let place = places.find(|place| self.root.symlink_metadata(place).is_err()).unwrap_or_default();
        self.root.rename(folder, &self.root, &place)?;
        let meta = folder.with_added_extension("meta");
        self.root.rename(meta, &self.root, place.with_added_extension("meta")).or_else(ignore_missing)?;
        Ok(place)
    }
}

fn ignore_missing(error: io::Error) -> io::Result<()> {
    if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
}
