//! `asset.findUnused`

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::settings::{self, BUILD_SETTINGS};
use scenegate_unity_files::{Asset, Files, ReadError, paths};
use serde::Serialize;
use serde_json::json;

use super::report::{self, Finding};
use super::usage::{Usage, without_extension};
use crate::offline::arguments::Arguments;
use crate::offline::outcome::{Outcome, unreadable};
use crate::offline::reader::Reader;

/// Unity or a script loads what is in these folders by name, or the law wants it kept.
const ROOT_FOLDERS: &[&str] = &[
    "Resources",
    "StreamingAssets",
    "AddressableAssetsData",
    "Editor",
    "Editor Default Resources",
    "Gizmos",
    "Plugins",
    "ScriptTemplates",
    "WebGLTemplates",
    "Licenses",
    "Licences",
];

/// Code, and what Unity builds or people read without anything pointing at it.
const ROOT_EXTENSIONS: &[&str] = &[
    "cs",
    "js",
    "dll",
    "asmdef",
    "asmref",
    "rsp",
    "ruleset",
    "cginc",
    "hlsl",
    "glslinc",
    "jslib",
    "jspre",
    "so",
    "a",
    "dylib",
    "aar",
    "jar",
    "java",
    "kt",
    "m",
    "mm",
    "c",
    "cpp",
    "h",
    "swift",
    "pdb",
    "mdb",
    "spriteatlas",
    "spriteatlasv2",
    "preset",
    "scenetemplate",
    "md",
    "pdf",
];
const ROOT_NAMES: &[&str] = &["link.xml", "package.json"];
const DOCUMENT_WORDS: &[&str] = &["license", "licence", "readme", "changelog", "notice", "version"];

const UNSURE: &str = "A file that a build uses could not be read. Mend it before deleting anything that is listed.";

const CANNOT_KNOW: &[&str] = &[
    "What code loads by a path or name that it works out, as with AssetDatabase.LoadAssetAtPath or Shader.Find.",
    "Scenes that a build script adds, or that only the Editor or tests open.",
    "Textures and materials that a model file finds by name when it is imported.",
    "What only the Editor needs and finds by its type, such as a tile palette or a Localization table collection.",
    "Whether scripts, and what is in the folders that count as used, are really used.",
];

#[derive(Serialize)]
struct Unused {
    #[serde(flatten)]
    finding: Finding,
    bytes: u64,
}

pub fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let usage = Usage::new(reader)?;
    let is_in_scope = report::scope(reader, arguments)?;
    let used = used_assets(&usage)?;

    let files = reader.own().index.under("Assets").filter(|asset| !asset.is_folder);
    let unused = files.filter(|asset| !used.contains(asset.path.as_str()) && is_in_scope(&asset.path));
    let mut unused: Vec<(u64, &str)> =
        unused.map(|asset| (reader.disk.size(&asset.path).unwrap_or_default(), &*asset.path)).collect();
    unused.sort_by_key(|&(bytes, _)| std::cmp::Reverse(bytes));
    let head =
        [("totalBytes", json!(unused.iter().map(|(bytes, _)| bytes).sum::<u64>())), ("cannotKnow", json!(CANNOT_KNOW))];
    let page = arguments.page(unused, |(bytes, path)| {
        json!(Unused { finding: Finding::new("unused-asset", path, "Nothing in a build leads to it."), bytes })
    })?;
    Ok(report::finish(reader, page, "findings", head))
}

fn is_root(path: &str) -> bool {
    let name = paths::file_name(path).to_lowercase();
    let is_among = |names: &[&str], name: &str| names.iter().any(|one| one.eq_ignore_ascii_case(name));
    paths::below(path, "Assets").is_none()
        || path.rsplit('/').skip(1).any(|folder| is_among(ROOT_FOLDERS, folder))
        || paths::has_extension(path, ROOT_EXTENSIONS)
        || is_among(ROOT_NAMES, &name)
        || ((name.ends_with(".txt") || !name.contains('.')) && DOCUMENT_WORDS.iter().any(|word| name.contains(word)))
}

