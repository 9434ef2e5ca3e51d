use scenegate_gate::catalogue;
use serde_json::json;

use crate::world::*;

#[test]
fn a_path_is_sent_in_one_spelling() {
    for typed in [r"Assets\Señal 1\a.cs", "./assets//Señal 1/./a.cs", "ASSETS/Señal 1/a.cs/"] {
        assert_eq!(sent("script.read", json!({"path": typed})), json!({"path": "Assets/Señal 1/a.cs"}));
    }
}

#[test]
fn no_path_parameter_of_any_tool_leaves_the_project() {
    let escapes = [
        "/etc/hosts",
        "../x",
        "Assets/../../x",
        r"Assets\..\..\x",
        "Assets/.. /x",
        r"C:\x",
        r"\\host\share",
        "~/x",
        "AssetsX/y",
        "Library/x",
        "Temp/x",
        "Assets/a\0/b",
        "Assets/a.cs:stream/b",
        "Assets/Outside/x",
    ];
    let mut checked = 0;
    for tool in catalogue::tools() {
        let is_path = |name: &str| match tool.name.as_str() {
            "input.clickUI" => false,
            "prefab.create" => name == "path",
            "scene.load" | "scene.getData" if name == "name" => true,
            _ => ["path", "folder", "source", "destination", "material", "scene", "filename"].contains(&name),
        };
        for name in tool.signature.params.keys().filter(|name| is_path(name)) {
            for escape in escapes {
                let mut arguments = tool.example.clone();
                arguments.insert(name.clone(), json!(escape));
                assert_invalid(&tool.name, json!(arguments), name);
            }
            checked += 1;
        }
    }
    assert!(checked > 40);
}

#[test]
fn the_package_cache_is_for_reads_alone() {
    let path = json!({"path": "Library/PackageCache/com.a/b.cs"});
    assert_eq!(sent("script.read", path.clone()), path);
    assert_invalid("asset.delete", path, "Assets, Packages, ProjectSettings");
}

#[test]
fn what_the_editor_makes_a_path_from_is_confined_too() {
    assert_invalid("material.create", json!({"name": "../../x"}), "climb");
    assert_invalid("material.create", json!({"name": "../../x", "path": "Assets/Folder"}), "climb");
    assert_invalid("prefab.create", json!({"source": "Outside/x"}), "leads outside");
    assert_invalid("texture.create", json!({"path": "Assets/Trap"}), "leads outside");
    assert_invalid("package.add", json!({"package": "file:../../x"}), "outside the project");
    assert_invalid("package.add", json!({"package": "com.a@FILE:/x"}), "outside the project");
    assert_invalid("build.player", json!({"name": "../x"}), "bare file name");
    assert!(approved("prefab.create", json!({"source": "id:-12"})).is_ok());
    assert!(approved("package.add", json!({"package": "https://example.com/a.git?path=/b"})).is_ok());
}

#[test]
fn a_screenshot_has_a_bare_png_name() {
    assert!(approved("debug.screenshot", json!({"filename": "Shot 1.PNG"})).is_ok());
    for name in ["a.cs", "../a.png", r"b\a.png", "/a.png", "C:a.png", " "] {
        assert_invalid("debug.screenshot", json!({"filename": name}), "filename");
    }
}

#[test]
fn the_stock_addons_config_is_not_read() {
    for path in ["Assets/Resources/OpenClawConfig.asset", "Assets/openclawconfig 1.ASSET.", "Assets/Alias.asset"] {
        assert_invalid("script.read", json!({"path": path}), "OpenClawConfig");
        assert_invalid("scriptableobject.load", json!({"path": path}), "OpenClawConfig");
    }
    assert!(approved("script.read", json!({"path": "Packages/a/OpenClawConfig.cs"})).is_ok());
}
