//! Keeps path arguments inside the project's own folders.

use serde::Deserialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::catalogue::Tool;
use crate::names::quote;
use crate::{Object, Risk, Surroundings};

pub(crate) const WRITABLE_ROOTS: &[&str] = &["Assets", "Packages", "ProjectSettings"];
const READABLE_ROOTS: &[&str] = &["Assets", "Packages", "ProjectSettings", "Library/PackageCache"];
const MAX_PATH_BYTES: usize = 4096;

/// How a parameter's value ends up in a file's path.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PathRule {
    Always,
    /// A name, or a path when it holds a slash.
    IfSlashed,
    /// Names the new file when `path` is absent, or is a folder.
    DefaultStem,
    /// A package to install; a `file:` one is a path from `Packages`.
    PackageSource,
    /// A `.unitypackage`, which may lie outside the project. Whoever opens it knows where it may be.
    Unitypackage,
    BareName,
    PngName,
}

/// Checks each path among a catalogue tool's arguments, and rewrites it in its canonical spelling.
pub(crate) fn confine(tool: &Tool, arguments: &mut Object, surroundings: &dyn Surroundings) -> Result<(), String> {
    let given_path = arguments.get("path").and_then(Value::as_str).map(str::to_owned);
    for (name, param) in &tool.signature.params {
        let (Some(rule), Some(value)) = (param.path, arguments.get_mut(name)) else {
            continue;
        };
        let checker = PathCheck {
            for_change: tool.risk == Risk::ProjectChanging,
            extension: param.extension.as_deref(),
            surroundings,
        };
        let values = match value {
            Value::Array(items) => items.as_mut_slice(),
            one => std::slice::from_mut(one),
        };
        for value in values {
            let Value::String(text) = value else { continue };
            let checked = match rule {
                PathRule::IfSlashed if !text.contains(['/', '\\']) => Ok(()),
                PathRule::Always | PathRule::IfSlashed => checker.check(text).map(|canonical| *text = canonical),
                PathRule::DefaultStem => checker.check_default_stem(text, given_path.as_deref()),
                PathRule::PackageSource => checker.check_package_source(text),
                PathRule::Unitypackage => check_unitypackage(text),
                PathRule::BareName => check_bare_name(text),
                PathRule::PngName if text.to_ascii_lowercase().ends_with(".png") => check_bare_name(text),
                PathRule::PngName => Err("must be a bare file name ending in .png".into()),
            };
            checked.map_err(|problem| format!("{name} {} {}.", quote(text), problem.trim_end_matches('.')))?;
        }
    }
    Ok(())
}

/// The files that an Editor may take a path parameter to mean. It adds the extension, and names the file after another
/// parameter when this one is absent or a folder.
pub(crate) fn files_named_by(tool: &Tool, parameter: &str, arguments: &Object) -> Vec<String> {
    let (params, given) = (&tool.signature.params, arguments.get(parameter).and_then(Value::as_str));
    let extension = params.get(parameter).and_then(|param| param.extension.as_deref()).unwrap_or_default();
    if let Some(path) = given.filter(|path| path.ends_with(extension)) {
        return vec![path.into()];
    }
    let stems = params.iter().filter(|(_, param)| param.path == Some(PathRule::DefaultStem));
    let stems = stems.filter_map(|(name, param)| arguments.get(name).or(param.default.as_ref())?.as_str());
    let folders = given.map_or(default_folders(extension), |folder| vec![folder]);
    let in_folders =
        stems.flat_map(|stem| folders.iter().map(move |folder| format!("{folder}/{}", stem.replace('\\', "/"))));
    given.map(str::to_owned).into_iter().chain(in_folders).map(|stem| stem + extension).collect()
}

/// The form in which a profile compares paths.
pub(crate) fn fold(path: &str) -> String {
    path.to_lowercase().nfc().collect()
}

/// Where the stock add-on and ours put a new file that has no `path`.
fn default_folders(extension: &str) -> Vec<&'static str> {
    if extension == ".mat" { vec!["Assets", "Assets/Materials"] } else { vec!["Assets"] }
}

struct PathCheck<'a> {
    for_change: bool,
    extension: Option<&'a str>,
    surroundings: &'a dyn Surroundings,
}

