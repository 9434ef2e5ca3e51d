//! Finds where a text file names another asset by path or by name, in place of a GUID.

use memchr::memmem;
use scenegate_unity_files::{Guid, UnityFile, paths, text_guids};
use serde::{Deserialize, Serialize};

use crate::csharp::tokens;

const UI: &[&str] = &["uxml", "uss", "tss"];
const SHADER_CODE: &[&str] = &["shader", "compute", "cginc", "hlsl", "glslinc", "raytrace"];

#[derive(Debug, Deserialize, Serialize)]
pub struct Link {
    pub target: Target,
    pub line: usize,
}

#[derive(Debug, Deserialize, Serialize)]
pub enum Target {
    /// From the file's own folder, or from the project's.
    Path(String),
    /// UI Toolkit's form of a path. Unity tries the GUID first, if there is one.
    Url(String, Option<Guid>),
    Shader(String),
    /// A path below any `Resources` folder, without its extension. It may be a folder's.
    Resource(String),
}

/// Whether it is a model in a text format that names other files.
pub fn may_be_in_model(path: &str) -> bool {
    paths::has_extension(path, &["obj", "gltf"])
}

pub fn shader_name(path: &str, bytes: &[u8]) -> Option<String> {
    let source = paths::has_extension(path, &["shader"]).then(|| encoding_rs::UTF_8.decode(bytes).0)?;
    let tokens = tokens(&source);
    let [_, name] = tokens.array_windows().find(|[word, _]| word.eq_ignore_ascii_case("Shader"))?;
    literal(name).map(str::to_owned)
}

pub fn read(path: &str, bytes: &[u8]) -> Vec<Link> {
    let text = || encoding_rs::UTF_8.decode(bytes).0;
    if paths::has_extension(path, UI) {
        in_ui(&text())
    } else if paths::has_extension(path, SHADER_CODE) {
        in_shader(&text())
    } else if paths::has_extension(path, &["cs"]) {
        in_script(&text())
    } else if may_be_in_model(path) || paths::has_extension(path, &["mtl"]) {
        in_model(&text())
    } else if paths::has_extension(path, &["asset"]) && memmem::find(bytes, b"m_Scenes:").is_some() {
        in_scene_list(bytes)
    } else {
        Vec::new()
    }
}

fn literal(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"')
}

/// Gives the line of each of some slices of a text, which must be asked about in order.
fn line_counter(text: &str) -> impl FnMut(&str) -> usize {
    let (mut counted, mut line) = (0, 1);
    move |part| {
        let offset = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        line += memchr::memchr_iter(b'\n', text.as_bytes().get(counted..offset).unwrap_or_default()).count();
        counted = counted.max(offset);
        line
    }
}

/// The text without its comments, but with their line breaks.
fn without_comments(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some((before, rest)) = text.split_once(open) {
        let (comment, after) = rest.split_once(close).unwrap_or((rest, ""));
        kept.push_str(before);
        kept.extend(comment.matches('\n'));
        text = after;
    }
    kept + text
}

fn in_ui(text: &str) -> Vec<Link> {
    let text = without_comments(&without_comments(text, "<!--", "-->"), "/*", "*/");
    let text = text.replace("&apos;", "'").replace("&quot;", "\"").replace("&amp;", "&");
    let mut links = Vec::new();
    for (content, line) in text.lines().zip(1..) {
        for mark in ["url(", " src=", "\tsrc=", "@import ", "resource("] {
            for rest in content.split(mark).skip(1).map(str::trim_start) {
                let value = match rest.chars().next() {
                    Some(quote @ ('"' | '\'')) => rest.split(quote).nth(1),
                    _ if mark.ends_with('(') => rest.split(')').next(),
                    _ => None,
                };
                let Some(value) = value.map(str::trim).filter(|value| !value.is_empty()) else { continue };
                let target = if mark == "resource(" { Some(Target::Resource(value.to_owned())) } else { url(value) };
                links.extend(target.map(|target| Link { target, line }));
            }
        }
    }
    links
}