/// Whether a build takes it without anything pointing at it.
fn is_start(usage: &Usage<'_>, asset: &Asset) -> bool {
    let meta = format!("{}.meta", asset.path);
    if let Err(error) = &asset.guid
        && *error != ReadError::NotFound
        && usage.guids_of(asset).is_empty()
    {
        usage.reader.warnings.add_detail(format!("{} counts as used, since its meta {error}.", asset.path));
        return true;
    }
    let is_addressables = paths::file_name(&asset.path) == "AddressableAssetSettings.asset";
    let documents_a_library = paths::has_extension(&asset.path, &["xml"])
        && usage.reader.own().index.at(&format!("{}.dll", without_extension(&asset.path))).is_some();
    (!asset.is_folder && (is_root(&asset.path) || is_addressables || documents_a_library))
        || usage.mentions(&asset.path).is_ok_and(|mentions| mentions.is_build_profile)
        || usage.mentions(&meta).is_ok_and(|mentions| mentions.names_a_bundle)
}

struct Reach<'a> {
    usage: &'a Usage<'a>,
    by_name: HashMap<String, Vec<&'a Asset>>,
    used: HashSet<&'a str>,
    pending: Vec<&'a Asset>,
}

fn used_assets<'a>(usage: &'a Usage<'a>) -> Outcome<HashSet<&'a str>> {
    let reader = usage.reader;
    let index = &reader.own().index;
    index.broken_metas().for_each(|warning| reader.warnings.add_detail(warning));
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for asset in index.assets.iter().filter(|asset| !asset.is_folder) {
        by_name.entry(paths::fold(paths::file_name(&asset.path))).or_default().push(asset);
    }
    let mut reach = Reach { usage, by_name, used: HashSet::new(), pending: Vec::new() };

    let scenes = match settings::build_scenes(&reader.disk) {
        // Following ProjectSettings below finds the scenes' GUIDs.
        Err(ReadError::Binary) => Vec::new(),
        other => other.map_err(unreadable(BUILD_SETTINGS))?,
    };
    let has_scenes_in_a_profile =
        usage.files().any(|(_, one)| one.is_ok_and(|one| one.is_build_profile && !one.links.is_empty()));
    if scenes.is_empty() && !has_scenes_in_a_profile {
        reader.warnings.add("No scene could be read from the build settings, so every scene counts as used.");
        index
            .assets
            .iter()
            .filter(|asset| paths::has_extension(&asset.path, &["unity"]))
            .for_each(|scene| reach.mark(scene));
    }
    scenes.iter().filter_map(|scene| index.at(&reader.locate(&scene.path)?)).for_each(|scene| reach.mark(scene));
    usage.settings.iter().for_each(|file| reach.follow(file));
    index.assets.iter().filter(|asset| is_start(usage, asset)).for_each(|asset| reach.mark(asset));
    reach.drain();
    Ok(reach.used)
}

impl<'a> Reach<'a> {
    /// Nothing in the package cache points back into the project.
    fn mark(&mut self, asset: &'a Asset) {
        if paths::below(&asset.path, scenegate_unity_files::PACKAGE_CACHE).is_none() && self.used.insert(&asset.path) {
            self.pending.push(asset);
        }
    }

    fn drain(&mut self) {
        while let Some(asset) = self.pending.pop() {
            if asset.is_folder {
                // As an Addressables entry, a bundle or a sprite atlas's source, a folder stands for all it holds.
                self.usage.under(&asset.path).into_iter().for_each(|inner| self.mark(inner));
                continue;
            }
            self.follow(&asset.path);
            if asset.guid != Err(ReadError::NotFound) {
                self.follow(&format!("{}.meta", asset.path));
            }
        }
    }

    fn follow(&mut self, path: &str) {
        let warnings = &self.usage.reader.warnings;
        if self.usage.mentions(path).is_ok_and(|mentions| mentions.is_utf16) && paths::is_serialised(path) {
            warnings.add_detail(format!("{path} {}.", ReadError::Utf16));
        }
        let uses = self.usage.uses(path).unwrap_or_else(|error| {
            warnings.add(UNSURE);
            warnings.add_detail(format!("What {path} uses may be listed as unused: it {error}."));
            Default::default()
        });
        // A model's exporter writes the paths of its own machine, and Unity then looks for the name.
        let names = uses.lost_paths.iter().map(|path| paths::fold(path.rsplit(['/', '\\']).next().unwrap_or(path)));
        let namesakes: Vec<&Asset> = names.filter_map(|name| self.by_name.get(&name)).flatten().copied().collect();
        uses.assets.into_iter().chain(namesakes).for_each(|asset| self.mark(asset));
    }
}
