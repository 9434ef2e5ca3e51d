//! Who made a call, and who answered for it.

use serde::{Deserialize, Serialize};

/// The entrance that a call came through. It is the caller's word, and decides nothing.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caller {
    #[default]
    Http,
    Cli,
    Mcp,
    LocalBridge,
}

/// Where a person approved or denied a call.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Approver {
    Console,
    Terminal,
    Elicitation,
}
