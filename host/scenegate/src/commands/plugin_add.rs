//! `scenegate plugin add`

use anyhow::{Result, bail, ensure};
use clap::Args;
use scenegate_gate::{Build, Code, Digest, Failure, Lapse, Risk, names};
use scenegate_plugins::source::Source;
use scenegate_plugins::{Found, Kind, Scope, ToolEntry, install};
use serde_json::json;

use super::candidate::Candidate;
use super::flags::{GatewayFlags, Output, parse_digest};
use super::installation::Installation;
use crate::exit::Exit;
use crate::fields::merged;
use crate::terminal::warn;

const URL_ADVICE: &str =
    "A URL needs a known publisher's signature beside it, or the digest that its publisher gives: add --sha256 DIGEST";

#[derive(Args)]
pub struct Add {
    /// A .wasm file, an https:// URL, or an OCI reference such as ghcr.io/team/tool:1.0.0
    source: String,
    /// The digest that the component must have; a URL needs it, or a known publisher's signature
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    /// Replace a signed plugin even with an older version, or with one that its publisher has not signed
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(arguments: &Add) -> Result<Exit> {
    let source = Source::parse(&arguments.source)?;
    let installation = Installation::locate(&arguments.flags)?;
    let needs_signature = arguments.sha256.is_none() && matches!(source, Source::Https(_));
    ensure!(
        !needs_signature || !installation.rules.config.publishers.is_empty(),
        "{URL_ADVICE}. Nothing was downloaded."
    );
    let fetched = installation.fetch(&source, arguments.sha256)?;
    fetched.signed.admit(&source, &installation.rules)?;
    ensure!(!needs_signature || fetched.signed.publisher().is_some(), "{URL_ADVICE}. It is signed {}.", fetched.signed);

    let candidate = Candidate::examine(&installation, &source, fetched)?;
    let Candidate { fetched, digest, report, concerns, .. } = &candidate;
    let (name, digest) = (report.plugin.name.as_str(), *digest);
    let is_forced = concerns.iter().any(|concern| concern.needs_force);
    if is_forced && !arguments.force {
        arguments.output.print(&merged(candidate.to_json(), json!({"action": "refused"})), &candidate.lines());
        let reasons = String::from_iter(concerns.iter().map(|concern| format!("{}\n", concern.message)));
        bail!(Failure::new(Code::Refused, format!("{reasons}Nothing was installed. If this is meant, add --force.")));
    }

    let file = install(&installation.home().plugins(), name, &fetched.bytes, fetched.signature.as_ref())?;
    let publisher = fetched.signed.publisher().map(|publisher| &publisher.name);
    let edit = json!({"plugin": name, "sha256": digest, "source": source.to_string(), "replaces": candidate.replaces(),
                      "publisher": publisher, "forced": is_forced});
    installation.record("plugin.add", &edit);
    let unrecorded = source.record(&file, digest, candidate.first_asks.clone()).err();
    let mut notes = Vec::from_iter(unrecorded.map(|error| format!("{error:#}.")));
    notes.extend(fetched.signature.as_ref().filter(|_| publisher.is_none()).map(|signature| {
        format!("It is signed by an unknown key, {}. `scenegate publisher add` makes a key known.", signature.key())
    }));
    notes.extend(precedence_notes(&installation, name));
    notes.extend(allowlist_notes(&installation, &candidate));

    let (action, verb) = match candidate.replaces() {
        None => ("installed", "Installed"),
        Some(old) if old == digest => ("unchanged", "Already up to date:"),
        Some(_) => ("updated", "Updated"),
    };
    let outcome = json!({"action": action, "file": file.to_string_lossy(), "notes": notes});
    let lines = [candidate.lines(), vec![format!("\n{verb} {}.", file.display())], notes].concat();
    arguments.output.print(&merged(candidate.to_json(), outcome), &lines);
    concerns.iter().for_each(|concern| warn(&concern.message));
    Ok(Exit::Done)
}

fn precedence_notes(installation: &Installation, name: &str) -> Vec<String> {
    let mut others = installation.search().named(name);
    others.retain(|other| installation.search().holds_its_name(other));
    let note = |other: &Found| match (other.kind, other.scope) {
        (Kind::Wasm, Scope::User) => None,
        (Kind::Wasm, Scope::Named | Scope::Project | Scope::Studio) => {
            Some(format!("Here, {} is used in its place.", other.origin()))
        }
        _ => Some(format!("It shadows another plugin of that name: {}.", other.origin())),
    };
    others.iter().filter_map(note).collect()
}

fn allowlist_notes(installation: &Installation, candidate: &Candidate) -> Vec<String> {
    let (name, digest) = (candidate.report.plugin.name.as_str(), candidate.digest);
    let (rules, asks) = (&installation.rules, &candidate.report.asks());
    let build = Build { digest, earlier_builds: &[], signer: candidate.report.plugin.signer.as_ref(), asks };
    let mut notes = Vec::new();
    for entry in rules.policy.allowlist.entries().filter(|entry| names::family(&entry.tool).as_deref() == Some(name)) {
        let is_exempt = candidate.report.tool(&entry.tool).is_some_and(|tool| tool.risk == Risk::ReadOnly);
        let (tool, is_update) = (&entry.tool, candidate.replaces() != Some(digest));
        notes.extend(match (entry.lapse(Some(build)), &entry.publisher) {
            (Some(Lapse::OtherBytes), _) if !is_exempt => {
                Some(format!("{tool} is no longer exempt: its entry is pinned to other bytes."))
            }
            (Some(lapse), _) if !is_exempt => Some(format!("{tool} is no longer exempt: {lapse}.")),
            (None, Some(publisher)) if is_exempt && is_update => {
                Some(format!("{tool} stays allowed: {publisher} has signed this build, and it asks for no more."))
            }
            (None, None) if is_exempt && is_update && entry.sha256.is_none() => {
                Some(format!("{tool} is allowed without a pin, so these bytes inherit that."))
            }
            _ => None,
        });
    }
    let could_be_allowed = |tool: &ToolEntry| tool.awaits_allowing() && names::never_exempt(&tool.name).is_none();
    if candidate.report.tools.iter().any(could_be_allowed) {
        let flag = if build.signer.is_some() { " --publisher" } else { "" };
        notes.push(format!("To let its read-only tools run without confirmation: scenegate allow add {name}{flag}"));
    }
    notes
}
