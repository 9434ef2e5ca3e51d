//! Faults that users reported against other Unity bridges. Those about a server's life are in `hosting`.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::{Value, json};

use super::client::{HTTP, Mcp, each_way};
use crate::support::*;

fn listed_tools() -> Vec<Value> {
    // Any program will do to make the list its longest.
    let scratch =
        Scratch::with_probe().config(&format!("[unity_cli]\nbin = {}", json!(env!("CARGO_BIN_EXE_scenegate"))));
    let mut response = Mcp::launch(&scratch, &[]).request("tools/list", json!({}));
    serde_json::from_value(response["result"]["tools"].take()).unwrap()
}

#[test]
fn the_address_is_published_as_ipv4_and_localhost_is_accepted() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    assert!(gateway.http.url.starts_with("http://127.0.0.1:"), "{}", gateway.http.url);
    let (bearer, host) = (gateway.bearer(), gateway.http.url.replace("http://127.0.0.1", "localhost"));
    let headers = [
        ("Authorization", bearer.as_str()),
        ("Host", &host),
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello});
    assert_mentions(&gateway.http.send("POST", "/mcp", &headers, request.to_string()).text, "2025-06-18");
}

#[test]
fn a_configured_proxy_sees_nothing() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let url = format!("http://{}", proxy.local_addr().unwrap());
    let variables = ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
    let scratch = variables.iter().fold(Scratch::new(), |scratch, name| scratch.env(name, &url));
    let scratch = scratch.env("NO_PROXY", "").env("no_proxy", "");
    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    result_of(Mcp::launch(&scratch, &[]).call("unity_read", json!({"tool": "scene.list"})));
    assert_eq!(proxy.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_huge_reply_is_cut_to_valid_json_and_the_rest_can_be_read() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game").answer_with("/a", |command| match command["tool"].as_str() {
        Some("scene.list") => json!({"result": {"objects": Value::from_iter((0..50_000).map(|id| json!({"id": id})))}}),
        _ => json!({"result": {"log": format!("{}end", "é".repeat(10 << 20))}}),
    });
    let mut mcp = Mcp::connect(HTTP, &scratch, &gateway);
    let more = |mcp: &mut Mcp, reply: &Value, offset: &Value| {
        assert!(reply.to_string().len() <= 60_000);
        let note = &reply["truncated"];
        mcp.call(
            "unity_more",
            json!({"replyId": note["replyId"], "pointer": note["cuts"][0]["pointer"], "offset": offset}),
        )
    };

    let list = mcp.call("unity_read", json!({"tool": "scene.list"}));
    let shown = json!(list["result"]["objects"].as_array().unwrap().len());
    assert_eq!(list["truncated"]["cuts"], json!([{"pointer": "/result/objects", "offset": shown, "total": 50_000}]));
    assert_eq!(more(&mut mcp, &list, &shown)["result"][0]["id"], shown);

    let log = mcp.call("unity_read", json!({"tool": "scene.getActive"}));
    assert_eq!(result_of(more(&mut mcp, &log, &json!((10 << 20).to_string()))), "end");
    assert_eq!(editor.take_tools(), ["scene.list", "scene.getActive"]);

    let forgotten = mcp.call("unity_more", json!({"replyId": "0", "pointer": "", "offset": 0}));
    assert_failure(&forgotten, "invalid-arguments", "no longer kept");
}

#[test]
fn the_output_cap_is_the_operators() {
    let scratch = Scratch::new().config("[limits]\noutput_max_bytes = 2000");
    let gateway = scratch.serve(&[]);
    each_way(&scratch, &gateway, |mcp| {
        let reply = mcp.call("unity_tools", json!({}));
        assert!(reply.to_string().len() <= 2_000 && reply["truncated"].is_object(), "{reply}");
    });
}

#[test]
fn stringified_arguments_are_converted_before_the_gate() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let mut mcp = Mcp::connect(HTTP, &scratch, &gateway);
    let commands = json!([{"tool": "gameobject.delete", "params": {"name": "Player"}}]).to_string();
    let batch =
        json!({"tool": "batch.execute", "parameters": json!({"commands": commands}).to_string(), "confirm": "false"});
    assert_failure(&mcp.call("unity_execute", batch), "refused", "gameobject.delete");
    editor.assert_untouched();

    let parameters = json!({"name": "123", "x": "2.5", "y": "2", "z": 2}).to_string();
    result_of(
        mcp.call("unity_execute", json!({"tool": "transform.setScale", "parameters": parameters, "confirm": "true"})),
    );
    assert_eq!(editor.take_received()[0]["arguments"], json!({"name": "123", "x": 2.5, "y": 2, "z": 2}));
}

#[test]
fn tool_names_suit_the_strictest_client_and_annotations_are_true() {
    for tool in listed_tools() {
        let name = tool["name"].as_str().unwrap();
        assert!(name.len() <= 40 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'), "{name}");
        let can_change = tool["inputSchema"]["properties"]["confirm"].is_object();
        let hints = (&tool["annotations"]["readOnlyHint"], &tool["annotations"]["destructiveHint"]);
        assert_eq!(hints, (&json!(!can_change), &json!(can_change)), "{name}");
    }
}

#[test]
fn every_parameter_has_one_plain_type() {
    fn check(schema: &Value) {
        let plain = ["type", "description", "properties", "required", "additionalProperties", "items"];
        assert!(schema.as_object().unwrap().keys().all(|key| plain.contains(&key.as_str())), "{schema}");
        if schema["type"].as_str().unwrap() == "array" {
            check(&schema["items"]);
        }
        schema["properties"].as_object().into_iter().flat_map(|properties| properties.values()).for_each(check);
    }
    for tool in listed_tools() {
        assert_eq!(tool["inputSchema"]["type"], "object");
        check(&tool["inputSchema"]);
    }
}

#[test]
fn the_list_of_tools_is_small() {
    let tools = listed_tools();
    assert!((10..=12).contains(&tools.len()) && json!(tools).to_string().len() <= 12_000);
}
