//! Every command and flag of the release is still accepted.

use super::machine::Machine;
use super::samples::{self, items, json_lines, words};

/// A last `--help` stops the command once all before it has been parsed, so nothing runs.
#[test]
fn every_command_flag_short_flag_and_choice_is_still_accepted() {
    let machine = Machine::new();
    for released in json_lines(&samples::text("commands.jsonl")) {
        let command: Vec<&str> = words(&released["command"]).collect();
        let run = |form: &[&str]| machine.run(&[&command, form, &["--help"]].concat());
        for form in items(&released["forms"]).map(|form| words(form).collect::<Vec<_>>()) {
            let output = run(&form);
            assert_eq!(output.code, 0, "{command:?} {form:?}: {}", output.stderr);
        }
        assert_eq!(run(&["--no-such-flag"]).code, 2, "{command:?} takes any flag, so the above shows nothing");
    }
}
