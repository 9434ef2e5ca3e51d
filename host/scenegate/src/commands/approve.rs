//! `scenegate approve`

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use scenegate_gate::Approver;
use scenegate_home::Home;

use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::client::Client;
use crate::exit::Exit;
use crate::terminal::{question, say, say_json};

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

pub fn run(Approve { id, deny, output }: Approve) -> Result<Exit> {
    let client = Client::require(&Home::locate()?)?;
    block_on_one_thread(async {
        match id {
            Some(id) => answer(&client, &id, !deny, output).await,
            None => review(&client, output).await,
        }
    })??;
    Ok(Exit::Done)
}

async fn answer(client: &Client, id: &str, approve: bool, output: Output) -> Result<()> {
    let reply = client.answer(id, approve, Approver::Terminal).await?;
    output.print(&reply, &[if approve { "Approved." } else { "Denied." }.into()]);
    Ok(())
}

async fn review(client: &Client, output: Output) -> Result<()> {
    let calls = client.waiting().await?;
    if output.json {
        say_json(&calls);
        return Ok(());
    }
    if calls.waiting.is_empty() {
        say("No call is waiting.");
    }
    for call in &calls.waiting {
        let (id, seconds) = (&call.id, call.expires_in_ms / 1000);
        say(&format!("{}\n  Within {seconds} s: scenegate approve {id} [--deny]\n", question(call)));
        if let Some(approve) = ask()? {
            answer(client, id, approve, output).await?;
        }
    }
    Ok(())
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
