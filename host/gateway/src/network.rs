//! A run's HTTP request: the gate's word, its secrets, its sending, and its line in the audit log.

use scenegate_gate::{AllowedRequest, Answer, Code, Failure, HttpRequest, HttpResponse, PluginTool};
use scenegate_home::secrets;
use scenegate_sandbox::Allowance;
use scenegate_sandbox::network::{Network, Resolver, Secrets};
use serde_json::json;
use tokio::task::block_in_place;

use crate::context::Context;
use crate::record::Parent;

/// The `tool` of a request's line. No plugin can have this name.
const LOGGED_AS: &str = "@network";

pub async fn request(
    context: &Context<'_>,
    parent: &Parent,
    tool: &PluginTool,
    request: &HttpRequest,
    allowance: &mut Allowance,
) -> Result<HttpResponse, Failure> {
    let mut entry = parent.begin(LOGGED_AS);
    let mut facts = json!({"method": request.method, "url": request.url, "sentBytes": request.body.len()});
    // Noted now, for the line of a run that is stopped while it waits.
    entry.note_given(&facts);
    let outcome = async {
        let declared = request.check(tool, context.request.purpose())?;
        if let Some(staged) = context.staged {
            return staged.respond(request);
        }
        let allowed = declared.allow(&context.policy.grants)?;
        if !request.only_reads() {
            context.check_token()?;
            entry.keep();
        }
        let (secrets, own_ports) = block_in_place(|| prepare(context, tool, &allowed))?;
        let names = Vec::from_iter(allowed.secrets().iter().map(|(declared, _)| &declared.name));
        if let Some(known) = facts.as_object_mut().filter(|_| !names.is_empty()) {
            known.insert("secrets".into(), json!(names));
            entry.note_given(&facts);
        }
        let time_limit = context.policy.limits.request_timeout();
        let network = Network { resolver: &Resolver::default(), own_ports: &own_ports, secrets: &secrets, time_limit };
        network.send(&allowed, allowance).await
    };
    let outcome = outcome.await;
    if let (Ok(response), Some(facts)) = (&outcome, facts.as_object_mut()) {
        facts.extend([("status".into(), json!(response.status)), ("receivedBytes".into(), json!(response.body.len()))]);
    }
    entry.note_given(&facts);
    entry.end(&outcome.as_ref().map(|_| Answer::default()).map_err(Failure::clone));
    outcome
}

/// Reads the request's secrets, and the ports that it must not reach.
fn prepare(
    context: &Context<'_>,
    tool: &PluginTool,
    allowed: &AllowedRequest<'_>,
) -> Result<(Secrets, Vec<u16>), Failure> {
    let refuse = |why: String| Failure::new(Code::Refused, format!("{}.", why.trim_end_matches('.')));
    let mut all = Secrets::default();
    for (declared, grant) in allowed.secrets() {
        let unusable = |why| refuse(format!("The secret {} of {} cannot be used: {why}", declared.name, tool.plugin()));
        let value = secrets::read(grant).map_err(unusable)?;
        context.services.recorder.log.conceal(&value);
        all.send(declared, &value);
    }
    // A server may keep what one request brought, and show it to another tool, or through another of its names.
    let host = allowed.url().host_str().unwrap_or_default();
    for (plugin, grant) in context.policy.grants.iter() {
        let known = grant.secrets.values().filter(|secret| plugin == tool.plugin() || secret.host.is_for(host));
        known.filter_map(|secret| secrets::read(secret).ok()).for_each(|value| all.hide(&value));
    }
    let own_ports = context.services.settings.home().gateway_ports();
    Ok((all, own_ports.map_err(|error| refuse(format!("Nothing was sent, because {error}")))?))
}
