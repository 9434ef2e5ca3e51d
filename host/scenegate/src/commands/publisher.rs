//! `scenegate publisher`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, Subcommand};
use scenegate_gate::names::{self, quote};
use scenegate_home::{PublicKey, Publisher};
use scenegate_plugins::signature;
use scenegate_system::{FileContext, read};
use serde_json::{Value, json};

use super::flags::{GatewayFlags, Output};
use super::installation::Installation;
use crate::exit::Exit;
use crate::terminal::table;

#[derive(Subcommand)]
pub enum Command {
    /// Know a publisher by its SSH public key
    Add {
        name: String,
        /// Such as id_ed25519.pub
        #[arg(value_name = "PUBLIC_KEY_FILE")]
        key: PathBuf,
        /// Let it also vouch for a project's studio file, which `sync` then accepts without asking
        #[arg(long)]
        studio: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Show the known publishers
    List(Common),
    /// Forget a publisher, with its allowlist entries and what its studio files granted
    Remove {
        name: String,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(Args)]
pub struct Common {
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Common {
    fn installation(&self) -> Result<Installation> {
        Installation::locate(&GatewayFlags { config: self.config.clone(), ..GatewayFlags::default() })
    }
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Add { name, key, studio, common } => {
            let text = read::utf8(read::bytes(&key, signature::MAX_BYTES)?).cannot_be("read", &key)?;
            let key = PublicKey::try_from(text).map_err(|why| anyhow!("{} cannot be used: {why}.", key.display()))?;
            add(&Publisher { name, key, studio }, &common)
        }
        Command::List(common) => list(&common),
        Command::Remove { name, common } => remove(&name, &common),
    }?;
    Ok(Exit::Done)
}

fn add(publisher: &Publisher, common: &Common) -> Result<()> {
    let installation = common.installation()?;
    let mut all = installation.rules.config.publishers.clone();
    all.retain(|known| !(known.is_named(&publisher.name) && known.key == publisher.key));
    all.push(publisher.clone());
    Publisher::check_all(&all).map_err(|why| anyhow!("Nothing was changed: {why}."))?;
    installation.config().add_publisher(publisher)?;

    let file = installation.config().file;
    let lines = [
        format!("Added the publisher {} ({}), for {}.", publisher.name, publisher.key, vouches_for(publisher)),
        format!("Saved in {}.", file.display()),
    ];
    common.output.print(&json!({"added": to_json(publisher), "config": file.to_string_lossy()}), &lines);
    Ok(())
}

fn list(common: &Common) -> Result<()> {
    let installation = common.installation()?;
    let config = &installation.rules.config;
    let heading = ["NAME", "KEY", "VOUCHES FOR"].map(str::to_owned);
    let row =
        |publisher: &Publisher| [publisher.name.clone(), publisher.key.to_string(), vouches_for(publisher).into()];
    let mut lines = vec![match config.publishers.as_slice() {
        [] => "No publisher is known.".into(),
        publishers => table([heading].into_iter().chain(publishers.iter().map(row))),
    }];
    lines.extend(config.require_signatures.then(|| "A plugin loads only with a known publisher's signature.".into()));
    let publishers = Value::from_iter(config.publishers.iter().map(to_json));
    common.output.print(&json!({"publishers": publishers, "requireSignatures": config.require_signatures}), &lines);
    Ok(())
}

fn remove(name: &str, common: &Common) -> Result<()> {
    let installation = common.installation()?;
    let (before, config) = (&installation.rules, installation.config());
    ensure!(config.remove_publisher(name)?, "{} has no publisher {}.", config.file.display(), quote(name));

    let entries = before.config.read_only.iter();
    let entries = entries.filter(|entry| entry.publisher.as_deref().map(names::fold) == Some(names::fold(name)));
    let revoked = Vec::from_iter(entries.map(|entry| &entry.tool));
    let grants = before.config.plugins.iter();
    let grants = grants.filter(|(_, grant)| grant.publisher.as_deref().map(names::fold) == Some(names::fold(name)));
    let ungranted = Vec::from_iter(grants.map(|(plugin, _)| plugin));
    let after = installation.settings()?.rules();
    let ended = before.studios.iter().filter(|studio| after.studios.of(&studio.project) != Some(studio));
    let ended = Vec::from_iter(ended.map(|studio| studio.project.to_string_lossy()));

    let mut lines = vec![format!("Removed the publisher {} from {}.", name.trim(), config.file.display())];
    lines.extend(revoked.iter().map(|tool| format!("{tool} is no longer on the allowlist.")));
    lines.extend(ungranted.iter().map(|plugin| format!("{plugin} no longer has its hosts and secrets.")));
    lines.extend(ended.iter().map(|project| {
        format!("The plugins and entries of the studio file of {project} have ended. Its profiles still hold.")
    }));
    let outcome = json!({"removed": name, "revoked": revoked, "revokedGrants": ungranted,
               "studios": ended, "config": config.file.to_string_lossy()});
    common.output.print(&outcome, &lines);
    Ok(())
}

fn vouches_for(publisher: &Publisher) -> &'static str {
    if publisher.studio { "plugins and studio files" } else { "plugins" }
}

fn to_json(Publisher { name, key, studio }: &Publisher) -> Value {
    json!({"name": name, "key": key, "fingerprint": key.to_string(), "studio": studio})
}
