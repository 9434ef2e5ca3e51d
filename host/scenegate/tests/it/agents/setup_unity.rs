//! `scenegate setup unity`

use crate::support::*;

const PACKAGE: &str = "Game/Packages/com.scenegate.editor";

fn set_up(scratch: &Scratch, flags: &[&str]) -> Output {
    scratch.run(&[&["setup", "unity", "--project", &scratch.project("Game")], flags].concat())
}

fn installed(scratch: &Scratch) -> bool {
    let ours = std::fs::read(repository().join("unity-addon/package.json")).unwrap();
    std::fs::read(scratch.path(&format!("{PACKAGE}/package.json"))).is_ok_and(|theirs| theirs == ours)
}

#[test]
fn it_installs_the_package_once_and_updates_it_without_losing_edits() {
    let scratch = Scratch::new();
    assert_mentions(&set_up(&scratch, &["--print"]).stdout, "Would write");
    assert!(!scratch.path("Game/Packages").exists());
    assert_mentions(&set_up(&scratch, &[]).stdout, "Installed");
    assert!(installed(&scratch) && scratch.path(&format!("{PACKAGE}/Editor.meta")).exists());

    let manifest = format!("{PACKAGE}/package.json");
    scratch.write(&manifest, scratch.read(&manifest).replace('\n', "\r\n"));
    assert_mentions(&set_up(&scratch, &[]).stdout, "up to date");

    scratch.write(&manifest, "edited");
    scratch.write(&format!("{PACKAGE}/Editor/Old.cs"), "");
    assert_mentions(&set_up(&scratch, &[]).stdout, "Updated");
    assert!(installed(&scratch) && !scratch.path(&format!("{PACKAGE}/Editor/Old.cs")).exists());
    assert_eq!(scratch.read("Game/.scenegate/replaced/com.scenegate.editor-1/package.json"), "edited");
    assert_eq!(std::fs::read_dir(scratch.path("Game/Packages")).unwrap().count(), 1);
}

#[test]
fn the_stock_package_is_replaced_only_when_asked() {
    let scratch = Scratch::new();
    let stock = "    \"com.tomleelive.openclaw-unity-plugin\": \"https://git.example/OpenClaw.git\",\r\n";
    let manifest =
        format!("\u{feff}{{\r\n  \"dependencies\": {{\r\n{stock}    \"com.unity.ugui\": \"2.0.0\"\r\n  }}\r\n}}\r\n");
    scratch.write("Game/Packages/manifest.json", &manifest);
    scratch.write("Game/Assets/Plugins/Claw/Runtime/OpenClawTools.cs", "theirs");
    scratch.write("Game/Assets/Plugins/Claw.meta", "guid");

    set_up(&scratch, &[]).assert_stopped(2, "--replace-stock");
    assert!(!installed(&scratch) && scratch.read("Game/Packages/manifest.json") == manifest);

    set_up(&scratch, &["--replace-stock"]).assert_stopped(2, "may hold your own files");
    scratch.write("Game/Assets/Plugins/Claw/package.json", "{}");
    assert_eq!(set_up(&scratch, &["--replace-stock"]).code, 0);
    assert!(installed(&scratch));
    assert_eq!(scratch.read("Game/Packages/manifest.json"), manifest.replace(stock, ""));
    assert_eq!(std::fs::read_dir(scratch.path("Game/Assets/Plugins")).unwrap().count(), 0);
    assert_eq!(scratch.read("Game/.scenegate/replaced/Claw-1/Runtime/OpenClawTools.cs"), "theirs");
    assert_mentions(&set_up(&scratch, &[]).stdout, "up to date");
}

#[test]
fn it_needs_a_project_with_a_readable_manifest() {
    let scratch = Scratch::new();
    scratch.run(&["setup", "unity"]).assert_stopped(2, "--project");
    assert_ne!(scratch.run(&["setup", "unity", "--project", "."]).code, 0);
    assert!(!scratch.path("Packages").exists());
    scratch.write("Game/Packages/manifest.json", "<<<<<<< HEAD");
    set_up(&scratch, &[]).assert_stopped(2, "manifest.json is not valid");
    assert!(!installed(&scratch));
}
