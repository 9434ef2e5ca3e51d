//! `scenegate allow`

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use scenegate_gate::names::{self, quote};
use scenegate_gate::{AllowlistEntry, Code, Digest, Failure, pipeline};
use scenegate_gateway::ProfileFinding;
use scenegate_plugins::allowlist::{self, Finding};
use scenegate_plugins::{Listing, PluginEntry};
use serde_json::{Value, json};

use super::allow_grant;
use super::flags::{GatewayFlags, Output, parse_digest};
use super::gateway_access::with_access;
use super::installation::Installation;
use crate::exit::Exit;
use crate::terminal::{complain, table};

#[derive(Subcommand)]
pub enum Command {
    /// Count tools as read-only, pinned to their plugin's present bytes
    Add {
        /// A tool, or a plugin for all of its read-only tools
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        /// The digest that `plugin inspect` showed; nothing is allowed if the plugin has changed since
        #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
        sha256: Option<Digest>,
        /// Allow whatever bytes have that name, as an author does who rebuilds often
        #[arg(long, conflicts_with = "sha256")]
        no_pin: bool,
        /// Allow the later builds of the publisher that signed this one, while they ask for nothing new
        #[arg(long, conflicts_with = "no_pin")]
        publisher: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Take tools off the allowlist
    Remove {
        /// A tool, or a plugin for all of its tools
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Give a plugin hosts, secrets or settings
    Grant(allow_grant::Give),
    /// Take hosts, secrets, settings or state from a plugin
    Revoke(allow_grant::Take),
    /// Show each entry and grant, and whether it holds
    List(Common),
    /// Exit with 1 if an entry is stale, is ignored or matches nothing, or a grant or a profile is at fault
    Check(Common),
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

/// Which builds an entry holds for.
#[derive(Clone, Copy, PartialEq)]
enum Terms {
    Pinned,
    Publisher,
    AnyBytes,
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Add { names, sha256, no_pin: true, common, .. } => add(&names, sha256, Terms::AnyBytes, &common),
        Command::Add { names, sha256, publisher: true, common, .. } => add(&names, sha256, Terms::Publisher, &common),
        Command::Add { names, sha256, common, .. } => add(&names, sha256, Terms::Pinned, &common),
        Command::Remove { names, common } => remove(&names, &common),
        Command::Grant(arguments) => allow_grant::give(&arguments),
        Command::Revoke(arguments) => allow_grant::take(&arguments),
        Command::List(common) => show(&common),
        Command::Check(common) => check(&common),
    }
}

fn add(names: &[String], expected: Option<Digest>, terms: Terms, common: &Common) -> Result<Exit> {
    let no_pin = terms == Terms::AnyBytes;
    let installation = Installation::locate(&common.flags)?;
    let (listing, config) = (installation.listing()?, installation.config());
    let (mut entries, mut notes) = (Vec::new(), Vec::new());
    for name in names {
        for entry in allowlist::entries_for(name, &listing)? {
            let changed = format!("{} is not a tool of the plugin with that digest. Nothing was allowed.", entry.tool);
            ensure!(expected.is_none() || expected == entry.sha256, Failure::new(Code::Refused, changed));
            let is_pinned =
                |old: &AllowlistEntry| old.has_conditions() && names::fold(&old.tool) == names::fold(&entry.tool);
            ensure!(
                no_pin || entry.sha256.is_some() || !installation.rules.config.read_only.iter().any(is_pinned),
                "{} is pinned to a plugin that is not here. Run this in that plugin's project, or drop the pin with --no-pin.",
                entry.tool
            );
            let entry = if terms == Terms::Publisher { allowlist::by_publisher(&entry, &listing)? } else { entry };
            notes.push(explain(&entry, no_pin, &listing));
            entries.push(AllowlistEntry { sha256: entry.sha256.filter(|_| !no_pin), ..entry });
        }
    }
    config.allow(&entries)?;

    let added = entries.iter().zip(&notes).map(
        |(entry, note)| json!({"tool": entry.tool, "sha256": entry.sha256, "publisher": entry.publisher, "note": note}),
    );
    let outcome = json!({"added": Value::from_iter(added), "config": config.file.to_string_lossy()});
    notes.push(format!("Saved in {}.", config.file.display()));
    common.output.print(&outcome, &notes);
    Ok(Exit::Done)
}

fn explain(entry: &AllowlistEntry, no_pin: bool, listing: &Listing) -> String {
    const CUSTOM: &str = "no pin is possible and no sandbox covers it: any project can put any code behind that name";
    let terms = match entry.sha256 {
        Some(_) if no_pin => " without a pin: any plugin or Editor custom tool of that name is exempt".into(),
        Some(digest) => format!(", pinned to {digest}"),
        None if let Some(publisher) = &entry.publisher => {
            format!(" for the builds that {publisher} signs, while they ask for nothing new")
        }
        None if pipeline::is_allowlist_name(&entry.tool) => {
            format!(". It is a command of Unity's Pipeline, so {CUSTOM}")
        }
        None if listing.tool(&entry.tool).is_some() => {
            format!(". It is an Editor custom tool, so {CUSTOM}")
        }
        None => format!(
            ", but no plugin or connected Editor has it: check its spelling. As an Editor custom tool, {CUSTOM}"
        ),
    };
    format!("Allowed {}{terms}.", entry.tool)
}

fn remove(names: &[String], common: &Common) -> Result<Exit> {
    let installation = Installation::locate(&common.flags)?;
    let (rules, config) = (&installation.rules, installation.config());
    let is_named =
        |tool: &str, name: &str| [Some(names::fold(tool)), names::family(tool)].contains(&Some(names::fold(name)));
    let mut removed = Vec::new();
    for name in names {
        let before = removed.len();
        removed
            .extend(rules.config.read_only.iter().map(|entry| entry.tool.as_str()).filter(|tool| is_named(tool, name)));
        ensure!(
            removed.len() > before,
            "{} has no entry {}, so nothing was changed. One from OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS lasts until the \
             gateway starts without it, and one from a studio file until `scenegate studio forget`.",
            config.file.display(),
            quote(name)
        );
    }
    for tool in &removed {
        config.revoke(tool)?;
    }

    let mut lines: Vec<String> =
        removed.iter().map(|tool| format!("Removed {tool} from {}.", config.file.display())).collect();
    let status = with_access(&common.flags, async |access| Ok(access.status().await?))?;
    let mut remaining: Vec<&str> = status.allowlist.iter().map(|entry| entry.tool.as_str()).collect();
    remaining.retain(|tool| names.iter().any(|name| is_named(tool, name)));
    lines.extend(remaining.iter().map(|tool| format!("{tool} is STILL allowed, by the gateway's environment.")));
    let of_studio = installation.search().studio().into_iter().flat_map(|studio| &studio.read_only);
    for entry in of_studio.filter(|entry| names.iter().any(|name| is_named(&entry.tool, name))) {
        lines.push(format!("{} is STILL allowed in this project, by its studio file.", entry.tool));
        remaining.push(&entry.tool);
    }
    let outcome = json!({"removed": removed, "stillAllowed": remaining, "config": config.file.to_string_lossy()});
    common.output.print(&outcome, &lines);
    Ok(if remaining.is_empty() { Exit::Done } else { Exit::Failed })
}

struct Survey {
    findings: Vec<Finding>,
    of_profiles: Vec<ProfileFinding>,
    /// A line for each grant that holds.
    grants: Vec<String>,
    /// Grants that do not hold, and settings that are not valid.
    grant_faults: Vec<String>,
    /// Of a config that the running gateway could not take up.
    fault: Option<String>,
}

fn survey(flags: &GatewayFlags) -> Result<Survey> {
    let project = flags.project_folder()?;
    with_access(flags, async |access| {
        let (status, listing) = (access.status().await?, access.tools(project.as_deref()).await?);
        status.config_error.iter().for_each(|fault| complain(fault));
        let granted = |plugin: &PluginEntry| {
            Vec::from_iter(plugin.given.granted.iter().map(|granted| format!("{} is granted {granted}.", plugin.name)))
        };
        let faults =
            listing.plugins.iter().flat_map(|plugin| [&plugin.given.lapsed_grant, &plugin.given.settings_error]);
        Ok(Survey {
            grants: listing.plugins.iter().flat_map(granted).collect(),
            grant_faults: faults.flatten().cloned().collect(),
            findings: status.check_allowlist(&listing),
            of_profiles: status.check_profiles(&listing),
            fault: status.config_error,
        })
    })
}

fn show(common: &Common) -> Result<Exit> {
    let Survey { findings, fault, grants, grant_faults, .. } = survey(&common.flags)?;
    let row = |finding: &Finding| [finding.tool.clone(), names::word(&finding.state), finding.message.clone()];
    let rows = if findings.is_empty() { "The allowlist is empty.".into() } else { table(findings.iter().map(row)) };
    let outcome = json!({"entries": findings, "grants": grants, "grantFaults": grant_faults, "configError": fault});
    common.output.print(&outcome, &[vec![rows], grants, grant_faults].concat());
    Ok(Exit::Done)
}

fn check(common: &Common) -> Result<Exit> {
    let Survey { mut findings, of_profiles, grant_faults, fault, .. } = survey(&common.flags)?;
    let total = findings.len();
    findings.retain(|finding| finding.fix.is_some());
    let describe = |finding: &Finding| {
        let doubt =
            if finding.is_certain { "" } else { " If it is an Editor custom tool, check with that Editor open." };
        format!("{}: {}{doubt}\n  Fix: {}", finding.tool, finding.message, finding.fix.as_deref().unwrap_or_default())
    };
    let mut lines: Vec<String> = findings.iter().map(describe).collect();
    lines.push(format!("Entries: {total}. At fault: {}.", findings.len()));
    lines.extend(of_profiles.iter().map(|finding| format!("{}\n  Fix: {}", finding.message, finding.fix)));
    lines.extend(grant_faults.iter().cloned());
    let is_sound = findings.is_empty() && grant_faults.is_empty() && of_profiles.is_empty() && fault.is_none();
    common.output.print(
        &json!({"ok": is_sound, "total": total, "findings": findings, "profiles": of_profiles,
                "grantFaults": grant_faults, "configError": fault}),
        &lines,
    );
    Ok(if is_sound { Exit::Done } else { Exit::Failed })
}
