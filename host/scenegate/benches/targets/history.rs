//! What the history adds to a change in a large project. `SCENEGATE_BENCH_ASSETS` sets another size than 100,000.

use std::path::Path;

use serde_json::{Value, json};

use crate::measure::*;
use crate::support::{Gateway, Scratch};

const SAMPLES: usize = 500;
const EDITED: &str = "Assets/Note.txt";

/// Each asset is a text of 2 KB, with a `.meta`.
fn generate(scratch: &Scratch, assets: usize) -> String {
    for number in 0..assets {
        let path = format!("Game/Assets/{}/{number}.mat", number / 200);
        scratch.write(&path, format!("  m_Value: {number:08}\n").repeat(100));
        scratch.write(&format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {number:032x}\n"));
    }
    scratch.project("Game")
}

/// Its Editor gives one file new bytes at each call, unless that changes an object.
fn gateway_for(scratch: &Scratch, project: &str) -> Gateway {
    let (gateway, file) = (scratch.serve(&["--allow-changes"]), Path::new(project).join(EDITED));
    long_poll(gateway.register_addon("one", project, &[]), move |command| {
        if command["tool"] != "gameobject.create" {
            std::fs::write(&file, command["toolCallId"].to_string()).unwrap();
        }
        json!({"success": true})
    });
    gateway
}

fn change(tool: &str, parameters: Value) -> Value {
    json!({"tool": tool, "parameters": parameters, "confirm": true})
}

pub fn run() {
    let assets = std::env::var("SCENEGATE_BENCH_ASSETS").map_or(100_000, |count| count.parse().unwrap());
    let (keeping, plain) = (Scratch::new(), Scratch::new().config("history = 'off'"));
    // One project, so that both gateways' Editors do the same work.
    let project = generate(&keeping, assets);
    std::thread::sleep(FILE_SETTLING);
    let unknown = change("menu.execute", json!({"menuPath": "Tools/Tidy"}));
    let until_first_change = || milliseconds(&mut || caller(&gateway_for(&keeping, &project), unknown.clone())());
    println!("  Start to first change of unknown reach, {assets} assets: {:.0} ms", until_first_change());
    println!("  The same with the baseline on disk, looking at every file: {:.0} ms", until_first_change());

    let (with, without) = (gateway_for(&keeping, &project), gateway_for(&plain, &project));
    // This waits for the baseline.
    caller(&with, unknown.clone())();
    let named = change("script.write", json!({"path": EDITED, "content": "text", "overwrite": true}));
    for (name, request, target) in [
        ("A change that names a small file", named, Some(5.0)),
        ("A change of unknown reach", unknown, Some(100.0)),
        ("A change that touches no file", change("gameobject.create", json!({"name": "A"})), None),
    ] {
        let [off, on] = compare(SAMPLES, [&mut caller(&without, request.clone()), &mut caller(&with, request)]);
        off.show(&format!("{name}, history off"));
        on.show("The same with history");
        target.into_iter().for_each(|target| at_most("What the history adds, p50", on.p50 - off.p50, target, "ms"));
    }
}
