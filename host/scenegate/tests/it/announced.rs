//! A newer tool or parameter goes only to an add-on that announced it. Another could have a custom tool of that name.

use scenegate_gate::catalogue;
use serde_json::json;

use crate::support::{Scratch, assert_failure};

#[test]
fn neither_the_stock_nor_the_released_add_on_is_sent_one() {
    // The gateway writes text itself where the add-on cannot.
    let newer = catalogue::tools().iter().filter(|tool| tool.announced && tool.name != "asset.writeText");
    let mut calls: Vec<_> = newer.map(|tool| (tool.name.as_str(), json!(tool.example))).collect();
    assert!(calls.len() >= 14);
    calls.push(("debug.screenshot", json!({"camera": "Main Camera"})));

    for is_stock in [true, false] {
        let scratch = Scratch::new().opted_in();
        let (project, gateway) = (scratch.project("Game"), scratch.serve(&[]));
        let editor = match is_stock {
            true => gateway.stand_in(&project),
            false => gateway.register_addon("one", &project, &[]).answer_with(&project, |_| json!({})),
        };
        for (tool, parameters) in &calls {
            let batch = json!({"commands": [{"tool": tool, "params": parameters}]});
            for reply in [gateway.confirm(tool, parameters.clone()), gateway.confirm("batch.execute", batch)] {
                assert_failure(&reply, "invalid-arguments", "scenegate setup unity");
            }
        }
        editor.assert_only_asked_who();
    }
}
