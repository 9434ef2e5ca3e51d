//! Installing, inspecting, trusting and allowing plugins. Registries and HTTPS are in `.ci/suites/registry.sh`.

mod allow;
mod config_edits;
mod installs;
mod trust;

use scenegate_gate::Digest;
use serde_json::Value;

use crate::support::component::Component;
use crate::support::*;

/// Runs a command that must succeed, with `--json`.
#[track_caller]
pub fn json_of(scratch: &Scratch, arguments: &[&str]) -> Value {
    let output = scratch.run(&[arguments, &["--json"]].concat());
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    output.json()
}

#[track_caller]
pub fn find<'a>(items: &'a Value, key: &str, value: &str) -> &'a Value {
    let found = items.as_array().unwrap().iter().find(|item| item[key] == value);
    found.unwrap_or_else(|| panic!("no {key} is {value} in {items}"))
}

/// Writes a plugin whose tool `<name>.get` returns `number`, and gives its digest.
pub fn write_plugin(scratch: &Scratch, file: &str, name: &str, number: u32) -> String {
    let bytes = Component::new(name, &number.to_string()).build();
    scratch.write(file, &bytes);
    Digest::of(&bytes).to_string()
}