impl PathCheck<'_> {
    fn check(&self, text: &str) -> Result<String, String> {
        let path = canonical(text, if self.for_change { WRITABLE_ROOTS } else { READABLE_ROOTS })?;
        self.check_target(&path)?;
        if let Some(extension) = self.extension.filter(|extension| !path.ends_with(extension)) {
            self.check_target(&format!("{path}{extension}"))?;
        }
        Ok(path)
    }

    fn check_target(&self, path: &str) -> Result<(), String> {
        check_not_config(path)?;
        match self.surroundings.resolve_links(path, self.for_change) {
            Ok(Some(target)) => check_not_config(&target.to_string_lossy()),
            Ok(None) => Ok(()),
            Err(problem) => Err(format!("cannot be used: {problem}")),
        }
    }

    fn check_default_stem(&self, text: &str, path: Option<&str>) -> Result<(), String> {
        let names_a_file =
            |path: &str| self.extension.is_some_and(|extension| path.to_lowercase().ends_with(extension));
        let folders = match path {
            // A wrong `path` is reported under its own name.
            Some(path) if names_a_file(path) || self.check(path).is_err() => vec![],
            Some(folder) => vec![folder],
            None => default_folders(self.extension.unwrap_or_default()),
        };
        // An object's id has a colon, and is not itself the stem.
        let stem = text.replace(':', "_");
        let checked = folders.into_iter().try_for_each(|folder| self.check(&format!("{folder}/{stem}")).map(drop));
        checked.map_err(|problem| format!("{problem}. It names the new file, unless \"path\" does"))
    }

    fn check_package_source(&self, text: &str) -> Result<(), String> {
        let source = text.to_ascii_lowercase();
        let Some(folder) = source.find("file:").and_then(|start| text.get(start + "file:".len()..)) else {
            return Ok(());
        };
        if folder.starts_with(['/', '\\']) || self.check(&format!("Packages/{folder}")).is_err() {
            return Err("is outside the project's Packages folder. Add it in Unity's Package Manager window".into());
        }
        Ok(())
    }
}

/// The canonical spelling of a path that a change may write to. The error completes "The path …".
pub fn writable_path(text: &str) -> Result<String, String> {
    canonical(text, WRITABLE_ROOTS).and_then(|path| check_not_config(&path).map(|()| path))
}

/// Forward slashes, no empty or `.` steps, and the root folder in Unity's spelling.
fn canonical(text: &str, roots: &[&str]) -> Result<String, String> {
    let outside = || format!("must be relative to the project, and start with one of {}", roots.join(", "));
    if text.len() > MAX_PATH_BYTES {
        return Err(format!("is longer than {MAX_PATH_BYTES} bytes"));
    }
    if text.starts_with(['/', '\\']) {
        return Err(outside());
    }
    let steps: Vec<&str> = text.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect();
    let path = steps.join("/");
    let under_root = |root: &&str| {
        let (start, rest) = path.split_at_checked(root.len())?;
        (start.eq_ignore_ascii_case(root) && (rest.is_empty() || rest.starts_with('/')))
            .then(|| format!("{root}{rest}"))
    };
    let canonical = roots.iter().find_map(under_root).ok_or_else(outside)?;
    steps.into_iter().try_for_each(check_step)?;
    Ok(canonical)
}

fn check_step(step: &str) -> Result<(), String> {
    // Windows drops trailing dots and spaces, so ".. " climbs too.
    if step.trim_matches(['.', ' ']).is_empty() {
        return Err("must not climb with `..`".into());
    }
    // A colon names a drive or a hidden stream on Windows.
    if step.contains(|letter: char| letter.is_control() || letter == ':') {
        return Err("must not hold a colon or a control character".into());
    }
    Ok(())
}

fn check_unitypackage(text: &str) -> Result<(), String> {
    if text.len() > MAX_PATH_BYTES || !text.to_ascii_lowercase().ends_with(".unitypackage") {
        return Err("must be the path of a .unitypackage file".into());
    }
    let without_drive = text.split_once(':').filter(|(drive, _)| drive.len() == 1).map_or(text, |(_, rest)| rest);
    without_drive.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).try_for_each(check_step)
}

fn check_bare_name(text: &str) -> Result<(), String> {
    if text.contains(['/', '\\']) {
        return Err("must be a bare file name, without folders".into());
    }
    check_step(text)
}

/// That asset holds the stock add-on's token and its own switches.
pub fn is_add_on_config(path: &str) -> bool {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    file.contains("openclawconfig") && file.trim_end_matches(['.', ' ']).ends_with(".asset")
}

fn check_not_config(path: &str) -> Result<(), String> {
    if is_add_on_config(path) {
        return Err("is an OpenClawConfig asset, which can hold a token. Open it in Unity's Inspector".into());
    }
    Ok(())
}
