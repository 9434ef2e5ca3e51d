use serde_json::{Value, json};

use super::*;

#[test]
fn a_link_works_once_and_no_other_secret_opens_the_console() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    assert!(page.origin.starts_with("http://127.0.0.1:") && page.origin != gateway.http.url);
    assert_eq!(page.post("session", &page.ticket).status, 401);

    let unused = Page::at_link(&scratch, &gateway).ticket["ticket"].as_str().unwrap().to_owned();
    for secret in ["", &gateway.caller_token, &gateway.bridge_token, &scratch.read("home/operator.token")] {
        assert_eq!(page.post("session", &json!({"ticket": secret})).status, 401);
    }
    for secret in ["", &gateway.caller_token, &unused] {
        let stranger =
            Page { bearer: format!("Bearer {secret}"), origin: page.origin.clone(), ticket: Value::Null, ..page };
        for route in ["live", "audit", "history", "history/1/diff", "session/check", "plugins", "limits", "pictures/1"]
        {
            assert_mentions(&stranger.get(route)["error"], "scenegate console");
        }
        for route in ["approvals/1", "revert", "allow", "revoke", "limits"] {
            assert_eq!(stranger.post(route, &json!({})).status, 401);
        }
    }
    assert_eq!(page.post("session", &json!({"ticket": unused})).status, 200);
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let page = Page::open(&scratch, &gateway);
    let status = |method: &str, headers: &[(&str, &str)]| {
        page.send(method, "/api/limits", &[headers, &[("Authorization", &page.bearer)]].concat(), &json!({})).status
    };
    let own = ("Origin", page.origin.as_str());
    assert_eq!([status("GET", &[]), status("POST", &[own])], [200, 200]);
    assert_eq!([status("POST", &[]), status("OPTIONS", &[]), status("POST", &[own, ("Origin", "null")])], [403; 3]);
    for origin in ["null", "http://game.example", &gateway.http.url, &page.origin.replace("127.0.0.1", "localhost")] {
        assert_eq!([status("GET", &[("Origin", origin)]), status("POST", &[("Origin", origin)])], [403; 2], "{origin}");
    }
    for host in ["game.example", "127.0.0.1", &page.origin.replace("http://127.0.0.1", "localhost")] {
        assert_eq!(status("POST", &[own, ("Host", host)]), 403, "{host}");
    }
    assert_eq!(gateway.http.send("GET", "/v1/status", &[own, ("Authorization", &gateway.bearer())], "").status, 403);
}

#[test]
fn the_page_can_load_nothing_from_elsewhere_and_cannot_be_framed() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let response = Page::at_link(&scratch, &gateway).send("GET", "/", &[], &Value::Null);
    assert_eq!(response.headers["content-type"], "text/html; charset=utf-8");
    let policy = response.headers["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'")
            && policy.contains("frame-ancestors 'none'")
            && !policy.contains("unsafe")
    );
    assert!(response.headers.keys().all(|name| !name.as_str().starts_with("access-control")));
}
