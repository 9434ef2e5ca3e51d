//! `scenegate doctor`

use std::path::Path;

use anyhow::Result;
use scenegate_gate::names;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Exit;
use crate::access::Access;
use crate::cli::Doctor;
use crate::client::Client;
use crate::fields::{list, text};
use crate::host::listen;
use crate::install::addon::{Addon, State};
use crate::install::agents::{AGENTS, GRANT_ADVICE};
use crate::install::openclaw;
use crate::plugins::allowlist;
use crate::settings::Settings;
use crate::settings::home::{BRIDGE_TOKEN_FILE, read_token, token_folder};
use crate::terminal::{say, say_json};

#[derive(Default, Serialize)]
struct Report {
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Check {
    subject: &'static str,
    ok: bool,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

pub fn run(arguments: &Doctor) -> Result<Exit> {
    let mut report = Report::default();
    let project = arguments.setup.project_folder()?;
    match Settings::resolve(&arguments.setup) {
        Ok(settings) => super::block_on_one_thread(report.gateway(&settings, arguments.port))??,
        Err(error) => report.fault(
            "config",
            format!("{error:#}"),
            "Mend that. Until then, no gateway starts or takes up an edit.",
        ),
    }
    if let Some(project) = &project {
        report.addon(project)?;
    }
    report.agents(project.as_deref())?;
    let survey = async |access: Access| Ok((access.status().await?, access.tools(project.as_deref()).await?));
    // If this fails, the config or the caller token has been reported above.
    if let Ok((status, listing)) = super::with_access(&arguments.setup, survey) {
        report.plugins(&listing);
        report.allowlist(&status, &listing);
    }

    if arguments.output.json {
        say_json(&json!(report));
    } else {
        report.checks.iter().for_each(|check| say(&check.line()));
    }
    Ok(if report.checks.iter().all(|check| check.ok) { Exit::Done } else { Exit::Failed })
}

impl Check {
    fn line(&self) -> String {
        let fix = self.fix.as_ref().map(|fix| format!("\n       Fix: {fix}")).unwrap_or_default();
        format!("{:<7}{}: {}{fix}", if self.ok { "ok" } else { "FAULT" }, self.subject, self.message)
    }
}

impl Report {
    fn pass(&mut self, subject: &'static str, message: impl Into<String>) {
        self.checks.push(Check { subject, ok: true, message: message.into(), fix: None });
    }

    fn fault(&mut self, subject: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.checks.push(Check { subject, ok: false, message: message.into(), fix: Some(fix.into()) });
    }

    fn pass_unless_faulty(&mut self, subject: &'static str, message: String) {
        if !self.checks.iter().any(|check| check.subject == subject) {
            self.pass(subject, message);
        }
    }

    async fn gateway(&mut self, settings: &Settings, port: u16) -> Result<()> {
        let Some(client) = Client::find(&settings.home).transpose() else {
            let fix = "Run `scenegate serve`, or start an agent that runs `scenegate mcp`.";
            self.fault("gateway", "None is running, so no Editor can connect.", fix);
            match listen(port, "--port").await {
                Ok(_) => self.pass("port", format!("{port} is free.")),
                Err(error) => self.fault("port", format!("{error:#}"), "Free it, or run `scenegate serve --port 0`."),
            }
            return Ok(());
        };
        let reached = async {
            let client = client?;
            anyhow::Ok((client.get("/v1/status").await?, client))
        };
        match reached.await {
            Ok((status, client)) => self.running_gateway(&status, &client, settings).await?,
            Err(error) => self.fault("token", format!("{error:#}"), "Restart the gateway, which rereads caller.token."),
        }
        Ok(())
    }

    async fn running_gateway(&mut self, status: &Value, client: &Client, settings: &Settings) -> Result<()> {
        let (address, changes) = (&client.address, text(status, "destructiveOperations"));
        self.pass("gateway", format!("Process {} runs it. Project-changing tools are {changes}.", address.pid));
        self.pass("port", format!("It answers at {}.", address.url));
        if text(status, "version") != env!("CARGO_PKG_VERSION") {
            self.fault(
                "gateway",
                format!("It is version {}, unlike this program.", text(status, "version")),
                "Restart it.",
            );
        }
        if let Some(error) = status.get("configError").and_then(Value::as_str) {
            self.fault("config", error, format!("Mend {}.", text(status, "config")));
        }
        if let Some(error) = status.get("auditError").and_then(Value::as_str) {
            self.fault("audit", error, "Mend that. Until then, every change is refused.");
        }
        if text(status, "auth") != "token" {
            self.fault("token", "The bridge is unauthenticated.", "Restart without ALLOW_LEGACY_UNAUTHENTICATED.");
        }
        let file = token_folder()?.join(BRIDGE_TOKEN_FILE);
        let token = read_token(&file).map(|token| token.expose().to_owned()).unwrap_or_default();
        if client.get_with("/unity/status", ("X-OpenClaw-Bridge-Token", &token)).await.is_err() {
            let message = format!("{} is missing, or another process has overwritten it.", file.display());
            self.fault(
                "token",
                message,
                "Stop OpenClaw's own Unity extension or the other gateway, then restart this one.",
            );
        }
        self.pass_unless_faulty("token", "The gateway accepts both token files.".into());

        let is_the_projects = |session: &&Value| {
            let folder = Path::new(text(session, "projectPath"));
            folder.as_os_str().is_empty() || settings.project.as_ref().is_none_or(|project| project == folder)
        };
        for session in list(status, "sessions").iter().filter(is_the_projects) {
            let message = format!("{}: {}", names::quote(text(session, "project")), text(session, "detail"));
            match text(session, "state") {
                "blocked" | "gone" | "silent" => self.fault("editor", message, "Look at Unity, and close any dialog."),
                _ => self.pass("editor", message),
            }
        }
        self.pass_unless_faulty("editor", "None is connected, so reads use the saved files.".into());
        Ok(())
    }

    fn addon(&mut self, project: &Path) -> Result<()> {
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

    fn agents(&mut self, project: Option<&Path>) -> Result<()> {
        for agent in &AGENTS {
            self.agent_entry(&format!("{} --user", agent.name), &agent.place(None)?.path(), agent.entry(None));
            if let Some(folder) = project {
                if let Ok(Some(grants)) = agent.grants_by(folder) {
                    self.fault("agents", grants, GRANT_ADVICE);
                }
                self.agent_entry(agent.name, &agent.place(project)?.path(), agent.entry(project));
            }
        }
        self.agent_entry("openclaw", &openclaw::config()?.path(), openclaw::entry());
        if let (Ok(Some(_)), Ok(Some(original))) = (openclaw::entry(), openclaw::original_extension()) {
            self.fault(
                "agents",
                "OpenClaw also has the original Unity extension.",
                format!("Remove {}.", original.display()),
            );
        }
        self.pass_unless_faulty("agents", "None is set up. `scenegate setup --help` lists them.".into());
        Ok(())
    }

    /// `setup_words` follow `scenegate setup` to write this entry.
    fn agent_entry(&mut self, setup_words: &str, file: &Path, entry: Result<Option<Value>>) {
        let fix = format!("Run `scenegate setup {setup_words}`.");
        let entry = match entry {
            Ok(None) => return,
            Ok(Some(entry)) => entry,
            Err(error) => return self.fault("agents", format!("{error:#}"), format!("Mend {}.", file.display())),
        };
        let project =
            list(&entry, "args").iter().skip_while(|flag| *flag != "--project").nth(1).and_then(Value::as_str);
        let mut paths = [text(&entry, "command")].into_iter().chain(project).map(Path::new);
        match paths.find(|path| path.is_absolute() && !path.exists()) {
            Some(gone) => {
                self.fault("agents", format!("{} names {}, which is gone.", file.display(), gone.display()), fix)
            }
            None => self.pass("agents", format!("{} has an entry.", file.display())),
        }
    }

    fn plugins(&mut self, listing: &Value) {
        let plugins = list(listing, "plugins");
        for plugin in plugins.iter().filter(|plugin| text(plugin, "state") == "refused") {
            self.fault("plugins", text(plugin, "error"), format!("Rebuild or delete {}.", text(plugin, "origin")));
        }
        let loaded =
            plugins.iter().filter(|plugin| text(plugin, "state") == "loaded").map(|plugin| text(plugin, "name"));
        self.pass_unless_faulty("plugins", format!("Loaded: {}.", loaded.collect::<Vec<_>>().join(", ")));
    }

    fn allowlist(&mut self, status: &Value, listing: &Value) {
        let findings = allowlist::check(status, listing);
        for finding in findings.iter().filter(|finding| finding.is_certain) {
            if let Some(fix) = &finding.fix {
                self.fault("allowlist", format!("{}: {}", names::quote(&finding.tool), finding.message), fix);
            }
        }
        self.pass_unless_faulty("allowlist", format!("Entries: {}.", findings.len()));
    }
}
