//! `scenegate sync`

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use scenegate_gate::{Code, Digest, Failure};
use scenegate_home::studio::{Accepted, STUDIO_FILE, StudioFile, StudioStore};
use scenegate_plugins::signature::Signed;
use scenegate_plugins::studio::{self, ProjectFile};
use serde_json::json;

use super::flags::{AuthorFlags, Output, parse_digest};
use super::installation::Installation;
use super::studio_drift::{drift, studio_project};
use super::sync_plugins::{self, Staged};
use crate::exit::Exit;
use crate::fields::merged;
use crate::terminal::{agrees, say, say_json, warn};

#[derive(Args)]
pub struct Sync {
    /// Accept the file if it has this digest, and in no other case
    #[arg(long, value_name = "DIGEST", value_parser = parse_digest)]
    sha256: Option<Digest>,
    /// Change nothing, and exit with 1 if this machine is not as the file says
    #[arg(long, conflicts_with_all = ["sha256", "allow_older"])]
    check: bool,
    /// Accept a file whose serial is lower than the accepted one's
    #[arg(long)]
    allow_older: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: AuthorFlags,
}

pub fn run(arguments: &Sync) -> Result<Exit> {
    let installation = Installation::locate(&arguments.flags.gateway())?;
    let project = &studio_project(&installation)?;
    if arguments.check {
        check(&installation, project, arguments.output)
    } else {
        sync(&installation, project, arguments)
    }
}

fn check(installation: &Installation, project: &Path, output: Output) -> Result<Exit> {
    let (file, accepted) = (ProjectFile::read(project)?, StudioStore::new(installation.home()).of(project)?);
    let drift = studio::drift(file.as_ref(), accepted.as_ref(), installation.search());
    let mut lines = drift.clone();
    let mut differences = Vec::new();
    match (&file, drift.is_empty()) {
        (None, true) => lines.push("The project has no studio file, and none was accepted for it.".into()),
        (Some(_), true) => lines.push("This machine is as the studio file says.".into()),
        (Some(file), false) => match file.parse() {
            Ok(parsed) => differences = studio::differences(&earlier_file(accepted.as_ref()), &parsed)?,
            Err(fault) => lines.push(fault.message.clone()),
        },
        (None, false) => {}
    }
    lines.extend(differences.iter().map(|line| format!("  {line}")));
    output.print(&json!({"ok": drift.is_empty(), "drift": drift, "differences": differences}), &lines);
    Ok(if drift.is_empty() { Exit::Done } else { Exit::Failed })
}

fn sync(installation: &Installation, project: &Path, arguments: &Sync) -> Result<Exit> {
    let store = StudioStore::new(installation.home());
    let earlier = store.of(project)?;
    let file = ProjectFile::read(project)?.with_context(|| match earlier {
        Some(_) => format!("The project has no {STUDIO_FILE}. The accepted one holds until `scenegate studio forget`."),
        None => format!("The project has no {STUDIO_FILE}. `scenegate studio write` makes one."),
    })?;
    let (digest, signed) = (file.digest(), file.signed(&installation.rules));
    signed.refuse_mismatch(file.path.display())?;
    if let Some(expected) = arguments.sha256.filter(|expected| !file.has_digest(*expected)) {
        bail!(refused(format!("{} has the digest {digest}, not {expected}.", file.path.display())));
    }

    let (parsed, before) = (file.parse()?, earlier_file(earlier.as_ref()));
    let (contents, differences) = (studio::describe(&parsed)?, studio::differences(&before, &parsed)?);
    let publisher = signed.publisher().map(|publisher| &publisher.name);
    let shown = json!({"file": file.path.to_string_lossy(), "sha256": digest, "serial": parsed.serial,
                       "publisher": publisher, "contents": contents, "differences": differences});
    let is_same = earlier.as_ref().is_some_and(|earlier| earlier.text == file.text);
    if is_same && drift(installation, project).is_some_and(|drift| drift.is_empty()) {
        let line = format!("Already up to date: serial {}.", parsed.serial);
        arguments.output.print(&merged(shown, json!({"action": "unchanged"})), &[line]);
        return Ok(Exit::Done);
    }
    if !arguments.output.json {
        let changes = earlier.as_ref().map(|_| (before.serial, differences.as_slice()));
        say(&preview(&file, parsed.serial, &signed, &contents, changes));
    }

    // Mending the plugins of the very file that is in force grants nothing new.
    let in_force =
        earlier.as_ref().filter(|earlier| is_same && earlier.is_vouched_for(&installation.rules.config.publishers));
    let consent = match (parsed.serial < before.serial && !arguments.allow_older, in_force) {
        (true, _) => Err(refused(format!(
            "Its serial, {}, is lower than the accepted {}. If going back is meant, add --allow-older.",
            parsed.serial, before.serial
        ))),
        (false, Some(_)) => Ok("earlier"),
        (false, None) => consent(&signed, digest, arguments),
    };
    let accepted_by = consent.inspect_err(|_| {
        if arguments.output.json {
            say_json(&merged(shown.clone(), json!({"action": "refused"})));
        }
    })?;

    // Nothing is downloaded before this: a file that nobody vouches for must not get to name a server.
    let staged =
        sync_plugins::stage(installation, project, &parsed, earlier.as_ref()).context("Nothing was installed")?;
    let voucher = signed.publisher().filter(|publisher| publisher.studio).map(|publisher| publisher.key.clone());
    let accepted = Accepted {
        project: project.into(),
        text: file.text.clone(),
        vouched_by: voucher.or_else(|| in_force?.vouched_by.clone()),
        plugins: staged.iter().map(|staged| staged.plugin.clone()).collect(),
        earlier_asks: earlier.as_ref().map(Accepted::first_asks).unwrap_or_default(),
    };
    commit(&store, earlier.as_ref(), &accepted, &staged).context("Nothing was installed")?;
    let plugins = Vec::from_iter(staged.iter().map(Staged::to_json));
    let record = json!({"project": project.to_string_lossy(), "sha256": digest, "serial": parsed.serial,
                        "acceptedBy": accepted_by, "publisher": publisher, "plugins": plugins});
    installation.record("studio.sync", &record);

    let warnings = sync_plugins::idle_entries(&parsed, &staged);
    let mut lines = sync_plugins::lines(&staged, earlier.as_ref());
    lines.push(format!("\nAccepted serial {}, for {} alone.", parsed.serial, project.display()));
    let outcome = json!({"action": "accepted", "acceptedBy": accepted_by, "plugins": plugins, "warnings": warnings});
    arguments.output.print(&merged(shown, outcome), &lines);
    warnings.iter().for_each(warn);
    Ok(Exit::Done)
}

