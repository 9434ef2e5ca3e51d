use std::fs;

use super::stdout_of;
use crate::support::{Output, Scratch, assert_mentions, repository};

#[test]
fn a_plugin_is_made_in_the_project_or_the_home_or_the_working_directory() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    let create = |name: &str, folder: &str, more: &[&str]| {
        let mut command = scratch.command(&[&["plugin", "create", name, "--lang", "js"], more].concat());
        stdout_of(Output::of(command.current_dir(scratch.path(folder))))
    };
    assert_mentions(&create("near", "Game/Assets", &[]), "scenegate plugin build near --trust\n");
    assert_mentions(&create("named", "", &["--project", &project]), &format!("--trust --project '{project}'\n"));
    assert_mentions(&create("mine", "Game", &["-g"]), "scenegate plugin build mine\n");
    create("loose", "", &[]);
    for folder in ["Game/.scenegate/plugins/near", "Game/.scenegate/plugins/named", "home/plugins/mine", "loose"] {
        let name = folder.rsplit('/').next().unwrap();
        assert_mentions(&scratch.read(&format!("{folder}/plugin.js")), &format!("name: \"{name}\""));
        assert_mentions(&scratch.read(&format!("{folder}/tests/tagged.json")), &format!("\"{name}.tagged\""));
    }
}

#[test]
fn each_language_gets_its_sdk_and_the_wit_from_the_binary() {
    let scratch = Scratch::new();
    let same = |written: &str, ours: &str| {
        assert_eq!(scratch.read(written), fs::read_to_string(repository().join(ours)).unwrap(), "{written}");
    };
    for language in ["rust", "js", "python"] {
        stdout_of(scratch.run(&["plugin", "create", language, "--lang", language]));
        assert_mentions(&scratch.read(&format!("{language}/.gitignore")), "/scenegate-sdk");
    }
    same("rust/scenegate-sdk/rust/sdk/src/lib.rs", "guest-tools/sdk/src/lib.rs");
    same("rust/scenegate-sdk/wit/1.1.0/plugin.wit", "wit/1.1.0/plugin.wit");
    same("js/scenegate-sdk/scenegate.js", "guest-tools/sdk/js/scenegate.js");
    same("js/scenegate-sdk/wit/deps/plugin.wit", "wit/1.1.0/plugin.wit");
    same("python/scenegate-sdk/scenegate.py", "guest-tools/sdk/python/scenegate.py");
    same("python/scenegate-sdk/wit/plugin.wit", "wit/1.1.0/plugin.wit");
}

#[test]
fn the_rust_sdk_has_the_dependencies_that_it_is_tested_with() {
    let read = |file: &str| fs::read_to_string(repository().join(file)).unwrap().parse::<toml::Table>().unwrap();
    let dependencies = |manifest: toml::Table| {
        let for_wasm = &manifest["target"][r#"cfg(target_family = "wasm")"#]["dependencies"];
        [&manifest["dependencies"], for_wasm].into_iter().flat_map(|table| table.as_table().unwrap().clone()).collect()
    };
    let (workspace, own): (_, Vec<(String, toml::Value)>) =
        (read("Cargo.toml"), dependencies(read("guest-tools/sdk/Cargo.toml")));
    let inherited =
        own.into_iter().map(|(name, _)| (name.clone(), workspace["workspace"]["dependencies"][&name].clone()));
    assert_eq!(dependencies(read("guest-tools/sdk/standalone.toml")), inherited.collect::<Vec<_>>());
}

#[test]
fn a_bad_name_makes_nothing() {
    let scratch = Scratch::new();
    for (name, words) in
        [("../out", "lower-case"), ("My Tool", "lower-case"), ("", "lower-case"), ("scene", "reserved")]
    {
        scratch.run(&["plugin", "create", name, "--lang", "rust", "-g"]).assert_stopped(2, words);
    }
    assert!(!scratch.path("home/plugins").exists() && !scratch.path("home/out").exists());
}

#[test]
fn nothing_that_exists_is_overwritten() {
    let scratch = Scratch::new();
    scratch.write("census/plugin.py", "my work");
    scratch.run(&["plugin", "create", "census", "--lang", "python"]).assert_stopped(2, "exists already");
    assert_eq!(scratch.read("census/plugin.py"), "my work");

    scratch.write("home/plugins/Other.wasm", "someone's plugin");
    scratch.run(&["plugin", "create", "other", "--lang", "python"]).assert_stopped(2, "would replace");
}

#[test]
fn a_name_that_can_never_be_allowlisted_gets_a_warning() {
    let made = Scratch::new().run(&["plugin", "create", "build-stats", "--lang", "js"]);
    made.assert_stopped(0, "No tool of build-stats can be allowlisted");
}

#[test]
fn a_missing_toolchain_is_named_with_the_command_that_installs_it() {
    let scratch = Scratch::new().env("PATH", "");
    for (language, installer) in [("rust", "rustup"), ("js", "node"), ("python", "python")] {
        stdout_of(scratch.run(&["plugin", "create", language, "--lang", language, "-g"]));
        let built = scratch.run(&["plugin", "build", language]);
        built.assert_stopped(2, "is not on PATH");
        assert_mentions(&built.stderr.split_once("run: ").unwrap().1.to_lowercase(), installer);
    }
}

#[test]
fn csharp_makes_a_script_plugin_that_the_printed_steps_reach() {
    let scratch = Scratch::new();
    scratch.project("Game");
    let run = |arguments: &[&str]| Output::of(scratch.command(arguments).current_dir(scratch.path("Game")));
    let made = stdout_of(run(&["plugin", "create", "greeter", "--lang", "csharp"]));
    let steps = made.lines().filter_map(|line| line.strip_prefix("  scenegate "));
    let [trusted, called] = &Vec::from_iter(steps.map(|step| run(&Vec::from_iter(step.split(' ')))))[..] else {
        panic!("{made}");
    };
    assert_eq!(trusted.code, 0, "{}", trusted.stderr);
    called.assert_stopped(3, "greeter.hello");
    assert_mentions(&scratch.read("home/config.toml"), "plugin = \"greeter\"");
}

#[test]
fn with_no_language_it_makes_a_script_plugin_as_unityctl_does() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    stdout_of(scratch.run(&["plugin", "create", "my-tool", "--project", &project]));
    stdout_of(scratch.run(&["plugin", "create", "mine", "--global"]));
    assert_mentions(&scratch.read("Game/.scenegate/plugins/my-tool/plugin.json"), "\"my-tool\"");
    assert_mentions(&scratch.read("home/plugins/mine/hello.cs"), "Main");
}
