//! `scenegate doctor`

use std::path::Path;

use anyhow::Result;
use clap::Args;
use scenegate_bridge::{Authentication, SessionState};
use scenegate_gate::names;
use scenegate_gateway::Status;
use scenegate_home::{BRIDGE_TOKEN_FILE, Launch, read_token, token_folder};
use scenegate_plugins::{Listing, PluginState};
use scenegate_project::Project;
use serde::Serialize;

use super::doctor_editor::{self, EditorFlags};
use super::flags::{GatewayFlags, Output};
use super::gateway_access::{block_on_one_thread, with_access};
use super::installation::Installation;
use super::plugin_command::{is_built_in, shadowing};
use super::{bundled_reads, doctor_remote};
use crate::access::Access;
use crate::client::Client;
use crate::exit::Exit;
use crate::listener::{DEFAULT_PORT, listen};
use crate::remote;
use crate::setup::addon::{Addon, State};

#[derive(Args)]
pub struct Doctor {
    /// The port to check while no gateway is running
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    #[command(flatten)]
    trial: EditorFlags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: GatewayFlags,
}

#[derive(Default, Serialize)]
pub struct Report {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    subject: &'static str,
    ok: bool,
    /// A step that is still open, and is no fault. It leaves the exit code alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    note: bool,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

pub fn run(arguments: &Doctor) -> Result<Exit> {
    if arguments.trial.editor {
        return doctor_editor::run(&arguments.trial, &arguments.flags, arguments.output);
    }
    let mut report = Report::default();
    let project = arguments.flags.project_folder()?;
    match remote::variable_in_use() {
        Some(_) => doctor_remote::check(&mut report, &arguments.flags, project.as_deref())?,
        None => check_beside_home(&mut report, arguments, project.as_deref())?,
    }
    arguments.output.print(&report, &Vec::from_iter(report.checks.iter().map(Check::line)));
    Ok(if report.checks.iter().all(|check| check.ok || check.note) { Exit::Done } else { Exit::Failed })
}

fn check_beside_home(report: &mut Report, arguments: &Doctor, project: Option<&Path>) -> Result<()> {
    let mend_config = "Mend that. Until then, no gateway starts or takes up an edit.";
    let launch =
        arguments.flags.launch().inspect_err(|error| report.fault("config", format!("{error:#}"), mend_config));
    let mut is_silent = false;
    if let Ok(launch) = &launch {
        let config_fault = launch.check().err();
        if config_fault.is_none() || launch.home.is_occupied() {
            is_silent = !block_on_one_thread(report.gateway(launch, arguments.port))??;
        }
        if let Some(fault) = config_fault.filter(|_| !report.mentions("config")) {
            report.fault("config", fault.to_string(), mend_config);
        }
    }
    if let Some(project) = project {
        report.addon(project)?;
    }
    super::doctor_agents::check(report, project)?;
    let survey = async |access: Access| Ok((access.status().await?, access.tools(project).await?));
    // If this fails, the config or the gateway has been reported above.
    if let Some(Ok((status, listing))) = (!is_silent).then(|| with_access(&arguments.flags, survey)) {
        report.plugins(&listing);
        report.allowlist(&status, &listing);
        report.profiles(&status, &listing);
    }
    for found in Installation::as_named(&arguments.flags).iter().flat_map(|installation| installation.search().in_use())
    {
        if is_built_in(&found.name) {
            report.pass("plugins", shadowing(&found));
        }
    }
    Ok(())
}

impl Check {
    fn line(&self) -> String {
        let fix = self.fix.as_ref().map(|fix| format!("\n       Fix: {fix}")).unwrap_or_default();
        let state = match (self.note, self.ok) {
            (true, _) => "note",
            (_, true) => "ok",
            (_, false) => "FAULT",
        };
        format!("{state:<7}{}: {}{fix}", self.subject, self.message)
    }
}

impl Report {
    pub fn pass(&mut self, subject: &'static str, message: impl Into<String>) {
        self.checks.push(Check { subject, ok: true, note: false, message: message.into(), fix: None });
    }

    pub fn fault(&mut self, subject: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.checks.push(Check { subject, ok: false, note: false, message: message.into(), fix: Some(fix.into()) });
    }

    pub fn pass_unless_faulty(&mut self, subject: &'static str, message: String) {
        if !self.mentions(subject) {
            self.pass(subject, message);
        }
    }

