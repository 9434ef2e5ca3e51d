//! `scenegate <plugin> …`. Plugins are looked for only here, so they never slow a built-in command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, CommandFactory};
use scenegate_gate::{Code, Failure, names};
use scenegate_plugins::scripts::Script;
use scenegate_plugins::{Found, Kind, Listing, PluginEntry, PluginState, ToolEntry, executables, third_party_text};
use scenegate_project::enclosing_project;
use serde_json::{Value, json};

use super::call_options::{CallOptions, Leading, call_and_present};
use super::flags::GatewayFlags;
use super::gateway_access::{listing, remote};
use super::installation::Installation;
use super::{Cli, call, plugin_form};
use crate::exit::Exit;
use crate::terminal::{table, warn};

/// Those that an earlier release lacked, and whose names an installed plugin may therefore have.
const LATER_COMMANDS: [&str; 7] = ["changes", "check", "diff", "revert", "stop", "store", "token"];

#[derive(Args)]
pub struct Run {
    /// The plugin's name, and what would follow it
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "NAME")]
    pub words: Vec<OsString>,
}

pub fn is_built_in(name: &str) -> bool {
    name == "help" || Cli::command().find_subcommand(name).is_some()
}

pub fn shadowing(found: &Found) -> String {
    let (name, origin) = (&found.name, found.origin());
    format!(
        "`scenegate {name}` is built in, and comes before the plugin {origin}. `scenegate plugin run {name}` reaches that."
    )
}

/// This comes before parsing, which would refuse the words that were meant for the plugin.
pub fn warn_if_shadowing() {
    let words: Vec<OsString> = std::env::args_os().collect();
    let is_typed = |command: &&str| {
        let up_to_it = words.iter().position(|word| word == command).and_then(|index| words.get(..=index));
        let parsed = up_to_it.and_then(|words| Cli::command().ignore_errors(true).try_get_matches_from(words).ok());
        parsed.is_some_and(|parsed| parsed.subcommand_name() == Some(command))
    };
    let Some(command) = LATER_COMMANDS.into_iter().find(is_typed) else { return };
    let installation = Installation::as_named(&GatewayFlags::default());
    installation.iter().flat_map(|own| own.search().named(command)).take(1).for_each(|found| warn(shadowing(&found)));
}

/// The plugins' part of `--help`. A fault in the set-up, or a stuck gateway, must not keep anyone from the help.
pub fn help() -> Option<String> {
    let installation = Installation::as_named(&GatewayFlags::default()).ok()?;
    let mut plugins = installation.search().in_use();
    plugins.retain(|found| !is_built_in(&found.name));
    plugins.sort_by(|left, right| left.name.cmp(&right.name));
    let about = |found: &Found| match found.kind {
        Kind::Wasm => "A WASM plugin, sandboxed".into(),
        Kind::Executable => "An executable plugin, not sandboxed".into(),
        Kind::Script => {
            let description = Script::load(found).map(|script| script.plugin.description).unwrap_or_default();
            format!("A script plugin, not sandboxed. {}", third_party_text::prose(&description))
        }
    };
    let rows = plugins.iter().map(|found| [format!("  {}", third_party_text::prose(&found.name)), about(found)]);
    Some(format!("Plugins:\n{}", table(rows)))
}

pub fn run_unless_built_in(words: &[OsString], leading: Leading) -> Result<Exit> {
    let name = names::fold(&words.first().context("Give a command.")?.to_string_lossy());
    ensure!(!is_built_in(&name), "Commands are in lower case: `scenegate {name}`.");
    run(words, leading)
}

pub fn run(words: &[OsString], leading: Leading) -> Result<Exit> {
    let (name, words) = words.split_first().context("Give a command.")?;
    let name = names::fold(&name.to_string_lossy());
    ensure!(!name.starts_with('-'), "The plugin's name comes first: scenegate plugin run NAME [COMMAND] [OPTIONS].");
    // As in unityctl, --project may follow the name. A value that is no Unity project is the plugin's own business.
    let project = value_after(words, "--project").map(PathBuf::from).filter(|folder| is_project(folder));
    let leading = leading.with(CallOptions { project, ..CallOptions::default() });
    if remote(&leading.flags())?.is_some() {
        return run_remote(&name, words, leading);
    }
    let installation = Installation::locate(&leading.flags())?;

    let named = installation.search().named(&name);
    let mut untrusted = named.iter().take_while(|found| !installation.search().holds_its_name(found));
    let first_untrusted = untrusted.next();
    let found = named.get(usize::from(first_untrusted.is_some()) + untrusted.count());
    if let Some(skipped) = first_untrusted {
        warn(format!("{}: {}", skipped.origin(), skipped.how_to_trust()));
    }
    match found {
        Some(found) if found.kind == Kind::Executable => run_executable(found, words, leading, &installation),
        Some(found) if found.kind == Kind::Script => run_script(found, words, leading),
        Some(_) if installation.home().running_gateway().is_some() => {
            run_component(&name, installation.listing()?, words, leading)
        }
        // A listing would load every other plugin too.
        Some(found) => {
            let report = installation.examine(Some(&name), &installation.search().component_bytes(found)?)?;
            run_component(
                &name,
                Listing { plugins: vec![report.plugin], tools: report.tools, ..Listing::default() },
                words,
                leading,
            )
        }
        None => run_unlisted(&name, words, leading, &installation),
    }
}

