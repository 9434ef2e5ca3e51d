//! A blocking request, through `wasi:http`.

use super::bindings::wasi::http::outgoing_handler;
use super::bindings::wasi::http::types::{
    ErrorCode, Fields, IncomingResponse, Method, OutgoingBody, OutgoingRequest, Scheme,
};
use super::bindings::wasi::io::streams::StreamError;
use crate::http::{Request, Response};

const MAX_WRITE_BYTES: usize = 4096;
const READ_BYTES: u64 = 65_536;

pub fn fetch(request: &Request) -> Result<Response, String> {
    exchange(request).map_err(|why| format!("{} {} failed: {why}", request.method, request.url))
}

fn exchange(request: &Request) -> Result<Response, String> {
    let outgoing = head(request).ok_or("its URL, method or a header is not valid.")?;
    let body = outgoing.body().map_err(|()| "it has no body.")?;
    let pending = outgoing_handler::handle(outgoing, None).map_err(explain)?;
    // Where the request was refused or cut off, the response says why better than the stream does.
    let written = write(body, &request.body);
    pending.subscribe().block();
    let response = pending.get().and_then(Result::ok).ok_or("it got no response.")?.map_err(explain)?;
    written.and_then(|()| read(&response))
}

fn head(request: &Request) -> Option<OutgoingRequest> {
    let (scheme, rest) = request.url.split('#').next()?.split_once("://")?;
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "https" => Scheme::Https,
        "http" => Scheme::Http,
        _ => return None,
    };
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let length = (!request.body.is_empty()).then(|| ("content-length".into(), request.body.len().to_string()));
    let headers = request.headers.iter().cloned().chain(length).map(|(name, value)| (name, value.into_bytes()));
    let outgoing = OutgoingRequest::new(Fields::from_list(&Vec::from_iter(headers)).ok()?);
    outgoing.set_method(&Method::Other(request.method.clone())).ok()?;
    outgoing.set_scheme(Some(&scheme)).ok()?;
    outgoing.set_authority(Some(authority)).ok()?;
    outgoing.set_path_with_query(Some(&format!("/{}", path.strip_prefix('/').unwrap_or(path)))).ok()?;
    Some(outgoing)
}

fn write(body: OutgoingBody, bytes: &[u8]) -> Result<(), String> {
    let stream = body.write().map_err(|()| "its body cannot be written.")?;
    bytes.chunks(MAX_WRITE_BYTES).try_for_each(|chunk| stream.blocking_write_and_flush(chunk)).map_err(broken)?;
    drop(stream);
    OutgoingBody::finish(body, None).map_err(explain)
}

fn read(response: &IncomingResponse) -> Result<Response, String> {
    let as_text = |(name, value): (String, Vec<u8>)| (name, String::from_utf8_lossy(&value).into_owned());
    let headers = response.headers().entries().into_iter().map(as_text).collect();
    let incoming = response.consume().map_err(|()| "its response has no body.")?;
    let stream = incoming.stream().map_err(|()| "its response cannot be read.")?;
    let mut body = Vec::new();
    loop {
        match stream.blocking_read(READ_BYTES) {
            Ok(chunk) => body.extend(chunk),
            Err(StreamError::Closed) => return Ok(Response { status: response.status(), headers, body }),
            Err(error) => return Err(broken(error)),
        }
    }
}

fn broken(error: StreamError) -> String {
    match error {
        StreamError::LastOperationFailed(error) => error.to_debug_string(),
        StreamError::Closed => "the connection was closed.".into(),
    }
}

fn explain(code: ErrorCode) -> String {
    match code {
        ErrorCode::InternalError(Some(message)) => message,
        ErrorCode::HttpRequestDenied => "the request was denied.".into(),
        other => other.to_string(),
    }
}