    /// A step without which `subject` does not work yet.
    pub fn note(&mut self, subject: &'static str, message: String, step: impl Into<String>) {
        self.checks.push(Check { subject, ok: false, note: true, message, fix: Some(step.into()) });
    }

    /// A step that would make `subject` work better.
    pub fn advise(&mut self, subject: &'static str, message: String, step: impl Into<String>) {
        self.checks.push(Check { subject, ok: true, note: true, message, fix: Some(step.into()) });
    }

    fn mentions(&self, subject: &str) -> bool {
        self.checks.iter().any(|check| check.subject == subject)
    }

    /// False if there is one, and it does not answer.
    async fn gateway(&mut self, launch: &Launch, port: u16) -> Result<bool> {
        let Some(client) = Client::find(&launch.home).transpose() else {
            let message = "None is running yet, so no Editor can connect.".into();
            let fix = Some("Run `scenegate serve`, or start an agent that runs `scenegate mcp`.".into());
            // Scripts read `ok` to learn whether one runs.
            self.checks.push(Check { subject: "gateway", ok: false, note: true, message, fix });
            match listen(port, "--port").await {
                Ok(_) => self.pass("port", format!("{port} is free.")),
                Err(error) => self.fault("port", format!("{error:#}"), "Free it, or run `scenegate serve --port 0`."),
            }
            return Ok(true);
        };
        if let Ok(client) = &client
            && let Err(silence) = client.probe().await
        {
            let process = client.process();
            self.fault("gateway", silence.to_string(), format!("Resume or end {process}. Plugins were not checked."));
            return Ok(false);
        }
        let reached = async {
            let client = client?;
            anyhow::Ok((client.status().await?, client))
        };
        match reached.await {
            Ok((status, client)) => self.running_gateway(&status, &client, launch).await?,
            Err(error) => self.fault("token", format!("{error:#}"), "Restart the gateway, which rereads caller.token."),
        }
        Ok(true)
    }

    async fn running_gateway(&mut self, status: &Status, client: &Client, launch: &Launch) -> Result<()> {
        let pid = client.address.as_ref().map(|address| address.pid).unwrap_or_default();
        self.pass("gateway", format!("Process {pid} runs it. {}", Self::changes(status)));
        self.pass("port", format!("It answers at {}.", client.url));
        #[cfg(unix)]
        self.socket(status, launch);
        self.status(status);
        let file = token_folder()?.join(BRIDGE_TOKEN_FILE);
        let is_accepted = async { Some(client.accepts_bridge_token(&read_token(&file).ok()?).await) };
        if is_accepted.await != Some(true) && status.bridge.auth == Authentication::Token {
            let message = format!("{} is missing, or another process has overwritten it.", file.display());
            self.fault(
                "token",
                message,
                "Stop OpenClaw's own Unity extension or the other gateway, then restart this one.",
            );
        }
        self.pass_unless_faulty("token", "The gateway accepts both token files.".into());
        self.editors(status, launch.project.as_deref());
        Ok(())
    }

    #[cfg(unix)]
    fn socket(&mut self, status: &Status, launch: &Launch) {
        let is_the_gateways = status.config.as_deref().map(Path::new) == Some(launch.config_file());
        let Some(socket) = launch.check().ok().and_then(|config| config.socket).filter(|_| is_the_gateways) else {
            return;
        };
        match crate::socket::is_listening(&socket) {
            Ok(true) => self.pass("socket", format!("It answers at unix:{}.", socket.display())),
            _ => self.fault(
                "socket",
                format!("Nothing answers at {}.", socket.display()),
                "Restart the gateway with `scenegate serve`: the socket is opened at the start.",
            ),
        }
    }

    pub fn changes(status: &Status) -> String {
        format!("Project-changing tools are {}.", names::word(&status.bridge.destructive_operations))
    }

    /// What the gateway says is amiss.
    pub fn status(&mut self, status: &Status) {
        if status.version != env!("CARGO_PKG_VERSION") {
            self.fault("gateway", format!("It is version {}, unlike this program.", status.version), "Restart it.");
        }
        if let Some(error) = &status.config_error {
            self.fault("config", error, format!("Mend {}.", status.config.as_deref().unwrap_or_default()));
        }
        if let Some(error) = &status.audit_error {
            self.fault("audit", error, "Mend that. Until then, every change is refused.");
        }
        if let Some(notice) = &status.rules_notice {
            self.pass("rules", notice);
        }
        if status.bridge.auth != Authentication::Token {
            self.fault("token", "The bridge is unauthenticated.", "Restart without ALLOW_LEGACY_UNAUTHENTICATED.");
        }
    }

