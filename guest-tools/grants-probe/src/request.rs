//! A request through `wasi:http`, with each part exactly as the step gives it.

use serde_json::{Value, json};

use crate::bindings::wasi::http::outgoing_handler;
use crate::bindings::wasi::http::types::{Fields, Method, OutgoingBody, OutgoingRequest, Scheme};
use crate::steps::{Step, show, spin};

const WRITE_BYTES: usize = 4096;

pub fn send(step: &Step<'_>) -> Result<Value, String> {
    let (scheme, rest) = step.text("url").and_then(|url| url.split_once("://")).ok_or("there is no url")?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let headers = step.0.get("headers").and_then(Value::as_object).into_iter().flatten();
    let headers =
        Vec::from_iter(headers.map(|(name, value)| (name.clone(), value.as_str().unwrap_or_default().into())));
    let request = OutgoingRequest::new(Fields::from_list(&headers).map_err(show)?);
    let scheme = if scheme == "http" { Scheme::Http } else { Scheme::Https };
    request.set_method(&Method::Other(step.text("method").unwrap_or("GET").into())).map_err(show)?;
    request.set_scheme(Some(&scheme)).map_err(show)?;
    request.set_authority(Some(authority)).map_err(show)?;
    request.set_path_with_query(Some(path)).map_err(show)?;

    let body = request.body().map_err(show)?;
    let pending = outgoing_handler::handle(request, None).map_err(show)?;
    let stream = body.write().map_err(show)?;
    // A host that stops reading says why in its response.
    let _ = step.value().chunks(WRITE_BYTES).try_for_each(|piece| stream.blocking_write_and_flush(piece));
    drop(stream);
    let _ = OutgoingBody::finish(body, None);
    spin(step.number("spinMs"));
    pending.subscribe().block();
    let response = pending.get().ok_or("there is no response")?.map_err(show)?.map_err(show)?;

    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let headers: Value = response.headers().entries().into_iter().map(|(name, value)| (name, text(&value))).collect();
    let incoming = response.consume().map_err(show)?;
    let stream = incoming.stream().map_err(show)?;
    let received = Vec::from_iter(std::iter::from_fn(|| stream.blocking_read(1 << 16).ok()).flatten());
    Ok(json!({"status": response.status(), "headers": headers, "body": text(&received)}))
}
