//! `scenegate token`

use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use scenegate_gate::Approver;
use scenegate_home::audit::AuditLog;
use scenegate_home::{Home, Tokens};
use serde_json::{Value, json};

use super::flags::{GatewayFlags, Output};
use super::installation::Installation;
use crate::exit::Exit;
use crate::terminal::{complain, table};

#[derive(Subcommand)]
pub enum Command {
    /// Print a new caller token, whose calls a profile binds
    Create(Create),
    /// Show each token's name and profile
    List(Output),
    /// End a token, at once
    Revoke {
        name: String,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Args)]
pub struct Create {
    /// What the audit log and the console call its holder
    name: String,
    /// read-only, careful, or a profile of the config
    #[arg(long, value_name = "NAME")]
    profile: String,
    /// The operator's config [default: the running gateway's, or config.toml in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE")]
    config: Option<std::path::PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Create(arguments) => create(arguments)?,
        Command::List(output) => list(output)?,
        Command::Revoke { name, output } => revoke(&name, output)?,
    }
    Ok(Exit::Done)
}

fn create(Create { name, profile, config, output }: Create) -> Result<()> {
    let installation = Installation::locate(&GatewayFlags { config, ..GatewayFlags::default() })?;
    if let Some(fault) = installation.rules.fault_of_profile(&profile) {
        bail!("No token was made. {fault}");
    }
    let token = Tokens::new(installation.home()).create(&name, &profile)?;
    installation.record("token.create", &json!({"name": name, "profile": profile}));
    output.print(&json!({"name": name, "profile": profile, "token": token.expose()}), &[token.expose().into()]);
    complain("Give this to the agent as SCENEGATE_TOKEN. It is not shown again.");
    Ok(())
}

fn list(output: Output) -> Result<()> {
    let agents = Tokens::new(&Home::locate()?).list()?;
    let rows = agents.iter().map(|agent| [agent.name.clone(), agent.profile.clone(), agent.created.clone()]);
    let heading = ["NAME", "PROFILE", "CREATED"].map(str::to_owned);
    let text =
        if agents.is_empty() { "There is no named token.".into() } else { table([heading].into_iter().chain(rows)) };
    let tokens: Value = agents
        .iter()
        .map(|agent| json!({"name": agent.name, "profile": agent.profile, "created": agent.created}))
        .collect();
    output.print(&json!({"tokens": tokens}), &[text]);
    Ok(())
}

/// This asks no gateway and reads no config, so that nothing which is broken can keep a token alive.
fn revoke(name: &str, output: Output) -> Result<()> {
    let home = Home::locate()?;
    let agent = Tokens::new(&home).revoke(name)?;
    let details = json!({"name": agent.name, "profile": agent.profile});
    AuditLog::new(&home).record_edit(Approver::Terminal, "token.revoke", &details);
    output.print(&json!({"revoked": agent.name}), &[format!("Revoked {}.", agent.name)]);
    Ok(())
}