    pub fn editors(&mut self, status: &Status, project: Option<&Path>) {
        for session in status.bridge.sessions.iter().filter(|session| session.may_have_open(project)) {
            let message = format!("{}: {}", names::quote(&session.project), session.detail);
            match session.state {
                SessionState::Blocked | SessionState::Gone | SessionState::Silent => {
                    self.fault("editor", message, "Look at Unity, and close any dialog.");
                }
                _ => self.pass("editor", message),
            }
        }
        if let Some(folder) = project {
            match status.bridge.namesake(folder, || Project::open(folder, &[]).ok()?.product_name()) {
                Some(namesake) if namesake.is_a_copy() => self.pass("editor", namesake.message()),
                Some(namesake) => self.fault("editor", namesake.message(), namesake.advice(folder)),
                None => {}
            }
        }
        self.pass_unless_faulty("editor", "None is connected, so reads use the saved files.".into());
    }

    pub fn addon(&mut self, project: &Path) -> Result<()> {
        const FIX: &str = "Run `scenegate setup unity`.";
        let addon = Addon::in_project(project)?;
        match (addon.state(), addon.stock().map(|stock| !stock.places().is_empty())) {
            (_, Err(error)) => self.fault("add-on", format!("{error:#}"), "Mend that file."),
            (State::Current, Ok(false)) => self.pass("add-on", "It is installed and up to date."),
            (State::Absent, Ok(true)) => {
                self.pass("add-on", "The stock one is installed. Its Gateway URL must be ours.")
            }
            (_, Ok(true)) => self.fault("add-on", "Ours and the stock one are both installed, and clash.", FIX),
            (State::Absent, Ok(false)) if addon.is_dependency() => {
                self.pass("add-on", "Unity's Package Manager installs it, so its version is not checked.")
            }
            (State::Absent, Ok(false)) => self.fault("add-on", "It is not installed in this project.", FIX),
            (State::Different, Ok(false)) => self.fault("add-on", "It differs from this program's version.", FIX),
        }
        Ok(())
    }

    pub fn plugins(&mut self, listing: &Listing) {
        for plugin in listing.plugins.iter().filter(|plugin| plugin.is(PluginState::Refused)) {
            self.fault("plugins", plugin.error(), format!("Rebuild or delete {}.", plugin.origin()));
        }
        let loaded =
            listing.plugins.iter().filter(|plugin| plugin.is(PluginState::Loaded)).map(|plugin| plugin.name.as_str());
        self.pass_unless_faulty("plugins", format!("Loaded: {}.", loaded.collect::<Vec<_>>().join(", ")));
    }

    pub fn profiles(&mut self, status: &Status, listing: &Listing) {
        for finding in status.check_profiles(listing) {
            self.fault("profiles", finding.message, finding.fix);
        }
        if status.default_profile.is_some() || !status.profiles.is_empty() {
            let default = status.default_profile.as_deref().unwrap_or("none");
            self.pass_unless_faulty(
                "profiles",
                format!("Defined: {}. The default is {default}.", status.profiles.len()),
            );
        }
    }

    pub fn allowlist(&mut self, status: &Status, listing: &Listing) {
        let findings = status.check_allowlist(listing);
        for finding in findings.iter().filter(|finding| finding.is_certain) {
            if let Some(fix) = &finding.fix {
                self.fault("allowlist", format!("{}: {}", names::quote(&finding.tool), finding.message), fix);
            }
        }
        self.pass_unless_faulty("allowlist", format!("Entries: {}.", findings.len()));
        if let waiting @ [_, ..] = bundled_reads::awaiting(listing).as_slice() {
            let message =
                format!("These reads of the bundled plugin are refused until you allow them: {}.", waiting.join(", "));
            let fix = Some(format!("Run `scenegate allow add {}`.", bundled_reads::PLUGIN));
            self.checks.push(Check { subject: "bundled", ok: true, note: true, message, fix });
        }
    }
}
