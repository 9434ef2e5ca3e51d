//! Which requests a tool can make, and within which limits.

use super::*;

fn serving(config: impl Fn(&Server) -> String) -> (Scratch, Gateway, Server) {
    let server = Server::start();
    let scratch = machine().config(&config(&server));
    let gateway = scratch.serve(&[]);
    (scratch, gateway, server)
}

#[test]
fn a_request_needs_both_the_manifest_and_the_grant_and_each_is_logged() {
    let (scratch, gateway, server) = serving(|_| String::new());
    let url = &server.url("/a?b=c");
    let quiet = gateway.steps("ping.fetch", &[get(url)]);
    assert_mentions(&quiet["result"][0]["error"], "HttpRequestDenied");
    assert_mentions(&quiet["warnings"], "scenegate allow grant ping --host");
    run(&scratch, &gateway.remedy("ping.fetch", get(url)));
    assert_eq!(gateway.step("ping.fetch", get(url))["body"], "hello");
    assert_eq!(server.take().len(), 1);

    let other = Server::start();
    for (tool, url, words) in [
        ("ping.plain", url.clone(), "not among its hosts"),
        ("ping.fetch", url.replace("127.0.0.1", "localhost"), "not among its hosts"),
        ("ping.fetch", url.replace("http://", "http://user:word@"), "not a plain HTTP"),
        ("ping.fetch", url.replace("http:", "https:"), "has not been granted"),
        ("ping.fetch", other.url("/"), "has not been granted"),
        ("pong.fetch", url.clone(), "allow grant pong"),
    ] {
        assert_failure(&gateway.steps(tool, &[must(get(&url))]), "refused", words);
    }
    assert_eq!((server.take().len(), other.take().len()), (0, 0));

    let logged = logged_requests(&scratch);
    assert_eq!(
        Vec::from_iter(logged.iter().map(|line| line["outcome"] == "done")),
        [0, 0, 1, 0, 0, 0, 0, 0, 0].map(|done| done == 1)
    );
    assert_eq!((&logged[2]["parentTool"], &logged[2]["sha256"]), (&json!("ping.fetch"), &json!(digest("ping"))));
    assert_eq!(
        logged[2]["parameters"],
        json!({"method": "GET", "url": url, "sentBytes": 0, "status": 200, "receivedBytes": 5})
    );
}

#[test]
fn a_read_only_tool_only_gets_and_heads_unless_the_grant_says_otherwise() {
    let (scratch, gateway, server) = serving(|server| granted("ping", server));
    let url = &server.url("/");
    assert_eq!(gateway.step("ping.fetch", with(get(url), "method", "HEAD"))["status"], 200);
    assert_mentions(
        &gateway.remedy("ping.fetch", with(get(url), "headers", json!({"X-HTTP-Method-Override": "DELETE"}))),
        "--any-method",
    );
    let remedy = gateway.remedy("ping.fetch", post(url));
    assert_eq!(server.take().len(), 1);

    assert_eq!(
        result_of(gateway.execute(with(request("ping.change", &[post(url)]), "confirm", true)))[0]["ok"]["status"],
        200
    );
    run(&scratch, &remedy);
    gateway.step("ping.fetch", post(url));
    assert_eq!(
        Vec::from_iter(server.take().iter().map(|sent| sent.starts_with("POST") && sent.ends_with("sent"))),
        [true, true]
    );
    for method in ["TRACE", "CONNECT", "get"] {
        assert_failure(
            &gateway.steps("ping.fetch", &[must(with(get(url), "method", method))]),
            "refused",
            "No tool may",
        );
    }
}

#[test]
fn a_failure_after_a_post_does_not_claim_that_nothing_ran() {
    let (_scratch, gateway, server) = serving(|server| granted("ping", server) + "any_method = true");
    let refused = must(get(&server.url("/").replace("127.0.0.1", "localhost")));
    assert_failure(
        &gateway.steps("ping.fetch", &[post(&server.url("/")), refused]),
        "tool-failed",
        "not among its hosts",
    );
}

#[test]
fn a_plan_reaches_the_network_only_where_granted_and_never_beyond_reading() {
    let (scratch, gateway, server) = serving(|server| granted("ping", server) + "any_method = true\n");
    let url = &server.url("/");
    let plan = |tool, step| gateway.execute(with(request(tool, &[step]), "plan", true));
    let through_another = call("pong.fetch", &[must(get(url))]);
    scratch.write("home/config.toml", scratch.read("home/config.toml") + &granted("pong", &server));
    for (tool, step) in
        [("ping.change", must(get(url))), ("ping.fetch", must(get(url))), ("ping.change", through_another)]
    {
        assert_failure(&plan(tool, step), "refused", "--in-plans");
    }
    assert_eq!(server.take().len(), 0);

    run(&scratch, "allow grant ping --in-plans");
    assert_failure(&plan("ping.change", must(post(url))), "refused", "only GET and HEAD in a plan");
    let steps = [must(get(url)), post(url)];
    let id = gateway.execute(with(request("ping.change", &steps), "plan", true))["plan"]["id"].take();
    result_of(gateway.execute(with(with(request("ping.change", &steps), "planId", id), "confirm", true)));
    assert_eq!(Vec::from_iter(server.take().iter().map(|sent| sent.starts_with("GET"))), [true, true]);
}

