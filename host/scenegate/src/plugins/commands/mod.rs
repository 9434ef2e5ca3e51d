//! The operator's commands, and the commands that plugins add.

mod add;
pub mod allow;
mod call_options;
pub mod external;
pub(super) mod form;
mod inspect;
mod list;
mod push;
mod remove;
pub mod short_forms;
mod trust;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use scenegate_gate::{Digest, names};
use serde_json::Value;

use super::inventory::{Found, Inventory};
use crate::Exit;
use crate::cli::{Output, Setup};
use crate::client::Client;
use crate::commands::{block_on_one_thread, tools, with_own_gateway};
use crate::fields::text;
use crate::settings::Settings;
use crate::settings::home::Home;
use crate::terminal::{say, say_json};
pub use call_options::Leading;

#[derive(Subcommand)]
pub enum Command {
    /// Install or update a WASM plugin from a file, an HTTPS URL or an OCI registry
    Add(add::Add),
    /// Publish a WASM plugin to an OCI registry
    Push(push::Push),
    /// List the plugins of every kind, with those that are untrusted, refused or shadowed
    List(list::List),
    /// Show what a plugin can do, installed or not
    Inspect(inspect::Inspect),
    /// Remove a plugin, with its allowlist entries and its trust
    Remove(remove::Remove),
    /// Trust the present bytes of a project's own plugin
    Trust(trust::Trust),
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Add(arguments) => add::run(&arguments),
        Command::Push(arguments) => push::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Remove(arguments) => remove::run(&arguments),
        Command::Trust(arguments) => trust::run(&arguments),
    }
}

/// The plugins and the config that a command works on.
pub struct Installation {
    /// As typed, so that it still finds the running gateway.
    setup: Setup,
    /// With the config in force.
    own_setup: Setup,
    pub settings: Settings,
}

impl Installation {
    /// Without `--config`, the config is the running gateway's: an edit of any other would do nothing.
    pub fn locate(setup: &Setup) -> Result<Self> {
        let mut own_setup = setup.clone();
        if let Some(client) = Client::find(&Home::locate()?)?.filter(|_| setup.config.is_none()) {
            let status = block_on_one_thread(client.get("/v1/status"))??;
            own_setup.config = Some(PathBuf::from(text(&status, "config"))).filter(|file| file.is_file());
        }
        Ok(Self { setup: setup.clone(), ..Self::as_named(own_setup)? })
    }

    /// Asks no gateway.
    fn as_named(setup: Setup) -> Result<Self> {
        Ok(Self { settings: Settings::resolve(&setup)?, own_setup: setup.clone(), setup })
    }

    /// In order of precedence.
    pub fn plugins(&self) -> Vec<Found> {
        Inventory::new(&self.settings.home, self.settings.project.as_deref()).all(&self.setup.plugins)
    }

    /// The first of each name that may be used.
    pub fn plugins_in_use(&self) -> Vec<Found> {
        let mut taken = std::collections::HashSet::new();
        let mut plugins = self.plugins();
        plugins.retain(|found| found.holds_its_name(&self.settings) && taken.insert(found.name.clone()));
        plugins
    }

    fn named(&self, name: &str) -> Vec<Found> {
        self.plugins().into_iter().filter(|found| found.name == names::fold(name)).collect()
    }

    fn listing(&self) -> Result<Value> {
        tools::listing(&self.setup)
    }

    fn max_component_bytes(&self) -> usize {
        self.settings.rules().policy.limits.component_bytes()
    }

    /// Compiles and checks a component. Without a name, its manifest's counts.
    fn examine(&self, name: Option<&str>, bytes: &[u8]) -> Result<Value> {
        with_own_gateway(&self.own_setup, async |gateway| Ok(gateway.inspect(name, bytes).await?))
    }
}

fn no_such_plugin(name: &str) -> String {
    format!("There is no plugin {}. `scenegate plugin list` shows those that there are.", names::quote(name))
}

fn parse_digest(given: &str) -> Result<Digest> {
    Digest::try_from(given.to_owned()).ok().context("a sha256 is 64 hexadecimal digits")
}

fn plugin_of(report: &Value) -> &Value {
    report.get("plugin").unwrap_or(&Value::Null)
}

fn print(output: Output, json: &Value, lines: &[String]) {
    if output.json { say_json(json) } else { say(&lines.join("\n")) }
}
