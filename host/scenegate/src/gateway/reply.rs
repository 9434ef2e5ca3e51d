//! The shapes of a reply.

use scenegate_bridge::Editor;
use scenegate_gate::{Answer, Approved, Code, Decision, Failure, Object, Reason, Risk};
use serde::Serialize;
use serde_json::{Value, json};

use crate::settings::Rules;
use crate::settings::config::Approval;

pub fn done(answer: Answer, source: &str) -> Value {
    let fields = [("success", json!(true)), ("result", answer.result), ("source", json!(source))];
    with_warnings(Value::from_iter(fields), answer.warnings)
}

pub fn failed(failure: &Failure) -> Value {
    #[derive(Serialize)]
    struct Failed<'a> {
        success: bool,
        #[serde(flatten)]
        failure: &'a Failure,
    }
    json!(Failed { success: false, failure })
}

/// `editor` is the one that would get the call, where that is known.
pub fn dry_run(rules: &Rules, decision: Decision, editor: Option<&Editor>) -> Value {
    let verdict = decision.verdict().clone();
    let (tool, parameters) = (decision.call().tool().to_owned(), decision.call().parameters().clone());
    let checked = decision.approve().and_then(|approved| match (approved, editor) {
        (Approved::Editor(call), Some(editor)) => editor.check(&call),
        _ => Ok(Vec::new()),
    });
    let mut gate = Object::from_iter([("reason".into(), json!(verdict.reason))]);
    if let Err(obstacle) = &checked {
        gate.insert("message".into(), json!(obstacle.message));
        if obstacle.code != Code::Refused {
            gate.insert("code".into(), json!(obstacle.code));
        }
    }
    let reply = json!({
        "success": true,
        "dryRun": true,
        "executed": false,
        "tool": tool,
        "parameters": parameters,
        "risk": verdict.risk,
        "custom": verdict.custom,
        "projectChangingTools": verdict.tools,
        "requiresConfirmation": verdict.risk == Risk::ProjectChanging,
        "destructiveOperationsEnabled": rules.policy.allow_changes,
        "wouldRun": checked.is_ok(),
        "gate": gate,
    });
    let mut warnings = checked.unwrap_or_default();
    if verdict.reason == Reason::Confirmed && rules.config.approval == Approval::Ask {
        warnings.push("The call would wait for a person's approval.".into());
    }
    with_warnings(reply, warnings)
}

pub fn with_warnings(mut reply: Value, warnings: Vec<String>) -> Value {
    if let Some(fields) = reply.as_object_mut().filter(|_| !warnings.is_empty())
        && let Value::Array(earlier) = fields.entry("warnings").or_insert(json!([]))
    {
        earlier.extend(warnings.into_iter().map(Value::String));
    }
    reply
}
