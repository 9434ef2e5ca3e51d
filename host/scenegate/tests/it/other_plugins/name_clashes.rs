//! A plugin that has the name of a built-in command.

use super::*;
use crate::operators::write_plugin;

const ADVICE: &str = "`scenegate plugin run stop` reaches";

#[test]
fn the_built_in_command_runs_and_says_how_to_reach_the_plugin() {
    let scratch = Scratch::new().config("[[read_only]]\ntool = 'stop.get'");
    assert!(!scratch.run(&["stop"]).stderr.contains(ADVICE));
    write_plugin(&scratch, "home/plugins/stop.wasm", "stop", 7);
    assert_eq!(scratch.run(&["plugin", "run", "stop", "get"]).stdout, "7\n");

    let gateway = scratch.serve(&[]);
    assert_eq!(scratch.run(&["plugin", "run", "Stop", "get", "--json"]).json()["result"], 7);
    assert_mentions(&scratch.run(&["plugin", "run", "stop", "--help"]).stdout, "get");
    assert_mentions(&scratch.run(&["doctor"]).stdout, ADVICE);
    assert_eq!(scratch.published().unwrap()["pid"], gateway.process.id());
    scratch.run(&["stop"]).assert_stopped(0, ADVICE);
    assert_eq!(scratch.published(), None);
}

#[test]
fn the_plugins_own_command_line_gets_that_advice_and_stops_nothing() {
    let scratch = Scratch::new();
    write_script(&scratch, "home/plugins/stop", "stop", "the code");
    let _gateway = scratch.serve(&[]);
    for command in [&["stop", "show", "a"][..], &["--dry-run", "stop"], &["--dry-run", "stop", "show"]] {
        scratch.run(command).assert_stopped(2, ADVICE);
    }
    assert_mentions(&scratch.run(&["--dry-run", "plugin", "run", "stop", "show", "a"]).stdout, "Dry run:");
    assert!(scratch.published().is_some());
}

#[test]
fn plugin_run_reaches_no_built_in_command() {
    Scratch::new().run(&["plugin", "run", "status"]).assert_stopped(2, "no command or plugin");
}
