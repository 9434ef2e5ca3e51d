use serde_json::{Value, json};

use super::client::{Era, Mcp, each_way};
use crate::support::*;

fn read(mcp: &mut Mcp, uri: &str) -> Value {
    let contents = mcp.request("resources/read", json!({"uri": uri}))["result"]["contents"][0].take();
    assert_eq!((&contents["uri"], &contents["mimeType"]), (&json!(uri), &json!("application/json")));
    serde_json::from_str(contents["text"].as_str().unwrap()).unwrap()
}

#[test]
fn each_listed_resource_is_its_tool_in_a_live_editor() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let expected = [
        ("scene/hierarchy", "debug.hierarchy", json!({"depth": 3})),
        ("scene/active", "scene.getActive", json!({})),
        ("project/scripts", "script.list", json!({})),
        ("project/scenes", "scene.list", json!({})),
        ("project/assets", "asset.find", json!({})),
        ("editor/state", "app.getState", json!({})),
        ("console/logs", "console.getLogs", json!({"count": 50})),
        ("session/info", "session.getInfo", json!({})),
    ];
    each_way(&scratch, &gateway, |mcp| {
        let listed = mcp.request("resources/list", json!({}))["result"]["resources"].take();
        assert_eq!(listed.as_array().unwrap().len(), expected.len());
        for (resource, (path, tool, arguments)) in listed.as_array().unwrap().iter().zip(&expected) {
            assert_eq!(resource["uri"], format!("unity://{path}"));
            assert_eq!(read(mcp, resource["uri"].as_str().unwrap())["source"], "editor");
            assert_eq!(editor.take_received().pop().unwrap(), json!({"tool": tool, "arguments": arguments}));
        }
        let missing = mcp.request("resources/read", json!({"uri": "unity://scene/secrets"}));
        assert_eq!(missing["error"]["code"], if mcp.era == Era::Of2025 { -32002 } else { -32602 });
    });
}

#[test]
fn every_resource_answers_from_the_saved_project() {
    let scratch = Scratch::new();
    for file in ["Scenes/Menu.unity", "Scripts/Player.cs", "Materials/RedMetal.mat", "Materials/Steel.mat"] {
        let content = std::fs::read(repository().join("examples/demo-project/Assets").join(file)).unwrap();
        scratch.write(&format!("Game/Assets/{file}"), content);
    }
    scratch.write("Game/Logs/Editor.log", "Assets/Scripts/Player.cs(3,1): error CS1002: ; expected\n");
    let mut mcp = Mcp::launch(&scratch, &["--project", &scratch.project("Game")]);
    for resource in mcp.request("resources/list", json!({}))["result"]["resources"].as_array().unwrap() {
        let reply = read(&mut mcp, resource["uri"].as_str().unwrap());
        assert_eq!(reply["source"], "offline", "{resource}: {reply}");
    }
    assert_mentions(&read(&mut mcp, "unity://project/scripts"), "Assets/Scripts/Player.cs");
    assert_mentions(&read(&mut mcp, "unity://console/logs"), "CS1002");
    assert_mentions(&read(&mut mcp, "unity://editor/state")["warnings"], "session.getInfo answered in place");

    let found = read(&mut mcp, "unity://project/assets?query=Red%4Detal&type=Material").to_string();
    assert!(found.contains("RedMetal.mat") && !found.contains("Steel.mat"), "{found}");
    assert_eq!(read(&mut mcp, "unity://project/scripts?folder=../..")["success"], false);
}