#[test]
fn a_check_has_no_network_and_keeps_no_state_whatever_is_granted() {
    let (server, scratch) = (Server::start(), machine());
    let game = scratch.project("Game");
    let both_ways = |tool: &str, step: Value| {
        scratch.write("home/config.toml", with_secret(&server));
        run(&scratch, &format!("allow grant ping --in-plans --setting steps=[{step}]"));
        let checked = scratch.run(&["check", tool, "--project", &game]);
        let traces = || (server.take().len(), scratch.path("home/state").exists());
        assert_eq!(traces(), (0, false));
        assert_eq!(scratch.run(&["call", tool, "--project", &game]).code, 0);
        (checked.stdout + &checked.stderr, traces())
    };
    let (said, traces) = both_ways("ping.sign", must(get(&server.url("/"))));
    assert_mentions(&said, "a check has no network");
    assert_eq!(traces, (1, false));
    assert_eq!(both_ways("ping.keep", set("a", "b")).1, (0, true));
}

#[test]
fn no_redirect_is_followed_and_no_proxy_is_used() {
    let (server, proxy) = (Server::start(), Server::start());
    let scratch = machine()
        .config(&granted("ping", &server))
        .env("http_proxy", &proxy.url(""))
        .env("no_proxy", "")
        .env("NO_PROXY", "");
    let response = scratch.serve(&[]).step("ping.fetch", get(&server.url("/moved")));
    assert_eq!((&response["status"], &response["headers"]["location"]), (&json!(302), &json!("/elsewhere")));
    assert_eq!((server.take().len(), proxy.take().len()), (1, 0));
}

#[test]
fn no_grant_opens_the_gateways_own_ports() {
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    let console = run(&scratch, "console").split("/#").next().unwrap().to_owned();
    for origin in [&gateway.http.url, &console] {
        run(&scratch, &format!("allow grant ping --host {origin}"));
        let steps = [must(get(&format!("{origin}/")))];
        assert_failure(&gateway.steps("ping.fetch", &steps), "refused", "the gateway's own");
        // With --config, a command has a gateway of its own beside the running one.
        let beside =
            ["call", "ping.fetch", &json!({"steps": steps}).to_string(), "--json", "--config", "home/config.toml"];
        assert_failure(&scratch.run(&beside).json(), "refused", "the gateway's own");
    }
}

#[test]
fn requests_are_limited_in_count_size_and_time() {
    let limits = "[limits]\nmax_requests_per_run = 3\nmax_network_mib = 1\n";
    let (scratch, gateway, server) = serving(|server| format!("{limits}{}any_method = true", granted("ping", server)));
    let fails = |steps: &[Value], words| assert_failure(&gateway.steps("ping.fetch", steps), "limit-exceeded", words);
    fails(&vec![must(get(&server.url("/"))); 4], "max_requests_per_run");
    assert_eq!(server.take().len(), 3);
    fails(&vec![must(get(&server.url("/large"))); 2], "max_network_mib");
    assert_eq!(server.take().len(), 2);
    fails(&[must(with(post(&server.url("/")), "bytes", 2 << 20))], "max_network_mib");
    let long = gateway.steps("ping.fetch", &[get(&server.url(&"/x".repeat(3000)))]);
    assert_mentions(&long["result"][0]["error"], "UriTooLong");
    assert_eq!(server.take().len(), 0);

    scratch.write("home/config.toml", format!("[limits]\nrequest_timeout_ms = 50\n{}", granted("ping", &server)));
    fails(&[must(get(&server.url("/silent")))], "request_timeout_ms");
}

#[test]
fn computing_beside_a_request_is_the_tools_own_time() {
    let limits = "[limits]\nguest_timeout_ms = 300\nrequest_timeout_ms = 1000\n";
    let (_scratch, gateway, server) = serving(|server| format!("{limits}{}", granted("ping", server)));
    let busy = with(get(&server.url("/silent")), "spinMs", 950);
    assert_failure(&gateway.steps("ping.fetch", &vec![busy; 50]), "limit-exceeded", "guest_timeout_ms");
}

#[test]
fn a_profile_that_denies_the_network_stops_a_tool_with_hosts_however_it_is_reached() {
    let profile = "default_profile = 'indoors'\n[profiles.indoors]\nchanges = 'allow'\ndeny = ['@network']\n";
    let (_scratch, gateway, server) = serving(|server| format!("{profile}{}", granted("pong", server)));
    let steps = [get(&server.url("/"))];
    for reply in [gateway.steps("pong.fetch", &steps), gateway.steps("ping.relay", &[call("pong.fetch", &steps)])] {
        assert_eq!((&reply["code"], &reply["gate"]["rule"]), (&json!("refused"), &json!("@network")), "{reply}");
    }
    assert_eq!(gateway.step("ping.relay", call("pong.plain", &[])), json!([]));
    assert_eq!(server.take().len(), 0);
}

#[test]
fn an_mcp_that_takes_over_grants_no_more_than_the_gateway_before_it() {
    let server = Server::start();
    let scratch = machine().config(&(granted("ping", &server) + &granted("pong", &server) + "any_method = true"));
    scratch.write("strict.toml", granted("pong", &server) + "state = false");
    let gateway = scratch.serve(&["--config", "strict.toml"]);
    let mut mcp = crate::agents::client::Mcp::launch(&scratch, &[]);
    drop(gateway);
    let host = scratch.await_host(mcp.process().id());
    assert_eq!(host.step("pong.fetch", get(&server.url("/")))["status"], 200);
    host.remedy("ping.fetch", get(&server.url("/")));
    host.remedy("pong.fetch", post(&server.url("/")));
    host.remedy("pong.keep", stored("a"));
    assert_mentions(&run(&scratch, "status --json"), "plugins are granted less");
}
