use super::*;

fn answer(command: &Value) -> Value {
    match command["tool"].as_str().unwrap() {
        "console.getLogs" => json!({"logs": [
            {"time": "10:00:00", "type": "Log", "msg": command["arguments"].to_string()},
            {"time": "10:00:01", "type": "CompileError", "msg": "CS1002"},
        ]}),
        "debug.screenshot" => {
            json!({"path": "/Game/Temp/a.png", "asked": command["arguments"], "image": {"mimeType": "image/png", "data": "UE5H"}})
        }
        tool => json!({"ran": tool}),
    }
}

#[test]
fn each_change_passes_the_gate() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &scratch.project("Game"), answer);
    for (words, tool) in
        [(["logs", "clear"], "console.clear"), (["play", "enter"], "app.play"), (["play", "exit"], "app.stop")]
    {
        scratch.run(&words).assert_stopped(3, &format!("{tool} was refused"));
        assert_eq!(json_of(&scratch, &[&words[..], &["--confirm"]].concat())["ran"], tool);
        assert_eq!(json_of(&scratch, &[&["--dry-run", "--confirm"], &words[..]].concat())["executed"], false);
    }
    assert_eq!(json_of(&scratch, &["play", "status"])["ran"], "app.getState");
}

#[test]
fn logs_and_pictures_come_in_unityctls_shapes() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &scratch.project("Game"), answer);
    let entries = json_of(&scratch, &["logs", "-n", "1000"])["entries"].take();
    assert_eq!((&entries[0]["message"], &entries[1]["level"]), (&json!(r#"{"count":1000}"#), &json!("Error")));
    assert_mentions(&scratch.run(&["logs"]).stdout, "\n10:00:01 Error: CS1002\n");

    assert_eq!(json_of(&scratch, &["screenshot", "capture"]), json!({"path": "/Game/Temp/a.png", "asked": {}}));
    let saved = json_of(&scratch, &["screenshot", "capture", "shots/b.png", "--width", "64"]);
    assert_eq!((&saved["asked"], scratch.read("shots/b.png").as_str()), (&json!({"width": 64}), "PNG"));
}
