use serde_json::json;

use super::package_with;
use crate::support::{Scratch, assert_failure, result_of};

#[test]
fn only_a_sound_package_from_a_known_folder_reaches_the_editor() {
    let scratch = Scratch::new().opted_in();
    let (project, gateway) = (scratch.project("Game"), scratch.serve(&[]));
    let addon = json!({"protocol": 1, "processId": 1, "projectPath": project, "instanceId": "one", "heldCalls": [],
                       "features": ["asset.importPackage"]});
    let session = gateway.register_with(json!({"project": "Game", "version": "6000.0.1f1", "scenegate": addon}));
    let editor = session.answer_with(&project, |_| json!({"success": true}));
    for file in ["home/downloads/Good.unitypackage", "elsewhere/Good.unitypackage"] {
        scratch.write(file, package_with("Assets/Props/Spin.cs"));
    }
    scratch.write("Game/Bad.unitypackage", package_with("Assets/../../x"));

    let refused = [
        ("Bad.unitypackage".into(), "refused", "Do not import it"),
        (scratch.text_path("elsewhere/Good.unitypackage"), "invalid-arguments", "Move it into"),
        ("../elsewhere/Good.unitypackage".into(), "invalid-arguments", "must not climb"),
        (scratch.text_path("home/operator.token"), "invalid-arguments", "a .unitypackage file"),
    ];
    for (path, code, words) in refused {
        let import = json!({"tool": "asset.importPackage", "params": {"path": path}});
        assert_failure(&gateway.call("asset.inspectPackage", json!({"path": path})), code, words);
        assert_failure(&gateway.confirm("asset.importPackage", json!({"path": path})), code, words);
        assert_failure(&gateway.confirm("batch.execute", json!({"commands": [import]})), code, words);
    }
    let good = json!({"path": scratch.text_path("home/downloads/Good.unitypackage")});
    assert_failure(&gateway.call("asset.importPackage", good.clone()), "refused", "confirm");
    editor.assert_untouched();

    result_of(gateway.confirm("asset.importPackage", good));
    assert_eq!(editor.take_tools(), ["asset.importPackage"]);
}
