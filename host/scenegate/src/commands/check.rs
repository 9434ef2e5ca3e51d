//! `scenegate check`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use scenegate_gate::{Code, Failure, catalogue, names};
use scenegate_plugins::Kind;

use super::flags::GatewayFlags;
use super::gateway_access::with_own_gateway;
use super::installation::Installation;
use crate::check::{Baseline, Format, Report, Revision, Runner, Severity, Tool, match_known};
use crate::exit::Exit;
use crate::fields::failed;
use crate::process::stop_signal;
use crate::terminal::{complain, say_json};

#[derive(Args)]
pub struct Check {
    /// A read-only tool whose result lists findings. TOOL=JSON gives it parameters
    #[arg(value_name = "TOOL", value_parser = Tool::parse, default_values = ["project.missingReferences", "project.checkMetas"])]
    tools: Vec<Tool>,
    /// Pass over the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the present findings to that file
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Pass over the findings that this git revision has too
    #[arg(long, value_name = "REV", value_parser = NonEmptyStringValueParser::new())]
    since: Option<String>,
    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "note")]
    fail_on: Severity,
    /// What to print on standard output
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    flags: GatewayFlags,
}

pub fn run(check: &Check) -> Result<Exit> {
    let format = if check.json { Format::Json } else { check.format };
    match report(check) {
        Ok(report) => {
            report.print(format);
            Ok(if report.fails() { Exit::Failed } else { Exit::Done })
        }
        Err(error) => {
            if format == Format::Json {
                let code = error.downcast_ref::<Failure>().map_or(Code::InvalidArguments, |failure| failure.code);
                say_json(&failed(Failure::new(code, format!("{error:#}"))));
            }
            Err(error)
        }
    }
}

fn report(check: &Check) -> Result<Report> {
    let installation = Installation::as_named(&check.flags)?;
    let folder = installation.project().context("Run this inside a Unity project, or name one with --project.")?;
    let mut tools = Vec::new();
    for tool in &check.tools {
        if !tools.contains(tool) {
            tools.push(tool.clone());
        }
    }
    tools.iter().try_for_each(|tool| ensure_trusted(&installation, &tool.name))?;

    let baseline = match &check.baseline {
        Some(file) if check.update_baseline => Baseline::read_for_update(file)?,
        Some(file) => Baseline::read(file)?,
        None => Baseline::default(),
    };
    let revision = check.since.as_deref().map(|name| Revision::open(folder, name)).transpose()?;
    let third_party = tools.iter().map(|tool| tool.name.clone()).filter(|name| catalogue::find(name).is_none());
    let settings = installation.launch.clone().for_check(third_party).settings()?;
    with_own_gateway(settings, async |gateway| {
        let stop = stop_signal()?;
        let runner = Runner { gateway, folder, tools: &tools };
        tokio::select! {
            report = compare(check, &runner, baseline, revision) => report,
            // Dropping the work removes the copy of the revision.
            () = stop => bail!(Failure::new(Code::Timeout, "Interrupted. The check was not finished.")),
        }
    })
}

/// The gateway would take an untrusted plugin's name for one of an Editor's custom tools.
fn ensure_trusted(installation: &Installation, tool: &str) -> Result<()> {
    let Some(plugin) = names::family(tool).filter(|_| catalogue::find(tool).is_none()) else { return Ok(()) };
    let search = installation.search();
    let mut named = search.named(&plugin);
    named.retain(|found| found.kind != Kind::Executable);
    match named.first() {
        Some(found) if !named.iter().any(|found| search.holds_its_name(found)) => {
            bail!(Failure::new(
                Code::Refused,
                format!("{tool} was refused. {}: {}", found.origin(), found.how_to_trust())
            ))
        }
        _ => Ok(()),
    }
}

async fn compare(check: &Check, runner: &Runner<'_>, baseline: Baseline, revision: Option<Revision>) -> Result<Report> {
    let mut view = scenegate_project::Check::default();
    view.former_assets.extend(baseline.resolved.iter().map(|&guid| (guid, None)));
    if let Some(revision) = &revision {
        view.former_assets.extend(revision.guids()?.into_iter().map(|(guid, path)| (guid, Some(path))));
    }
    let (mut findings, mut warnings) = runner.run(&view).await?;
    let has_past = check.baseline.is_some() || revision.is_some();
    let needs_assets = check.update_baseline || (has_past && !findings.is_empty());
    let assets = if needs_assets { runner.identify(&view, &mut findings)? } else { Vec::new() };

    let was_run = |tool: &str| runner.tools.iter().any(|own| names::fold(&own.name) == names::fold(tool));
    let baseline = match check.baseline.as_deref().filter(|_| check.update_baseline) {
        Some(file) => save(baseline.updated(was_run, &findings, &assets), file)?,
        None => baseline,
    };
    let listed = Vec::from_iter(baseline.findings.into_iter().filter(|finding| was_run(&finding.tool)));
    let mut is_known = match_known(&findings, &listed);
    let mended = listed.len() - is_known.iter().filter(|&&is_known| is_known).count();

    // Most runs end here, and never copy the revision.
    if let Some(revision) = revision.filter(|_| is_known.contains(&false)) {
        let earlier = revision.findings(runner, view, &mut warnings).await?;
        is_known.iter_mut().zip(match_known(&findings, &earlier)).for_each(|(is_known, is_old)| *is_known |= is_old);
    }
    let (known, new): (Vec<_>, Vec<_>) = findings.into_iter().zip(is_known).partition(|&(_, is_known)| is_known);
    // Being known hides the finding, and must not hide that the file may have been broken since.
    let unchecked: BTreeSet<_> = known.iter().filter_map(|(one, _)| one.description.unchecked_path()).collect();
    if let Some(first) = unchecked.first() {
        let count = unchecked.len();
        warnings.push(format!("Files that could not be checked, now as before: {count}. The first is {first}."));
    }
    Ok(Report {
        tools: runner.tools.iter().map(|tool| tool.name.clone()).collect(),
        known: known.len(),
        findings: new.into_iter().map(|(finding, _)| finding).collect(),
        mended,
        warnings,
        fail_on: check.fail_on,
        prefix: path_in_repository(runner.folder),
    })
}

fn save(baseline: Baseline, file: &Path) -> Result<Baseline> {
    baseline.write(file)?;
    complain(&format!("Wrote {}.", file.display()));
    Ok(baseline)
}

/// Empty, or ending in a slash.
fn path_in_repository(project: &Path) -> String {
    let root = project.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project);
    let steps = project.strip_prefix(root).into_iter().flatten();
    steps.map(|step| format!("{}/", step.to_string_lossy())).collect()
}
