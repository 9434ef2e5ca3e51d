//! A pin on a released build of the bundled plugin holds for a later build, and grants nothing more.

use scenegate_gate::Risk::{ProjectChanging, ReadOnly};
use scenegate_gate::{Call, DeclaredTool, Digest, Manifest, Plugin, Risk, decide};
use serde_json::json;

use crate::world::World;

/// The risk of each tool of a later build, when `old` and `turned` are pinned to `pin`.
fn risks(pin: Digest, earlier_builds: &[Digest]) -> Vec<Risk> {
    let tools = [("lint.old", ReadOnly), ("lint.added", ReadOnly), ("lint.turned", ProjectChanging)];
    let declare = |(name, access): (&str, Risk)| DeclaredTool {
        name: name.into(),
        description: String::new(),
        access,
        input_schema: "{}".into(),
        editor_tools: Vec::new(),
        ..DeclaredTool::default()
    };
    let tools = tools.map(declare).into();
    let manifest = Manifest { name: "lint".into(), version: "2".into(), tools, ..Manifest::default() };
    let plugin = Plugin::check("lint", Digest::of(b"later"), earlier_builds, manifest).unwrap();
    let world = World::default().allowing(&[("lint.old", Some(pin)), ("lint.turned", Some(pin))]);
    let risk = |tool| decide(&world.policy, Call::to_plugin(tool, &json!({})), false).verdict().risk;
    plugin.tools.iter().map(risk).collect()
}

#[test]
fn a_pin_on_any_earlier_build_holds_for_the_read_only_tools_that_it_names() {
    let builds = [Digest::of(b"first"), Digest::of(b"second")];
    for pin in builds {
        assert_eq!(risks(pin, &builds), [ReadOnly, ProjectChanging, ProjectChanging]);
    }
}

#[test]
fn a_pin_on_other_bytes_holds_for_nothing() {
    let released = Digest::of(b"first");
    assert_eq!(risks(Digest::of(b"a stranger's"), &[released]), [ProjectChanging; 3]);
    assert_eq!(risks(released, &[]), [ProjectChanging; 3]);
}
