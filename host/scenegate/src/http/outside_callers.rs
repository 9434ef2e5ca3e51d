//! Lets a container reach the caller's routes, by another host name or through the socket, and no other route.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};
use axum::middleware::map_request_with_state;
use scenegate_gateway::Gateway;

/// A route that is not listed stays closed to them.
const CALLER_ROUTES: [&str; 4] = ["/v1/execute", "/v1/status", "/v1/tools", "/mcp"];

/// The port's routes, with `allowed_hosts` in force.
pub fn with_allowed_hosts(routes: Router, gateway: Arc<Gateway>) -> Router {
    let admit = async |State(gateway): State<Arc<Gateway>>, mut request: Request| {
        if is_for_callers(&request) && names_allowed_host(&request, &gateway) {
            address_to_loopback(&mut request);
        }
        request
    };
    Router::new().fallback_service(routes).layer(map_request_with_state(gateway, admit))
}

/// The routes of the socket at `path`. No web page can reach a socket, so any `Host` will do.
#[cfg(unix)]
pub fn on_socket(routes: Router, gateway: Arc<Gateway>, path: std::path::PathBuf) -> Router {
    use axum::http::StatusCode;
    use scenegate_bridge::http::HttpError;

    let admit = async |State((gateway, path)): State<(Arc<Gateway>, std::path::PathBuf)>, mut request: Request| {
        let refusal = if !is_for_callers(&request) {
            HttpError::new(StatusCode::NOT_FOUND, format!("The socket serves only {}.", CALLER_ROUTES.join(", ")))
        } else if gateway.rules().config.socket != Some(path) {
            HttpError::new(StatusCode::FORBIDDEN, "The gateway's config no longer names this socket.")
        } else {
            address_to_loopback(&mut request);
            return Ok(request);
        };
        Err(refusal.after_draining(request.into_body()).await)
    };
    Router::new().fallback_service(routes).layer(map_request_with_state((gateway, path), admit))
}

fn is_for_callers(request: &Request) -> bool {
    CALLER_ROUTES.contains(&request.uri().path())
}

fn names_allowed_host(request: &Request, gateway: &Gateway) -> bool {
    let mut hosts = request.headers().get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else { return false };
    let Ok(authority) = Authority::try_from(host.as_bytes()) else { return false };
    // The usual caller is spared a look at the config.
    authority.host() != "127.0.0.1"
        && !authority.as_str().contains('@')
        && gateway.rules().config.allowed_hosts.iter().any(|allowed| allowed.matches(authority.host()))
}

/// The guards within know loopback names only. They still check the peer, `Origin`, `Referer` and the token.
fn address_to_loopback(request: &mut Request) {
    request.headers_mut().insert(header::HOST, HeaderValue::from_static("localhost"));
}
