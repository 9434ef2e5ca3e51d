use std::net::TcpStream;

use super::{OTHER_ROUTES, status_of, taken_over, with_every_token};
use crate::support::*;

const CONFIG: &str = "allowed_hosts = ['Host.Docker.Internal']";
const HOST: &str = "Host: host.docker.internal:27183\r\n";

/// The name is only ever a header: the connection goes to the gateway's loopback port.
fn status(url: &str, request: &str, headers: &str) -> u16 {
    status_of(TcpStream::connect(url.trim_start_matches("http://")).unwrap(), request, headers)
}

#[test]
fn an_allowed_name_opens_the_callers_routes_and_no_other() {
    let scratch = Scratch::with_probe().config(CONFIG);
    let gateway = scratch.serve(&[]);
    let (url, token) = (&gateway.http.url, format!("Authorization: {}\r\n", gateway.bearer()));
    for request in ["GET /v1/status", "GET /v1/tools", "POST /v1/execute", "POST /mcp"] {
        let usual = status(url, request, &format!("Host: localhost\r\n{token}"));
        assert!(![401, 403].contains(&usual));
        assert_eq!(status(url, request, &format!("{HOST}{token}")), usual, "{request}");
        assert_eq!(status(url, request, HOST), 401, "{request}");
    }
    for request in OTHER_ROUTES {
        assert_eq!(status(url, request, &format!("{HOST}{}", with_every_token(&scratch, &gateway))), 403, "{request}");
    }
    let link = scratch.run(&["console"]).stdout;
    assert_eq!(status(link.split('/').nth(2).unwrap(), "GET /", HOST), 403);

    let refused = [
        "Host: host.docker.internal.example\r\n".into(),
        "Host: me@host.docker.internal\r\n".into(),
        format!("{HOST}{HOST}"),
        format!("{HOST}Origin: http://host.docker.internal\r\n"),
    ];
    for headers in refused {
        assert_eq!(status(url, "GET /v1/status", &format!("{headers}{token}")), 403, "{headers}");
    }
    scratch.write("home/config.toml", "allowed_hosts = []");
    assert_eq!(status(url, "GET /v1/status", &format!("{HOST}{token}")), 403);
}

#[test]
fn an_entry_that_is_not_a_bare_name_is_an_error() {
    for entry in ["*", "*.internal", "http://host", "host:27183", ""] {
        let scratch = Scratch::new().config(&format!("allowed_hosts = ['{entry}']"));
        scratch.run(&["serve", "--port", "0"]).assert_stopped(2, "no scheme, port or wildcard");
    }
}

#[test]
fn a_takeover_adds_no_name() {
    let scratch = Scratch::new().config(CONFIG);
    scratch.write("wider.toml", "allowed_hosts = ['host.docker.internal', 'other']");
    let gateway = scratch.serve(&[]);
    let token = format!("Authorization: {}\r\n", gateway.bearer());
    let (_mcp, after) = taken_over(&scratch, gateway, &["--config", "wider.toml"]);
    assert_mentions(&after["rulesNotice"], "fewer host names");
    let url = after["url"].as_str().unwrap();
    assert_eq!(status(url, "GET /v1/status", &format!("{HOST}{token}")), 200);
    assert_eq!(status(url, "GET /v1/status", &format!("Host: other\r\n{token}")), 403);
}
