//! `scenegate approve`

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use scenegate_gate::Approver;
use scenegate_gateway::StandingApproval;
use scenegate_home::Home;
use serde::Deserialize;

use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::client::Client;
use crate::exit::Exit;
use crate::terminal::{Detail, question, say, say_json};

#[derive(Args)]
pub struct Approve {
    /// The call to answer [default: show each, and at a terminal ask about it]
    id: Option<String>,
    /// Refuse that call
    #[arg(long, requires = "id")]
    deny: bool,
    /// Also approve that tool, for the same token and project, for this long. Never a batch, a plan or @code
    #[arg(long = "for", value_name = "MINUTES", requires = "id", conflicts_with = "deny")]
    minutes: Option<u32>,
    /// End an approval that stands
    #[arg(long, value_name = "ID", conflicts_with = "id")]
    revoke: Option<String>,
    /// Show every step of a big plan or batch, below its summary
    #[arg(long, conflicts_with_all = ["id", "revoke"])]
    all: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(Approve { id, deny, minutes, revoke, all, output }: Approve) -> Result<Exit> {
    let client = Client::require(&Home::locate()?)?;
    block_on_one_thread(async {
        match (id, minutes, revoke) {
            (Some(id), Some(minutes), _) => let_stand(&client, &id, minutes, output).await,
            (Some(id), None, _) => answer(&client, &id, !deny, output).await,
            (None, _, Some(id)) => {
                output.print(&client.revoke_standing(&id).await?, &["Revoked.".into()]);
                Ok(())
            }
            (None, _, None) => review(&client, if all { Detail::EveryStep } else { Detail::GraveSteps }, output).await,
        }
    })??;
    Ok(Exit::Done)
}

async fn answer(client: &Client, id: &str, approve: bool, output: Output) -> Result<()> {
    let reply = client.answer(id, approve, Approver::Terminal).await?;
    output.print(&reply, &[if approve { "Approved." } else { "Denied." }.into()]);
    Ok(())
}

async fn let_stand(client: &Client, id: &str, minutes: u32, output: Output) -> Result<()> {
    let reply = client.approve_for(id, minutes).await?;
    let approval = StandingApproval::deserialize(reply.get("standing").unwrap_or_default())?;
    output.print(&reply, &["Approved.".into(), standing(&approval)]);
    Ok(())
}

fn standing(StandingApproval { id, tool, agent, project, expires_in_ms, .. }: &StandingApproval) -> String {
    let caller = agent.as_ref().map_or("callers without a named token".into(), |name| format!("the token {name}"));
    let place = project.as_ref().map(|folder| format!(" in {folder:?}")).unwrap_or_default();
    let minutes = expires_in_ms.div_ceil(60_000);
    format!(
        "For {minutes} min, {tool} needs no approval for {caller}{place}.\n  To end that: scenegate approve --revoke {id}"
    )
}

async fn review(client: &Client, detail: Detail, output: Output) -> Result<()> {
    let calls = client.waiting().await?;
    if output.json {
        say_json(&calls);
        return Ok(());
    }
    calls.standing.iter().for_each(|approval| say(&format!("{}\n", standing(approval))));
    if calls.waiting.is_empty() {
        say("No call is waiting.");
    }
    for call in &calls.waiting {
        let (id, seconds) = (&call.id, call.expires_in_ms / 1000);
        let options = if call.can_stand { "--deny | --for MINUTES" } else { "--deny" };
        say(&format!("{}\n  Within {seconds} s: scenegate approve {id} [{options}]\n", question(call, detail)));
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
