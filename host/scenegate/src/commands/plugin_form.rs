//! Builds `scenegate <plugin> <verb> --option …` from the schemas of a plugin's tools.

use std::collections::HashSet;
use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use scenegate_plugins::{PluginEntry, ToolEntry, ToolSource};
use serde_json::{Value, json};

use super::call_options::CallOptions;
use crate::fields::{list, text};

/// What was typed.
pub struct Invocation {
    pub tool: String,
    pub parameters: Value,
    pub options: CallOptions,
}

/// `words` follow the plugin's name.
pub fn parse(plugin: &PluginEntry, tools: &[ToolEntry], words: &[OsString]) -> Result<Invocation, clap::Error> {
    let name = &plugin.name;
    let tools: Vec<&ToolEntry> = tools.iter().filter(|tool| !tool.verb().starts_with('-')).collect();
    let mut command = Command::new(name.to_owned())
        .bin_name(format!("scenegate {name}"))
        .no_binary_name(true)
        .about(plugin.description.clone().unwrap_or_default())
        .subcommands(tools.iter().map(|tool| verb_command(tool)))
        .disable_help_subcommand(true)
        .subcommand_required(true)
        .arg_required_else_help(true);

    // findReferences may be typed find-references.
    let mut words = words.to_vec();
    let typed = words.first().map(|word| word.to_string_lossy().into_owned()).unwrap_or_default();
    let meant = tools
        .iter()
        .find(|tool| tool.verb() == typed)
        .or_else(|| tools.iter().find(|tool| kebab(tool.verb()) == kebab(&typed)));
    if let (Some(tool), Some(word)) = (meant, words.first_mut()) {
        *word = tool.verb().into();
    }
    let matches = command.try_get_matches_from_mut(words)?;
    let (Some(tool), Some((_, matches))) = (meant, matches.subcommand()) else {
        return Err(command.error(clap::error::ErrorKind::MissingSubcommand, "give one of its commands first"));
    };
    let given = tool.parameters().filter_map(|(key, schema)| Some((key, value_of(matches, key, schema)?)));
    Ok(Invocation {
        tool: tool.name.clone(),
        parameters: given.collect(),
        options: CallOptions::from_arg_matches(matches)?,
    })
}

fn verb_command(tool: &ToolEntry) -> Command {
    let mut command = CallOptions::augment_args(Command::new(tool.verb().to_owned()));
    command = command.about(tool.description.clone()).long_about(None).allow_negative_numbers(true);
    // A script keeps the options that it had under unityctl. A sandboxed tool cannot take --dry-run from the gate.
    if tool.source == ToolSource::Script {
        let is_the_scripts = |long: &str| tool.parameters().any(|(key, _)| key == long && !tool.is_positional(key));
        command =
            command.mut_args(|ours| match ours.get_long().filter(|long| is_the_scripts(long)).map(str::to_owned) {
                Some(long) => ours.long(format!("scenegate-{long}")),
                None => ours,
            });
    }
    let mut taken: HashSet<String> =
        command.get_arguments().filter_map(Arg::get_long).chain(["help"]).map(str::to_owned).collect();

    let mut may_be_required = true;
    for (key, schema) in tool.parameters() {
        let argument = Arg::new(id(key)).value_name(kebab(key).to_uppercase()).help(help(schema));
        let is_required = tool.requires(key);
        if tool.is_positional(key) {
            // clap takes no required argument after an optional one. The gateway still checks.
            may_be_required &= is_required;
            command = command.arg(argument.required(may_be_required));
        } else if let Some(option) = named(argument, key, &mut taken) {
            command = command.arg(shaped(option, schema).required(is_required).help_heading("Parameters"));
        }
    }
    command
}

/// `None` if every spelling is taken; `scenegate call` can still give that parameter.
fn named(argument: Arg, key: &str, taken: &mut HashSet<String>) -> Option<Arg> {
    let is_typable = |long: &String| long.starts_with(char::is_alphanumeric) && !long.contains(['=', ' ']);
    let mut spellings = [kebab(key), key.to_owned(), format!("arg-{}", kebab(key))].into_iter().filter(is_typable);
    let long = spellings.find(|long| taken.insert(long.clone()))?;
    let alias = Some(key.to_owned()).filter(|key| is_typable(key) && taken.insert(key.clone()));
    Some(argument.long(long).aliases(alias))
}

fn shaped(option: Arg, schema: &Value) -> Arg {
    if has_type(schema, "boolean") {
        option.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
    } else if has_type(schema, "array") {
        option.action(ArgAction::Append)
    } else {
        option
    }
}

fn help(schema: &Value) -> String {
    let values: Vec<&str> = list(schema, "enum").iter().filter_map(Value::as_str).collect();
    let values = (!values.is_empty()).then(|| format!(" [one of: {}]", values.join(", ")));
    let repeats = has_type(schema, "array").then_some(" [may be repeated]");
    format!("{}{}{}", text(schema, "description"), values.unwrap_or_default(), repeats.unwrap_or_default())
}

fn value_of(matches: &ArgMatches, key: &str, schema: &Value) -> Option<Value> {
    let texts: Vec<&String> = matches.try_get_many(&id(key)).ok()??.collect();
    if !has_type(schema, "array") {
        return Some(typed(texts.first()?, schema));
    }
    match texts.as_slice() {
        [only] if let Ok(whole @ Value::Array(_)) = serde_json::from_str(only) => Some(whole),
        _ => Some(texts.iter().map(|item| typed(item, schema.get("items").unwrap_or(&Value::Null))).collect()),
    }
}

/// Text that is not JSON stays text, and the gateway says what was expected.
fn typed(given: &str, schema: &Value) -> Value {
    serde_json::from_str(given).ok().filter(|_| !has_type(schema, "string")).unwrap_or_else(|| json!(given))
}

fn has_type(schema: &Value, name: &str) -> bool {
    text(schema, "type") == name || list(schema, "type").contains(&json!(name))
}

/// No id of ours has a space.
fn id(key: &str) -> String {
    format!("parameter {key}")
}

fn kebab(name: &str) -> String {
    let mut words = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            words.push('-');
        }
        follows_lower_case = letter.is_lowercase() || letter.is_numeric();
        words.extend(if letter == '_' { '-' } else { letter }.to_lowercase());
    }
    words
}
