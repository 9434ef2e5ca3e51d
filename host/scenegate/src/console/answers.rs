//! A person's answers, which the console and the operator's routes take alike.

use scenegate_gate::Approver;
use scenegate_gateway::Gateway;
use serde_json::json;
use tokio::task::block_in_place;

use super::exchange::{Reply, bad_request, reply};

/// With `minutes`, an approval stands for that long.
pub fn answer_call(gateway: &Gateway, id: &str, approve: bool, minutes: Option<u32>, by: Approver) -> Reply {
    match minutes {
        Some(_) if !approve => Err(bad_request("Only an approval can stand. Deny the call without minutes.")),
        Some(minutes) => {
            let standing = block_in_place(|| gateway.approvals().approve_for(id, minutes, by)).map_err(bad_request)?;
            reply(json!({"id": id, "approved": true, "standing": standing}))
        }
        None => {
            gateway.approvals().answer(id, approve, by).map_err(bad_request)?;
            reply(json!({"id": id, "approved": approve}))
        }
    }
}

pub fn revoke_standing(gateway: &Gateway, id: &str, by: Approver) -> Reply {
    let revoked = block_in_place(|| gateway.approvals().revoke_standing(id, by)).map_err(bad_request)?;
    reply(json!({"revoked": revoked}))
}
