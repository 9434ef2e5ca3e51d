//! `scenegate console` and `scenegate approve`

use std::io::{self, IsTerminal};

use anyhow::Result;
use axum::http::Method;
use clap::{Args, Subcommand};
use scenegate_gate::{Code, Failure};
use serde_json::Value;

use crate::Exit;
use crate::cli::Output;
use crate::client::Client;
use crate::console::{LINK_LIFETIME, answer_remotely, describe};
use crate::fields::{list, text};
use crate::gateway::Approver;
use crate::settings::home::Home;
use crate::terminal::{complain, say, say_json};

#[derive(Subcommand)]
pub enum Command {
    /// Print a one-time link to the operator's console
    Console,
    /// Show the changes that wait for a person, and approve or deny them
    Approve(Approve),
}

#[derive(Args)]
pub struct Approve {
    /// The call to answer [default: show each, and at a terminal ask about it]
    id: Option<String>,
    /// Refuse that call
    #[arg(long, requires = "id")]
    deny: bool,
    #[command(flatten)]
    output: Output,
}

struct Operator {
    home: Home,
    client: Client,
}

pub fn run(command: Command) -> Result<Exit> {
    let home = Home::locate()?;
    let absent = || Failure::new(Code::NoEditor, "No gateway is running. Start one with `scenegate serve`.");
    let operator = Operator { client: Client::find(&home)?.ok_or_else(absent)?, home };
    super::block_on_one_thread(async {
        match command {
            Command::Console => operator.console().await,
            Command::Approve(Approve { id: Some(id), deny, output }) => operator.answer(&id, !deny, output).await,
            Command::Approve(Approve { id: None, output, .. }) => operator.review(output).await,
        }
    })??;
    Ok(Exit::Done)
}

impl Operator {
    async fn console(&self) -> Result<()> {
        let link = self.client.operator(&self.home, Method::POST, "/v1/operator/console", &Value::Null).await?;
        complain(&format!("Open this within {}. It works once.", humantime::format_duration(LINK_LIFETIME)));
        say(text(&link, "url"));
        Ok(())
    }

    async fn answer(&self, id: &str, approve: bool, output: Output) -> Result<()> {
        let reply = answer_remotely(&self.client, &self.home, id, approve, Approver::Terminal).await?;
        if output.json {
            say_json(&reply);
        } else {
            say(if approve { "Approved." } else { "Denied." });
        }
        Ok(())
    }

    async fn review(&self, output: Output) -> Result<()> {
        let reply = self.client.operator(&self.home, Method::GET, "/v1/operator/approvals", &Value::Null).await?;
        if output.json {
            say_json(&reply);
            return Ok(());
        }
        if list(&reply, "waiting").is_empty() {
            say("No call is waiting.");
        }
        for call in list(&reply, "waiting") {
            let (id, seconds) =
                (text(call, "id"), call.get("expiresInMs").and_then(Value::as_u64).unwrap_or_default() / 1000);
            say(&format!("{}\n  Within {seconds} s: scenegate approve {id} [--deny]\n", describe(call)));
            if let Some(approve) = ask()? {
                self.answer(id, approve, output).await?;
            }
        }
        Ok(())
    }
}

/// `None` leaves the call waiting.
fn ask() -> io::Result<Option<bool>> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Ok(None);
    }
    say("Approve it? [y]es, [n]o, or Enter to leave it waiting");
    Ok(match io::stdin().lines().next().transpose()?.unwrap_or_default().trim().to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    })
}
