//! Rules about the names of tools and plugins.

use crate::catalogue;

const MAX_NAME_BYTES: usize = 128;
const RESERVED_PLUGIN_NAMES: [&str; 4] = ["unity", "pipeline", "menu", "build"];
const NEVER_EXEMPT_NAMES: [&str; 2] = ["manage_tools", "manage_script"];
const NEVER_EXEMPT_FRAGMENTS: [&str; 11] =
    ["execute", "eval", "delete", "destroy", "remove", "install", "build", "import", "deploy", "publish", "reset"];

/// The form in which names are compared.
pub fn fold(name: &str) -> String {
    name.trim().to_lowercase()
}

/// The part before the first dot, folded: a catalogue family or a plugin's name.
pub fn family(name: &str) -> Option<String> {
    name.split_once('.').map(|(family, _)| fold(family))
}

/// Why no allowlist can make this name read-only, if that is so.
pub fn never_exempt(name: &str) -> Option<String> {
    let folded = fold(name);
    if catalogue::find(name).is_some() {
        return Some("it is a catalogue tool, whose risk is fixed".into());
    }
    if let Some(family) = family(name).filter(|family| catalogue::is_family(family)) {
        return Some(format!("names in the catalogue's `{family}` family are never exempt"));
    }
    if NEVER_EXEMPT_NAMES.contains(&folded.as_str()) {
        return Some("it can run other tools or code".into());
    }
    let fragment = NEVER_EXEMPT_FRAGMENTS.into_iter().find(|fragment| folded.contains(fragment));
    fragment
        .or_else(|| has_word_run(name).then_some("run"))
        .map(|word| format!("a name with `{word}` in it is never exempt"))
}

/// True for `runAll`, `dry_run` and `AIRun`; false for `runtime` and `prune`.
fn has_word_run(name: &str) -> bool {
    let padded: Vec<char> = " ".chars().chain(name.chars()).chain("  ".chars()).collect();
    padded.windows(6).any(|window| {
        let &[before, first @ ('r' | 'R'), second @ ('u' | 'U'), last @ ('n' | 'N'), after, next] = window else {
            return false;
        };
        starts_word(before, first, second) && starts_word(last, after, next)
    })
}

fn starts_word(before: char, letter: char, after: char) -> bool {
    !before.is_alphabetic()
        || !letter.is_alphabetic()
        || (letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase()))
}

/// Projects may name their tools freely, short of what a log or the stock add-on would misread.
pub fn check_tool_name(name: &str) -> Result<(), String> {
    let is_unsafe = |letter: char| letter.is_control() || matches!(letter, '"' | '\\');
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(is_unsafe) {
        return Err(format!(
            "{} is not a tool's name: one has 1 to {MAX_NAME_BYTES} bytes, and no quotes, backslashes or control \
             characters. `scenegate tools` lists the tools.",
            quote(name)
        ));
    }
    Ok(())
}

pub fn check_plugin_name(name: &str) -> Result<(), String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    if !name.split('-').all(is_word) {
        return Err(format!(
            "{} is not a plugin's name: use lower-case letters, digits and inner hyphens",
            quote(name)
        ));
    }
    if catalogue::is_family(name) || RESERVED_PLUGIN_NAMES.contains(&name) {
        return Err(format!("the name `{name}` is reserved for built-in tools: choose another"));
    }
    Ok(())
}

/// The candidate that `wrong` was most likely meant to be.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = fold(&wrong.chars().take(MAX_NAME_BYTES).collect::<String>());
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&wrong, &fold(name)), name));
    scored.max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, name)| name)
}

/// Whether `wrong` could be a slip for `meant`. A far name is no help, and may be that of a change.
pub fn is_near(wrong: &str, meant: &str) -> bool {
    let verb = |name: &str| fold(name.split_once('.').map_or(name, |(_, verb)| verb));
    wrong.len() <= MAX_NAME_BYTES && strsim::jaro_winkler(&verb(wrong), &verb(meant)) > 0.75
}

/// Someone else's text, made short and inert for use in a message.
pub fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    let mut shown: String = text.chars().take(MAX_CHARS).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("{shown:?}")
}

/// The word that JSON has for a code, a state or the like.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

/// The command that gives a plugin something, for a message.
pub fn grant_command(plugin: &str, flags: &str) -> String {
    format!("`scenegate allow grant {plugin} {flags}`")
}
