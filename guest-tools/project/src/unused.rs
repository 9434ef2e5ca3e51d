//! `project.unusedAssets`

use std::collections::{HashMap, HashSet};

use scenegate_sdk::{Context, Result, Value, json};
use scenegate_unity_files::settings::{self, BUILD_SETTINGS};
use scenegate_unity_files::{Asset, Files, Hidden, ReadError, paths};

use crate::mentions::Scanner;
use crate::report::CheckArguments;
use crate::survey::{Survey, tracked};

/// Unity or a script loads what is in these folders by name.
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

/// Formats that name other files by path.
const WITH_PATHS: &[&str] = &["uxml", "uss", "tss", "shader", "compute", "obj", "mtl", "gltf"];

const CANNOT_KNOW: &[&str] = &[
    "What code loads by path or name from elsewhere, as with AssetDatabase.LoadAssetAtPath or Shader.Find.",
    "Scenes that a build script adds, or that only the Editor or tests open.",
    "Textures and materials that a model file finds by name when it is imported.",
    "Whether scripts, and what is in the folders that count as used, are really used.",
];

pub fn run(context: &Context, arguments: CheckArguments) -> Result<Value> {
    let mut page = arguments.paging.page()?;
    let survey = Survey::new(context)?;
    let is_in_scope = survey.scope(arguments.folder.as_deref())?;
    let used = used_assets(&survey)?;

    let files = survey.index().under("Assets").filter(|asset| !asset.is_folder).map(|asset| asset.path.as_str());
    let unused = files.filter(|path| !used.contains(path) && is_in_scope(path));
    let mut unused: Vec<(u64, &str)> = unused.map(|path| (survey.disk.size(path).unwrap_or_default(), path)).collect();
    unused.sort_by_key(|&(bytes, _)| std::cmp::Reverse(bytes));
    for (bytes, path) in &unused {
        page.add(|| json!({"kind": "unused-asset", "path": path, "message": "Nothing in a build leads to it.", "bytes": bytes}));
    }
    let summary = json!({"totalBytes": unused.iter().map(|(bytes, _)| bytes).sum::<u64>(), "cannotKnow": CANNOT_KNOW});
    Ok(page.finish("findings", summary, survey.warnings.take()))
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

/// Whether its meta assigns it to an asset bundle.
fn is_bundled(survey: &Survey<'_>, asset: &Asset) -> bool {
    let meta = survey.read(&format!("{}.meta", asset.path)).unwrap_or_default();
    let mut lines = meta.rsplit(|&byte| byte == b'\n');
    lines.find_map(|line| line.trim_ascii().strip_prefix(b"assetBundleName:")).is_some_and(|name| !name.is_empty())
}

struct Reach<'a> {
    survey: &'a Survey<'a>,
    scanner: Scanner<'a>,
    by_name: HashMap<&'a str, Vec<&'a Asset>>,
    used: HashSet<&'a str>,
    pending: Vec<&'a Asset>,
}

fn used_assets<'a>(survey: &'a Survey<'a>) -> Result<HashSet<&'a str>> {
    let index = survey.index();
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for asset in index.assets.iter().filter(|asset| !asset.is_folder) {
        by_name.entry(paths::file_name(&asset.path)).or_default().push(asset);
    }
    let scanner = Scanner::new(&survey.disk, index.assets.iter().filter_map(|asset| asset.guid.clone().ok()));
    let mut reach = Reach { survey, scanner, by_name, used: HashSet::new(), pending: Vec::new() };

    let scenes = match settings::build_scenes(&survey.disk) {
        // The scan of ProjectSettings below finds the scenes' GUIDs.
        Err(ReadError::Binary) => None,
        other => Some(other.map_err(|error| format!("{BUILD_SETTINGS} {error}."))?),
    };
    if scenes.as_ref().is_none_or(Vec::is_empty) {
        survey
            .warnings
            .add("No scene could be read from the build settings, so every scene counts as used.".to_owned());
        index
            .assets
            .iter()
            .filter(|asset| paths::has_extension(&asset.path, &["unity"]))
            .for_each(|scene| reach.mark(scene));
    }
    let scenes = scenes.into_iter().flatten().filter_map(|scene| index.at(&survey.locate(&scene.path).ok()?));
    scenes.for_each(|scene| reach.mark(scene));
    for file in survey.walk(&["ProjectSettings"], Hidden::Skip).files {
        reach.follow(&file);
    }

    for asset in tracked(survey.context, index.assets.iter(), "Following references") {
        let is_addressables = |asset: &Asset| paths::file_name(&asset.path) == "AddressableAssetSettings.asset";
        let is_root = !asset.is_folder && (is_root(&asset.path) || is_addressables(asset));
        if is_root || (!reach.used.contains(asset.path.as_str()) && is_bundled(survey, asset)) {
            reach.mark(asset);
        }
        reach.drain();
    }
    Ok(reach.used)
}

impl<'a> Reach<'a> {
    fn mark(&mut self, asset: &'a Asset) {
        if self.used.insert(&asset.path) {
            self.pending.push(asset);
        }
    }

    fn drain(&mut self) {
        while let Some(asset) = self.pending.pop() {
            if asset.is_folder {
                // As an Addressables entry, a bundle or a sprite atlas's source, a folder stands for all it holds.
                self.survey.index().under(&asset.path).for_each(|inner| self.mark(inner));
                continue;
            }
            self.follow(&asset.path);
            if asset.guid != Err(ReadError::NotFound) {
                self.follow(&format!("{}.meta", asset.path));
            }
        }
    }

    fn follow(&mut self, path: &str) {
        let index = self.survey.index();
        let mut found = Vec::new();
        let scanned = self.scanner.scan(path, |guid, _| {
            found.extend(index.with_guid(guid).filter(|asset| !self.used.contains(asset.path.as_str())));
        });
        if let Err(error) = scanned {
            self.survey.warnings.add_detail(format!("What {path} uses may be listed as unused: it {error}."));
        }
        if paths::has_extension(path, WITH_PATHS) {
            let head = self.survey.disk.head(path, 1 << 20).unwrap_or_default();
            let text = String::from_utf8_lossy(&head).replace("%20", " ");
            let parts = text.split(['"', '\'', '(', ')', '/', '\\', '?', '#', '&', '\n']).map(str::trim);
            let names = parts.flat_map(|part| [part, part.split_once(' ').map_or("", |(_, argument)| argument)]);
            found.extend(names.filter_map(|name| self.by_name.get(name)).flatten());
        }
        found.into_iter().for_each(|asset| self.mark(asset));
    }
}
