//! `scenegate setup`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use scenegate_gateway::Identity;
use scenegate_home::project_folder;
use scenegate_project::Project;

use super::bundled_reads;
use super::flags::GatewayFlags;
use super::gateway_access::{remote, with_access};
use super::installation::Installation;
use crate::exit::Exit;
use crate::setup::addon::{self, Addon, State};
use crate::setup::agents::{AGENTS, Target};
use crate::setup::{deepseek, openclaw, trust};
use crate::terminal::{agrees, complain, say};

#[derive(Args)]
pub struct Setup {
    target: Target,
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Change the agent's config for all projects, even from inside one
    #[arg(long, conflicts_with = "project")]
    user: bool,
    /// Hold the agent's calls to this profile too
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Show what would be written, and change nothing
    #[arg(long)]
    print: bool,
    /// Replace the stock OpenClaw add-on without asking
    #[arg(long)]
    replace_stock: bool,
    /// Allowlist the bundled plugin's read-only tools without asking
    #[arg(long)]
    allow_bundled: bool,
}

pub fn run(arguments: &Setup) -> Result<Exit> {
    let project = if arguments.user { None } else { project_folder(arguments.project.as_deref())? };
    let flags = GatewayFlags { project: project.clone(), ..GatewayFlags::default() };
    ensure!(
        !arguments.allow_bundled || remote(&flags)?.is_none(),
        "Nothing was changed. With SCENEGATE_URL or SCENEGATE_TOKEN set, the allowlist is the operator's: leave out \
         --allow-bundled."
    );
    install(project, arguments)?;
    match (arguments.allow_bundled, arguments.print) {
        (true, true) => complain("Would allow the bundled plugin's read-only tools."),
        (true, false) => bundled_reads::allow(&flags)?,
        (false, true) => {}
        (false, false) => bundled_reads::offer(&flags)?,
    }
    Ok(Exit::Done)
}

fn install(project: Option<PathBuf>, arguments: &Setup) -> Result<()> {
    if let Some(folder) = &project {
        Project::open(folder, &[])?;
    }
    let profile = arguments.profile.as_deref();
    if let Some(name) = profile {
        ensure!(arguments.target != Target::Unity, "--profile is for an agent. The add-on takes none.");
        if let Some(fault) = fault_of_profile(name)? {
            bail!("Nothing was changed. {fault}");
        }
    }
    let agent = AGENTS.iter().find(|agent| agent.target == arguments.target);
    // The config of OpenClaw or the harness serves every project, so only a named one is written there.
    let named_project = arguments.project.as_ref().and(project.as_deref());
    let edits = match agent {
        Some(agent) => vec![agent.with_entry(project.as_deref(), profile)?],
        None if arguments.target == Target::Unity => {
            return unity(&project.context("Run this inside a Unity project, or name one with --project.")?, arguments);
        }
        None if arguments.target == Target::Deepseek => {
            let is_beside_home = remote(&GatewayFlags::default())?.is_none();
            let unity_skills = is_beside_home.then(super::skill_fetch::destination).transpose()?;
            deepseek::edits(named_project, profile, unity_skills)?
        }
        None => {
            if let Some(original) = openclaw::original_extension()? {
                complain(&format!(
                    "warning: remove {}, which claims the same tools and token file.",
                    original.display()
                ));
            }
            openclaw::edits(named_project, profile)?
        }
    };
    for edit in edits {
        if arguments.print {
            complain(&format!("Would write {}.", edit.place.path().display()));
            edit.ours.lines().for_each(say);
        } else {
            say(&edit.apply()?);
        }
    }
    if let (Some(agent), Some(folder), false) = (agent, &project, arguments.print)
        && !matches!(trust::is_given(agent, folder), Ok(Some(true)))
    {
        say(&format!("An agent ignores a project's entry until you agree to it. {}", trust::step(agent)));
    }
    if !arguments.print {
        say("Restart the agent. Changes stay blocked until you run `scenegate serve --allow-changes`.");
    }
    Ok(())
}

fn fault_of_profile(name: &str) -> Result<Option<String>> {
    let flags = GatewayFlags::default();
    if remote(&flags)?.is_none() {
        return Ok(Installation::locate(&flags)?.rules.profiles.fault_of(name));
    }
    let identity = Identity { profile: Some(name.into()), agent: None };
    let listing = with_access(&flags, async |access| Ok(access.tools_for(None, &identity).await?))?;
    Ok(listing.profiles.into_iter().find_map(|profile| profile.fault))
}

fn unity(project: &Path, arguments: &Setup) -> Result<()> {
    let addon = Addon::in_project(project)?;
    let (state, stock) = (addon.state(), addon.stock()?);
    let (folder, stock_places) = (project.join(addon::FOLDER), stock.places().join(", "));
    if state == State::Current && stock_places.is_empty() {
        say(&format!("{} is up to date.", folder.display()));
        return Ok(());
    }
    if arguments.print {
        let replacing = if stock_places.is_empty() { String::new() } else { format!(", in place of {stock_places}") };
        say(&format!("Would write {}{replacing}.", folder.display()));
        return Ok(());
    }
    if !stock_places.is_empty() && !arguments.replace_stock && !agrees_to_replace(&stock_places)? {
        bail!(
            "Nothing was changed. Run again with --replace-stock, or keep the stock add-on: it works with the gateway."
        );
    }
    for moved in addon.install(&stock)? {
        say(&format!("What was replaced is now in {}.", project.join(moved).display()));
    }
    let verb = if state == State::Absent { "Installed" } else { "Updated" };
    say(&format!("{verb} {}. Unity imports it when its window gets the focus.", folder.display()));
    Ok(())
}

fn agrees_to_replace(stock_places: &str) -> Result<bool> {
    complain(&format!(
        "The project has the stock OpenClaw add-on ({stock_places}), which defines the same types as ours."
    ));
    Ok(agrees("Replace it?")? == Some(true))
}