/// `None` for an address outside the project, such as that of Unity's default theme.
fn url(value: &str) -> Option<Target> {
    let (path, query) = value.split_once(['?', '#']).unwrap_or((value, ""));
    let path = path.strip_prefix("project://database").or(path.strip_prefix("project:")).unwrap_or(path);
    let guid = query.split_once("guid=").and_then(|(_, rest)| Some(text_guids(rest.as_bytes()).next()?.1));
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    (!path.contains(':')).then(|| Target::Url(decoded.into_owned(), guid))
}

fn in_shader(text: &str) -> Vec<Link> {
    let mut links = Vec::new();
    for (content, line) in without_comments(text, "/*", "*/").lines().zip(1..) {
        let directive =
            content.trim_start().strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
        let path = directive.and_then(|rest| rest.split(['"', '<', '>']).nth(1));
        links.extend(path.map(|path| Link { target: Target::Path(path.to_owned()), line }));
    }
    let mut line_of = line_counter(text);
    for &[word, name] in tokens(text).array_windows() {
        let shader = match word.to_ascii_lowercase().as_str() {
            "fallback" => literal(name),
            "usepass" => literal(name).map(paths::parent),
            _ => None,
        };
        links.extend(shader.map(|shader| Link { target: Target::Shader(shader.to_owned()), line: line_of(name) }));
    }
    links
}

/// Only a name that is written out in the call is seen.
fn in_script(text: &str) -> Vec<Link> {
    if !["Resources.Load", "Shader.Find", "\"Assets/", "\"/Assets/", "\"Packages/"]
        .iter()
        .any(|mark| text.contains(mark))
    {
        return Vec::new();
    }
    let (mut links, mut line_of, mut callee) = (Vec::new(), line_counter(text), "");
    for &[before, token, after] in tokens(text).array_windows() {
        if before.contains("Resources.Load") || before.ends_with("Shader.Find") {
            callee = before;
        }
        let called = if before == "(" { std::mem::take(&mut callee) } else { "" };
        let target = match literal(token).filter(|_| after != "+") {
            Some(name) if called.ends_with("Shader.Find") => Target::Shader(name.to_owned()),
            Some(name) if !called.is_empty() => Target::Resource(name.to_owned()),
            Some(path) if ["Assets/", "/Assets/", "Packages/"].iter().any(|root| path.starts_with(root)) => {
                Target::Path(path.to_owned())
            }
            _ => continue,
        };
        links.push(Link { target, line: line_of(token) });
    }
    links
}

fn in_model(text: &str) -> Vec<Link> {
    let mut links = Vec::new();
    for (content, line) in text.lines().zip(1..) {
        let (word, rest) = content.trim().split_once(' ').unwrap_or_default();
        let is_file = word.starts_with("map_") || ["mtllib", "bump", "disp", "decal", "norm"].contains(&word);
        // Options such as `-bm 1` come before the name.
        let named =
            is_file.then(|| if rest.starts_with('-') { rest.rsplit(' ').next().unwrap_or(rest) } else { rest.trim() });
        let uris = content
            .split("\"uri\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').nth(1))
            .filter(|uri| !uri.starts_with("data:"));
        let paths = named.into_iter().chain(uris).map(|path| path.replace("%20", " "));
        links.extend(paths.map(|path| Link { target: Target::Path(path), line }));
    }
    links
}

/// The build settings and Unity 6's build profiles. Where an entry has a GUID, its path may be out of date.
fn in_scene_list(bytes: &[u8]) -> Vec<Link> {
    let Ok(file) = UnityFile::parse(bytes.to_vec()) else { return Vec::new() };
    let scenes = file.first_body().get("m_Scenes").items();
    let by_path =
        scenes.filter(|scene| Guid::parse(&*scene.either("guid", "m_guid").text()).is_none_or(Guid::is_built_in));
    let paths = by_path.map(|scene| scene.either("path", "m_path").text().into_owned()).filter(|path| !path.is_empty());
    let link = |path: String| {
        let offset = memmem::find(bytes, path.as_bytes()).or_else(|| memmem::find(bytes, b"m_Scenes:"));
        let line = memchr::memchr_iter(b'\n', bytes.get(..offset.unwrap_or_default()).unwrap_or_default()).count() + 1;
        Link { target: Target::Path(path), line }
    };
    paths.map(link).collect()
}
