//! `scenegate console`

use anyhow::Result;
use scenegate_home::Home;

use super::gateway_access::block_on_one_thread;
use crate::client::Client;
use crate::console::LINK_LIFETIME;
use crate::exit::Exit;
use crate::terminal::{complain, say};

pub fn run() -> Result<Exit> {
    let link = block_on_one_thread(Client::require(&Home::locate()?)?.console_link())??;
    complain(&format!("Open this within {}. It works once.", humantime::format_duration(LINK_LIFETIME)));
    say(&link);
    Ok(Exit::Done)
}
