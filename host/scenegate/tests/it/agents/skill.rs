use serde_json::{Value, json};

use super::as_user;
use crate::support::*;

#[test]
fn the_skill_is_written_for_each_agent_with_model_invocation_off() {
    let scratch = as_user(Scratch::with_probe());
    assert_eq!(scratch.run(&["skill", "rebuild"]).code, 0);
    let skill = scratch.read("user/.claude/skills/scenegate/SKILL.md");
    assert_eq!(skill, scratch.read("user/.openclaw/skills/scenegate/SKILL.md"));
    assert_eq!(skill, scratch.read("user/.agents/skills/scenegate/SKILL.md"));
    assert_mentions(
        &scratch.read("user/.agents/skills/scenegate/agents/openai.yaml"),
        "allow_implicit_invocation: false",
    );
    assert_mentions(&skill.split("---").nth(1).unwrap(), "\ndisable-model-invocation: true\n");
    assert_mentions(&skill.lines().find(|line| line.contains("`probe.echo ")).unwrap(), "*third-party*");
}

#[test]
fn every_tool_has_an_example_that_passes_a_dry_run() {
    let scratch = as_user(Scratch::with_probe().opted_in());
    let gateway = scratch.serve(&["--project", repository().join("examples/demo-project").to_str().unwrap()]);
    let skill = scratch.run(&["skill", "rebuild", "--print"]).stdout;
    let example = |line: &str| {
        let (tool, parameters) = line.strip_prefix("- `")?.split('`').next()?.split_once(" {")?;
        Some((tool.to_owned(), serde_json::from_str(&format!("{{{parameters}")).unwrap()))
    };
    let examples: Vec<(String, Value)> = skill.lines().filter_map(example).collect();
    assert_eq!(examples.len(), scratch.run(&["tools", "--json"]).json()["tools"].as_array().unwrap().len());
    for (tool, parameters) in examples {
        let reply = gateway.execute(json!({"tool": tool, "parameters": parameters, "confirm": true, "dryRun": true}));
        assert_eq!(reply["wouldRun"], true, "{reply}");
    }
}
