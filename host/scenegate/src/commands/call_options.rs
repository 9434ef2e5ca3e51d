//! The options of a plugin's command or a short form, and how an executable plugin hands them on to its own calls.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use clap::Args;
use scenegate_home::Launch;
use scenegate_home::environment::parse_switch;
use scenegate_plugins::executables::PREFIXES;
use serde_json::Value;

use super::call::{self, Call};
use super::flags::{GatewayFlags, Output};
use crate::exit::Exit;
use crate::fields::is_true;
use crate::terminal::{self, complain, say};

/// These may stand before the command's name or after it.
#[derive(Args, Clone, Default, PartialEq)]
pub struct CallOptions {
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// The Editor to use, when several are connected
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// A name for the caller, for the audit log
    #[arg(long, value_name = "ID")]
    pub agent_id: Option<String>,
    /// Confirm project-changing calls
    #[arg(long)]
    pub confirm: bool,
    /// Show how the call is classified, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Show the changes that the call would make, and make none
    #[arg(long, conflicts_with = "plan_id")]
    pub plan: bool,
    /// With --confirm, make exactly the changes that this plan showed
    // An unset shell variable must not turn "apply this plan" into "make any change".
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub plan_id: Option<String>,
    /// Exit with 1 when the result lists findings
    #[arg(long)]
    pub fail_on_findings: bool,
    /// Print JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
    /// Passed on to an executable plugin. The config's limits bound each call
    #[arg(short, long, value_name = "SECONDS")]
    pub timeout: Option<u32>,
}

/// What may stand before the command's name.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Options before a plugin's name, logs, play or screenshot")]
pub struct Leading {
    #[command(flatten)]
    pub options: CallOptions,
    /// A folder of .wasm plugins, ahead of the installed ones; may be repeated
    #[arg(long, value_name = "DIR")]
    plugins: Vec<PathBuf>,
    /// The operator's config [default: config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl CallOptions {
    /// What the executable plugin that started this process was given. The JSON switch is for its own output alone.
    pub fn inherited() -> Self {
        let variable = |name: &str| env::var_os(format!("SCENEGATE_{name}")).filter(|value| !value.is_empty());
        let text = |name: &str| variable(name)?.into_string().ok();
        Self {
            project: variable("PROJECT_PATH").map(PathBuf::from),
            session: text("SESSION"),
            agent_id: text("AGENT_ID"),
            confirm: text("CONFIRM").as_deref().and_then(parse_switch) == Some(true),
            ..Self::default()
        }
    }

    fn or(self, fallback: Self) -> Self {
        Self {
            project: self.project.or(fallback.project),
            session: self.session.or(fallback.session),
            agent_id: self.agent_id.or(fallback.agent_id),
            confirm: self.confirm || fallback.confirm,
            dry_run: self.dry_run || fallback.dry_run,
            plan: self.plan || fallback.plan,
            plan_id: self.plan_id.or(fallback.plan_id),
            fail_on_findings: self.fail_on_findings || fallback.fail_on_findings,
            json: self.json || fallback.json,
            timeout: self.timeout.or(fallback.timeout),
        }
    }
}

impl Leading {
    /// With the options that followed the name, which win, and those of the environment.
    pub fn with(self, trailing: CallOptions) -> Self {
        Self { options: trailing.or(self.options).or(CallOptions::inherited()), ..self }
    }

    pub fn flags(&self) -> GatewayFlags {
        GatewayFlags {
            project: self.options.project.clone(),
            plugins: self.plugins.clone(),
            config: self.config.clone(),
        }
    }

    pub fn call(&self, tool: &str, parameters: &Value) -> Call {
        let options = self.options.clone();
        if options.timeout.is_some() {
            complain("warning: --timeout is not used here. The config's [limits] bound the call.");
        }
        Call {
            tool: tool.into(),
            parameters: Some(parameters.to_string()),
            session: options.session,
            agent_id: options.agent_id,
            confirm: options.confirm,
            dry_run: options.dry_run,
            plan: options.plan,
            plan_id: options.plan_id,
            fail_on_findings: options.fail_on_findings,
            output: Output { json: options.json },
            flags: self.flags(),
            ..Call::default()
        }
    }

    /// An executable plugin's environment, under both prefixes. What is not known is not set.
    pub fn export(&self, launch: &Launch, command: &mut Command) {
        let options = &self.options;
        let url = launch.home.running_gateway().map(|address| address.url);
        let switch = |is_on: bool| is_on.then(|| "1".into());
        let variables: [(&str, Option<OsString>); 8] = [
            ("PROJECT_PATH", launch.project.clone().map(Into::into)),
            ("BRIDGE_PORT", url.as_deref().and_then(|url| Some(url.rsplit_once(':')?.1.into()))),
            ("BRIDGE_URL", url.clone().map(Into::into)),
            ("AGENT_ID", options.agent_id.clone().map(Into::into)),
            ("SESSION", options.session.clone().map(Into::into)),
            ("TIMEOUT", options.timeout.map(|seconds| seconds.to_string().into())),
            ("JSON", switch(options.json)),
            ("CONFIRM", switch(options.confirm)),
        ];
        for prefix in PREFIXES.map(str::to_uppercase) {
            for (name, value) in &variables {
                match value {
                    Some(value) => command.env(format!("{prefix}_{name}"), value),
                    None => command.env_remove(format!("{prefix}_{name}")),
                };
            }
        }
    }
}

/// Makes the call. `present` gives a result's JSON and its text; a failure or a dry run is shown as `call` shows it.
pub fn call_and_present(call: &Call, present: impl FnOnce(&Value) -> Result<(Value, String)>) -> Result<Exit> {
    let reply = call::reply(call);
    let Some(result) = reply.get("result").filter(|_| is_true(&reply, "success")) else {
        return Ok(call::conclude(call, &reply));
    };
    terminal::warn_of(&reply);
    terminal::warn_of(result);
    match present(result)? {
        (json, _) if call.output.json => terminal::say_json(&json),
        (_, text) if text.is_empty() => {}
        (_, text) => say(&text),
    }
    // What a script returns is one level down.
    Ok(call::judge(call, result.get("result").unwrap_or(result)))
}
