//! The console's port: the only one that answers a browser, and then only its own page.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use parking_lot::Mutex;
use rust_embed::Embed;
use scenegate_bridge::http::HttpError;
use scenegate_gateway::Gateway;
use scenegate_system::Secret;
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::api;
use super::exchange::{Reply, read, reply};
use crate::listener;

pub const LINK_LIFETIME: Duration = Duration::from_secs(300);

/// Every file in the folder is served, so that a new one cannot be forgotten.
#[derive(Embed)]
#[folder = "src/console/page"]
struct Page;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub struct ConsolePort {
    host: String,
    origin: String,
    /// Each unused link's secret, and when it was made.
    tickets: Mutex<Vec<(Secret, Instant)>>,
    /// What a ticket is traded for. It is in no file, and opens no other port.
    credential: Secret,
}

#[derive(Deserialize)]
struct SignIn {
    ticket: String,
}

impl ConsolePort {
    /// Serves the page, and its API behind the credential, until `closing` closes.
    pub async fn open(gateway: Arc<Gateway>, closing: watch::Receiver<()>) -> io::Result<Arc<Self>> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let port = Arc::new(Self::at(listener.local_addr()?.to_string()));
        let routes = Router::new()
            .route("/", get(async || page_file("index.html")))
            .route("/{file}", get(async |Path(file): Path<String>| page_file(&file)))
            .route("/api/session", post(sign_in).with_state(port.clone()))
            .nest(
                "/api",
                api::routes(gateway, closing.clone())
                    .route_layer(middleware::from_fn_with_state(port.clone(), signed_in_only)),
            )
            .layer(middleware::from_fn_with_state(port.clone(), own_page_only));
        tokio::spawn(listener::serve(listener, routes, closing));
        Ok(port)
    }

    fn at(host: String) -> Self {
        Self { origin: format!("http://{host}"), host, tickets: Mutex::default(), credential: Secret::generate() }
    }

    /// The secret is in the fragment, which a browser sends nowhere. So a link preview does not use it up.
    pub fn link(&self) -> String {
        let ticket = Secret::generate();
        self.tickets.lock().push((ticket.clone(), Instant::now()));
        format!("{}/#ticket={}", self.origin, ticket.expose())
    }

    fn redeem(&self, given: &str, now: Instant) -> bool {
        let mut tickets = self.tickets.lock();
        tickets.retain(|(_, made)| now < *made + LINK_LIFETIME);
        tickets.extract_if(.., |(ticket, _)| ticket.matches(given.as_bytes())).count() > 0
    }
}

fn page_file(name: &str) -> Response {
    let Some(file) = Page::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    // These need no credential, so they earn nobody a lasting connection.
    ([(header::CONTENT_TYPE, kind), (header::CONNECTION, "close")], file.data).into_response()
}

async fn sign_in(State(port): State<Arc<ConsolePort>>, body: Body) -> Reply {
    let SignIn { ticket } = read(body).await?;
    if !port.redeem(&ticket, Instant::now()) {
        let message = "This link has been used, or has expired. `scenegate console` gives a new one.";
        return Err(HttpError::new(StatusCode::UNAUTHORIZED, message));
    }
    reply(json!({"credential": port.credential.expose()}))
}

async fn signed_in_only(State(port): State<Arc<ConsolePort>>, request: Request, next: Next) -> Reply {
    let given = only(request.headers(), header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    if !given.is_some_and(|given| port.credential.matches(given.as_bytes())) {
        let refusal = HttpError::new(StatusCode::UNAUTHORIZED, "Open the link that `scenegate console` prints.");
        return Err(refusal.after_draining(request.into_body()).await);
    }
    Ok(next.run(request).await)
}

async fn own_page_only(State(port): State<Arc<ConsolePort>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // A browser leaves Origin out of a page's own GET.
    let is_own_get = request.method() == Method::GET && !headers.contains_key(header::ORIGIN);
    let is_own = only(headers, header::HOST) == Some(&port.host)
        && (is_own_get || only(headers, header::ORIGIN) == Some(&port.origin));
    if !is_own {
        let refusal =
            HttpError::new(StatusCode::FORBIDDEN, format!("The console answers only its page at {}.", port.origin));
        return (HEADERS, refusal.after_draining(request.into_body()).await).into_response();
    }
    (HEADERS, next.run(request).await).into_response()
}

/// `None` also when the header is repeated.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_expires() {
        let port = ConsolePort::at("127.0.0.1:1".into());
        let [early, late] = [port.link(), port.link()].map(|link| link.split_once('=').unwrap().1.to_owned());
        assert!(port.redeem(&early, Instant::now()));
        assert!(!port.redeem(&late, Instant::now() + LINK_LIFETIME));
    }
}
