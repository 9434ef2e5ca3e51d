//! `scenegate stop`

use std::time::Duration;

use anyhow::Result;
use scenegate_gate::Failure;
use scenegate_home::Home;
use serde_json::json;
use tokio::time::sleep;

use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::client::{Client, StopReason};
use crate::exit::Exit;
use crate::terminal::complain;

const LOOK_AGAIN: Duration = Duration::from_millis(20);
/// An `mcp` that waits to take over has the lock within an instant.
const TAKEOVER_TIME: Duration = Duration::from_millis(300);

pub fn run(output: Output) -> Result<Exit> {
    let home = Home::locate()?;
    let client = Client::require(&home)?;
    let is_taken_over = block_on_one_thread(async {
        stop_gateway(&home, &client, StopReason::Stop).await?;
        sleep(TAKEOVER_TIME).await;
        Ok::<_, Failure>(home.is_occupied())
    })??;
    let mut lines = vec![format!("Stopped the gateway of {}.", client.process())];
    if is_taken_over {
        let taken_over = "An agent's `scenegate mcp` has taken over, and allows no more than that gateway did.";
        lines.push(format!("{taken_over} Run this again to stop it too."));
    }
    output.print(&json!({"stopped": client.address, "takenOver": is_taken_over}), &lines);
    Ok(Exit::Done)
}

/// Returns once that gateway has withdrawn its address.
pub async fn stop_gateway(home: &Home, client: &Client, reason: StopReason) -> Result<(), Failure> {
    let in_flight = client.ask_to_stop(reason).await?.changes_in_flight;
    if in_flight > 0 {
        complain(&format!("Waiting for {} to finish its changes in flight: {in_flight}.", client.process()));
    }
    let has_gone = async {
        while home.running_gateway().is_some_and(|running| Some(running) == client.address) {
            sleep(LOOK_AGAIN).await;
        }
    };
    client.unless_silent(has_gone).await
}
