//! What a file's name says about it.

const CODE: &[&str] = &[
    // Scripts, and what steers their compiler.
    "cs",
    "asmdef",
    "asmref",
    "rsp",
    // Managed and native libraries, and the sources that a build compiles.
    "dll",
    "exe",
    "winmd",
    "so",
    "dylib",
    "bundle",
    "plugin",
    "framework",
    "xcframework",
    "a",
    "jar",
    "aar",
    "androidlib",
    "gradle",
    "java",
    "kt",
    "c",
    "cc",
    "cpp",
    "h",
    "m",
    "mm",
    "swift",
    "jslib",
    "jspre",
    // Archives that can hold any of those.
    "tgz",
    "unitypackage",
];
const PACKAGE_FILES: [&str; 3] = ["manifest.json", "packages-lock.json", "package.json"];
const COMMON_ASSETS: &[&str] = &[
    "anim",
    "asset",
    "controller",
    "csv",
    "fbx",
    "jpg",
    "json",
    "mat",
    "md",
    "mp3",
    "ogg",
    "png",
    "prefab",
    "psd",
    "shader",
    "tga",
    "txt",
    "unity",
    "uss",
    "uxml",
    "wav",
];

/// Whether Unity compiles or loads the file at this project path as code. A `.meta` can switch a library on.
pub fn is_code(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut names = path.split('/').map(bare_name);
    let is_package_file =
        path.starts_with("packages/") && names.next_back().is_some_and(|name| PACKAGE_FILES.contains(&name));
    // A bundle is a folder, and all that is in it belongs to it.
    is_package_file || path.split('/').map(bare_name).any(|name| has_extension(name, CODE))
}

/// For a project whose files cannot be seen: whether the path could be a folder's.
pub(crate) fn may_be_folder(path: &str) -> bool {
    !has_extension(&path.to_lowercase(), COMMON_ASSETS)
}

/// Windows drops trailing dots and spaces.
fn bare_name(name: &str) -> &str {
    let name = name.trim_end_matches(['.', ' ']);
    name.strip_suffix(".meta").unwrap_or(name)
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}