/// Says what vouches for the file.
fn consent(signed: &Signed, digest: Digest, arguments: &Sync) -> Result<&'static str, Failure> {
    let why = match signed {
        Signed::By(publisher) if publisher.studio => return Ok("publisher"),
        _ if arguments.sha256.is_some() => return Ok("sha256"),
        Signed::By(publisher) | Signed::Mismatch(publisher) => format!("{} was added without --studio", publisher.name),
        Signed::Missing(why) => why.clone(),
    };
    // Whoever is asked must have seen what the file sets up.
    let was_shown = !arguments.output.json && io::stdout().is_terminal();
    let question = format!("\nNo studio publisher vouches for the file: {why}.\nAccept it?");
    match was_shown.then(|| agrees(&question).unwrap_or(Some(false))).flatten() {
        Some(true) => Ok("terminal"),
        Some(false) => Err(refused("You did not accept the file.".into())),
        None => Err(refused(format!(
            "No studio publisher vouches for the file: {why}. Add its signer with `scenegate publisher add NAME KEY \
             --studio`. Or read it, and run `scenegate sync` at a terminal or with --sha256 {digest}."
        ))),
    }
}

fn commit(store: &StudioStore, earlier: Option<&Accepted>, accepted: &Accepted, staged: &[Staged]) -> Result<()> {
    let held = store.lock()?;
    // The serial was compared with that one.
    let now = store.of(&accepted.project)?;
    ensure!(
        now.as_ref() == earlier || now.as_ref() == Some(accepted),
        "Another `scenegate sync` has accepted a file meanwhile. Run this one again."
    );
    for Staged { plugin, fetched, .. } in staged {
        let file = store.plugin_file(&accepted.project, plugin.sha256);
        scenegate_plugins::put(&file, &fetched.bytes, fetched.signature.as_ref())?;
    }
    Ok(store.replace(&held, &accepted.project, Some(accepted))?)
}

fn preview(
    file: &ProjectFile,
    serial: u64,
    signed: &Signed,
    contents: &[String],
    changes: Option<(u64, &[String])>,
) -> String {
    let indented = |lines: &[String]| match lines {
        [] => "\n  nothing".into(),
        lines => String::from_iter(lines.iter().map(|line| format!("\n  {line}"))),
    };
    let changes =
        changes.map(|(earlier, lines)| format!("\n\nBeside serial {earlier}, it changes:{}", indented(lines)));
    format!(
        "{}\n  serial:   {serial}\n  sha256:   {}\n  signed:   {signed}\n\nIn this project, it sets up:{}{}",
        file.path.display(),
        file.digest(),
        indented(contents),
        changes.unwrap_or_default()
    )
}

/// Beside one that can no longer be read, everything is new.
fn earlier_file(accepted: Option<&Accepted>) -> StudioFile {
    accepted.and_then(|accepted| StudioFile::parse(&accepted.text).ok()).unwrap_or_default()
}

fn refused(why: String) -> Failure {
    Failure::new(Code::Refused, format!("{why} Nothing was changed."))
}