/// With no home to look in, the gateway's listing gives the form.
fn run_remote(name: &str, words: &[OsString], leading: Leading) -> Result<Exit> {
    let mut listing = listing(&leading.flags())?;
    listing.tools.retain(|tool| tool.family() == name);
    match (served(name, &listing), listing.plugin(name)) {
        (Some(plugin), _) if plugin.kind == Some(Kind::Script) && plugin.is(PluginState::Loaded) => {
            call_script(plugin, &listing.tools, words, leading)
        }
        (Some(_), _) => run_component(name, listing, words, leading),
        (None, Some(untrusted)) => bail!(Failure::new(Code::Refused, untrusted.error())),
        (None, None) => bail!(
            "There is no command {}, and the gateway serves no such plugin. `scenegate tools` lists what it has. \
             Executable plugins are not run while SCENEGATE_URL or SCENEGATE_TOKEN is set.",
            names::quote(name)
        ),
    }
}

/// The running gateway may have `--plugins` folders. PATH comes last.
fn run_unlisted(name: &str, words: &[OsString], leading: Leading, installation: &Installation) -> Result<Exit> {
    if installation.home().running_gateway().is_some() {
        let listing = installation.listing()?;
        if served(name, &listing).is_some() {
            return run_component(name, listing, words, leading);
        }
    }
    if let Some(found) = executables::on_path(name)? {
        return run_executable(&found, words, leading, installation);
    }
    ensure!(
        installation.search().named(name).is_empty(),
        Failure::new(Code::Refused, "Nothing was run: the plugin is not trusted.")
    );
    let (built_in, plugins) = (Cli::command(), installation.search().in_use());
    let built_in = built_in.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name);
    let meant = match names::nearest(name, built_in.chain(plugins.iter().map(|found| found.name.as_str()))) {
        Some(meant) if !name.contains('.') => meant.to_owned(),
        _ => format!("call {name}"),
    };
    bail!("There is no command or plugin {}. Did you mean `scenegate {meant}`? --help lists them.", names::quote(name))
}

fn served<'a>(name: &str, listing: &'a Listing) -> Option<&'a PluginEntry> {
    listing.plugins.iter().find(|plugin| plugin.name == name && !plugin.is(PluginState::Untrusted))
}

fn run_component(name: &str, mut listing: Listing, words: &[OsString], leading: Leading) -> Result<Exit> {
    listing.tools.retain(|tool| tool.family() == name);
    let plugin = served(name, &listing).with_context(|| format!("The gateway does not serve the plugin {name}."))?;
    ensure!(plugin.is(PluginState::Loaded), Failure::new(Code::ToolFailed, plugin.error()));
    let typed = plugin_form::parse(plugin, &listing.tools, words).unwrap_or_else(|error| error.exit());
    call::run(&leading.with(typed.options).call(&typed.tool, &typed.parameters))
}

/// Only the form comes from here. The gateway reads the plugin for itself, checks its trust, and sends that code.
fn run_script(found: &Found, words: &[OsString], leading: Leading) -> Result<Exit> {
    let script = Script::load(found)?;
    script.plugin.warnings.iter().for_each(warn);
    call_script(&PluginEntry::loaded(&script.plugin), &script.tools(), words, leading)
}

fn call_script(plugin: &PluginEntry, tools: &[ToolEntry], words: &[OsString], leading: Leading) -> Result<Exit> {
    let typed = plugin_form::parse(plugin, tools, words).unwrap_or_else(|error| error.exit());
    call_and_present(&leading.with(typed.options).call(&typed.tool, &typed.parameters), |result| {
        let returned = match result.get("result").unwrap_or(&Value::Null) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            value => format!("{value:#}"),
        };
        Ok((json!(result), returned))
    })
}

fn run_executable(found: &Found, words: &[OsString], leading: Leading, installation: &Installation) -> Result<Exit> {
    let is_previewed = leading.options.dry_run || leading.options.plan || leading.options.plan_id.is_some();
    ensure!(!is_previewed, "{} is a program, which has no dry run or plan. It was not started.", found.origin());
    ensure!(
        !leading.options.fail_on_findings,
        "{} is a program, which lists no findings. It was not started.",
        found.origin()
    );
    let agent_id = value_after(words, "--agent-id").map(str::to_owned);
    let json = before_separator(words).any(|word| word == "--json");
    let mut command = executables::command(found, installation.home(), &installation.rules)?;
    leading.with(CallOptions { agent_id, json, ..CallOptions::default() }).export(&installation.launch, &mut command);
    command.args(words);
    let error = executables::hand_over(command);
    bail!(Failure::new(Code::ToolFailed, format!("{} cannot be started: {error}. {}", found.origin(), START_ADVICE)))
}

const START_ADVICE: &str = "If it is a script, check its first line, and that it has no BOM or CRLF line ends.";

fn is_project(folder: &Path) -> bool {
    folder.is_dir() && dunce::canonicalize(folder).is_ok_and(|folder| enclosing_project(&folder) == Some(folder))
}

fn before_separator(words: &[OsString]) -> impl Iterator<Item = &str> {
    words.iter().map(|word| word.to_str().unwrap_or_default()).take_while(|word| *word != "--")
}

fn value_after<'a>(words: &'a [OsString], option: &str) -> Option<&'a str> {
    let separate = before_separator(words).skip_while(|word| *word != option).nth(1);
    separate.or_else(|| before_separator(words).find_map(|word| word.strip_prefix(option)?.strip_prefix('=')))
}
