//! The command lines of the `unity.*` tools. No argument can change which command runs, or in which Editor.

use serde_json::Value;

use crate::Object;
use crate::names::{self, quote};

pub const STATUS: &str = "unity.status";
pub const LIST_COMMANDS: &str = "unity.listCommands";
pub const COMMAND: &str = "unity.command";
pub const EVAL: &str = "unity.eval";
pub const CLI: &str = "unity.cli";

const MAX_NAME_BYTES: usize = 100;

/// Options that Unity's CLI reads for itself, without their hyphens. Some choose the target. The rest change the
/// reply's form, or take no value, so that the caller's value would be read as part of the command's name.
const CLI_OPTIONS: [&str; 29] = [
    "projectpath",
    "project",
    "runtime",
    "runtimepath",
    "port",
    "pid",
    "instance",
    "editorpath",
    "detach",
    "format",
    "json",
    "resultonly",
    "help",
    "quiet",
    "verbose",
    "yes",
    "noninteractive",
    "nobanner",
    "noheader",
    "nopager",
    "color",
    "nocolor",
    "fields",
    "plain",
    "proxy",
    "proxydisable",
    "logproxy",
    "nologproxy",
    "noconsentprompt",
];

pub fn check(tool: &str, parameters: &Object) -> Result<(), String> {
    arguments(tool, parameters).map(drop)
}

/// The name under which the allowlist knows a `unity.command` call. A group and its command keep one space between.
pub fn allowlist_name(parameters: &Object) -> String {
    format!("pipeline.{}", text(parameters, "name").split_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn is_allowlist_name(name: &str) -> bool {
    names::family(name).as_deref() == Some("pipeline")
}

/// What follows `unity` on the command line, short of the target and the output format.
pub fn arguments(tool: &str, parameters: &Object) -> Result<Vec<String>, String> {
    let words = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
    let arguments = match tool {
        STATUS => words(&["status"]),
        LIST_COMMANDS => {
            let query = parameters.get("query").map(|query| option("query", query)).transpose()?;
            [words(&["command", "--detail", "full"]), query.unwrap_or_default()].concat()
        }
        COMMAND => [words(&["command"]), words(&name(parameters)?), options(parameters)?].concat(),
        // The space means nothing to C#, and keeps code such as `--count;` from being read as an option.
        EVAL => words(&["command", "script", "eval", &format!(" {}", text(parameters, "code"))]),
        CLI => raw_arguments(parameters)?,
        _ => return Err(format!("{} is not a tool of Unity's CLI.", quote(tool))),
    };
    if arguments.iter().any(|argument| argument.contains('\0')) {
        return Err("a command line cannot hold a NUL character.".into());
    }
    Ok(arguments)
}

fn text<'a>(parameters: &'a Object, key: &str) -> &'a str {
    parameters.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn is_word(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn name(parameters: &Object) -> Result<Vec<&str>, String> {
    let name = text(parameters, "name");
    let words: Vec<&str> = name.split_whitespace().collect();
    if !matches!(words.len(), 1 | 2) || name.len() > MAX_NAME_BYTES || !words.iter().all(|word| is_word(word)) {
        return Err(format!(
            "{} is not a command's name. Give one as unity.listCommands does, such as \"scene save\", and \
             put its parameters in args.",
            quote(name)
        ));
    }
    Ok(words)
}

fn options(parameters: &Object) -> Result<Vec<String>, String> {
    let given = parameters.get("args").and_then(Value::as_object).into_iter().flatten();
    let options = given.filter(|(_, value)| !value.is_null()).map(|(key, value)| option(key, value));
    Ok(options.collect::<Result<Vec<_>, _>>()?.concat())
}

fn option(key: &str, value: &Value) -> Result<Vec<String>, String> {
    if !is_word(key) {
        return Err(format!("{} is not a parameter's name. Write it without leading hyphens.", quote(key)));
    }
    if CLI_OPTIONS.contains(&key.replace(['-', '_'], "").to_ascii_lowercase().as_str()) {
        return Err(format!(
            "{} is an option of Unity's CLI itself, which a command's args cannot set. Choose the Editor with the \
             call's project, or use unity.cli.",
            quote(key)
        ));
    }
    let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if value.strip_prefix('-').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit())) {
        return Err(format!("the value of {} starts with a hyphen, so it would be read as an option.", quote(key)));
    }
    Ok(vec![format!("--{key}"), value])
}

fn raw_arguments(parameters: &Object) -> Result<Vec<String>, String> {
    let given = parameters.get("args").and_then(Value::as_array).filter(|given| !given.is_empty());
    given
        .and_then(|given| given.iter().map(|argument| argument.as_str().map(str::to_owned)).collect())
        .ok_or_else(|| r#"args is a list of strings, such as ["editors", "--installed"]."#.into())
}
