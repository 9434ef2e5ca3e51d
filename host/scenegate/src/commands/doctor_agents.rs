//! The part of `scenegate doctor` that looks at the agents' configs.

use std::path::Path;

use anyhow::Result;
use scenegate_home::environment::variable_of_switch;
use serde_json::Value;

use super::doctor::Report;
use crate::fields::{list, text};
use crate::setup::agents::{AGENTS, Agent, GRANT_ADVICE, HANDLE_FLAG, Target, has_flag};
use crate::setup::{deepseek, openclaw, trust};

const SUBJECT: &str = "agents";

pub fn check(report: &mut Report, project: Option<&Path>) -> Result<()> {
    for agent in &AGENTS {
        mcp_entry(report, agent, None)?;
        if let Some(folder) = project {
            if let Ok(Some(grants)) = agent.grants_by(folder) {
                report.fault(SUBJECT, grants, GRANT_ADVICE);
            }
            mcp_entry(report, agent, project)?;
        }
    }
    openclaw_extension(report)?;
    deepseek_plugin(report)?;
    report.pass_unless_faulty(SUBJECT, "None is set up. `scenegate setup --help` lists them.".into());
    Ok(())
}

fn mcp_entry(report: &mut Report, agent: &Agent, project: Option<&Path>) -> Result<()> {
    let fix = run_setup(&format!("{}{}", agent.name, if project.is_some() { "" } else { " --user" }));
    let file = agent.place(project)?.path();
    let Some(entry) = entry_that_starts(report, &file, agent.entry(project), &fix) else { return Ok(()) };
    let (file, step) = (file.display(), trust::step(agent));
    match project.map_or(Ok(Some(true)), |folder| trust::is_given(agent, folder)) {
        Ok(Some(true)) => report.pass(SUBJECT, format!("{file} has an entry.")),
        Ok(Some(false)) => report.note(SUBJECT, format!("{file} has an entry, which the agent ignores so far."), step),
        Ok(None) => {
            report.pass(SUBJECT, format!("{file} has an entry. Only the agent can show whether it is enabled."))
        }
        Err(error) => report.note(SUBJECT, format!("{file} has an entry, which the agent may ignore: {error:#}"), step),
    }
    if !has_flag(list(&entry, "args").iter().filter_map(Value::as_str), HANDLE_FLAG) {
        report.advise(SUBJECT, format!("{file} lacks {HANDLE_FLAG}, so the agent may give up on a build."), fix);
    }
    let is_stripped = |name: &String| {
        agent.target == Target::Codex
            && !list(&entry, "env_vars").iter().any(|passed| passed == name || text(passed, "name") == name)
            && entry.get("env").and_then(|env| env.get(name)).is_none()
    };
    if let Some(name) = variable_of_switch("ALLOW_DESTRUCTIVE").filter(is_stripped) {
        let fix = format!("Run `scenegate serve --allow-changes`, or add {name} to env_vars in {file}.");
        report.advise(SUBJECT, format!("{name} is set here, and Codex does not pass it on."), fix);
    }
    Ok(())
}

fn openclaw_extension(report: &mut Report) -> Result<()> {
    let file = openclaw::config()?.path();
    if entry_that_starts(report, &file, openclaw::entry(), &run_setup("openclaw")).is_some() {
        report.pass(SUBJECT, format!("{} has an entry.", file.display()));
    }
    if let (Ok(Some(_)), Ok(Some(original))) = (openclaw::entry(), openclaw::original_extension()) {
        let fix = format!("Remove {}.", original.display());
        report.fault(SUBJECT, "OpenClaw also has the original Unity extension.", fix);
    }
    Ok(())
}

fn deepseek_plugin(report: &mut Report) -> Result<()> {
    let (file, fix) = (deepseek::patch()?.path(), run_setup("deepseek"));
    let Some(launch) = entry_that_starts(report, &file, deepseek::entry(), &fix) else { return Ok(()) };
    if let Some(removal) = deepseek::original_plugin()? {
        report.fault(SUBJECT, "The DeepSeek Harness also has the original Unity plugin.", format!("Run `{removal}`."));
    } else if text(&launch, "command").is_empty() || !deepseek::is_current()? {
        report.fault(SUBJECT, "The DeepSeek Harness plugin differs from this program's version.", fix);
    } else {
        report.pass(SUBJECT, format!("{} has an entry.", file.display()));
    }
    Ok(())
}

fn run_setup(words: &str) -> String {
    format!("Run `scenegate setup {words}`.")
}

/// Reports an entry that cannot be read, or whose program or project is gone.
fn entry_that_starts(report: &mut Report, file: &Path, entry: Result<Option<Value>>, fix: &str) -> Option<Value> {
    let file = file.display();
    let entry =
        entry.inspect_err(|error| report.fault(SUBJECT, format!("{error:#}"), format!("Mend {file}."))).ok()??;
    let project = list(&entry, "args").iter().skip_while(|flag| *flag != "--project").nth(1).and_then(Value::as_str);
    let is_gone = |path: &&Path| path.is_absolute() && !path.exists();
    if let Some(gone) = [text(&entry, "command")].into_iter().chain(project).map(Path::new).find(is_gone) {
        report.fault(SUBJECT, format!("{file} names {}, which is gone.", gone.display()), fix);
        return None;
    }
    Some(entry)
}
