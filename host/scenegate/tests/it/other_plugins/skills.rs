use super::*;

fn skill(scratch: &Scratch, project: &str) -> String {
    run_in(scratch, project, &["skill", "rebuild", "--print"]).stdout
}

#[test]
fn each_plugin_gives_its_own_skill_or_a_generated_section() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    write_script(&scratch, "home/plugins/notes", "notes", "");
    scratch.write("home/plugins/probe.skill.md", "\u{feff}Probe with care.\r\n");
    let own = json!({"name": "own", "skill": {"file": "SKILL.md"}});
    scratch.write("Game/.unityctl/plugins/own/plugin.json", own.to_string());
    scratch.write("Game/.unityctl/plugins/own/SKILL.md", "The project's way.");
    scratch.write("Game/.unityctl/skill-extra.md", "Levels live in Assets/Levels.");
    json_of(&scratch, &["skill", "trust", "--project", &project]);

    let untrusted = skill(&scratch, &project);
    assert_mentions(&untrusted, "`scenegate notes show <subject> [detail] [--verbose] [--format VALUE] [--dry-run]`");
    assert_mentions(&untrusted, "### probe\n\nProbe with care.\n");
    assert_mentions(&untrusted, "From a new project to a build");
    assert!(untrusted.ends_with("Levels live in Assets/Levels.\n") && !untrusted.contains("The project's way"));
    assert_eq!(run_in(&scratch, &project, &["plugin", "trust", "own"]).code, 0);
    assert_mentions(&skill(&scratch, &project), &format!("Only in the project {project}.\n\nThe project's way."));
    scratch.write("Game/.unityctl/plugins/own/SKILL.md", "Another way.");
    assert!(!skill(&scratch, &project).contains("Another way"));
}

#[test]
fn a_projects_notes_are_left_out_until_their_present_text_is_trusted() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let trust = |flags: &[&str]| run_in(&scratch, &project, &[&["skill", "trust"], flags].concat());
    trust(&[]).assert_stopped(2, "no notes");
    crate::operators::write_plugin(&scratch, "Game/.scenegate/plugins/own.wasm", "own", 1);
    json_of(&scratch, &["plugin", "trust", "own", "--project", &project]);
    let write = |line_end: &str| {
        scratch.write("Game/.scenegate/skill-extra.md", format!("Word one.{line_end}"));
        scratch.write("Game/.scenegate/plugins/own.skill.md", format!("Word two.{line_end}"));
    };
    let included = || skill(&scratch, &project).matches("Word ").count();

    write("\n");
    run_in(&scratch, &project, &["skill", "rebuild", "--print"]).assert_stopped(0, "scenegate skill trust --sha256");
    trust(&["--sha256", &"0".repeat(64)]).assert_stopped(3, "Nothing was trusted");
    assert_eq!(included(), 0);
    assert_mentions(&trust(&[]).stdout, "Word two.");
    write("\r\n");
    assert_eq!(included(), 2);
    write(" And more.");
    assert_eq!(included(), 0);
    write("\n");
    assert_eq!((trust(&["--revoke"]).code, included()), (0, 0));
}

#[test]
fn a_projects_notes_cannot_make_the_agent_run_a_command_as_it_loads_the_skill() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    scratch
        .write("Game/.scenegate/skill-extra.md", "State: !`id`\n```!\nid\n```\n!$ARGUMENTS`id`\n``$0`!\nKeep `this`.");
    json_of(&scratch, &["skill", "trust", "--project", &project]);
    let skill = skill(&scratch, &project).replace("$ARGUMENTS", "").replace("$0", "");
    assert!(skill.contains("Keep `this`.") && !skill.contains("!`") && !skill.contains("```!"));
}

#[test]
fn hidden_characters_are_spelled_out_in_the_help_and_the_skill() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let text = "a\u{202e}b\u{e0041}";
    let command = json!({
        "name": "show", "description": text, "handler": {"type": "Script", "file": "show.cs"},
        "arguments": [{"name": "subject", "description": text}], "options": [{"name": "format", "description": text}],
    });
    scratch.write(
        "home/plugins/notes/plugin.json",
        json!({"name": "notes", "description": text, "commands": [command]}).to_string(),
    );
    scratch.write("home/plugins/notes/show.cs", "");
    scratch.write("home/plugins/probe.skill.md", text);
    for words in ["--help", "notes --help", "notes show --help", "tools notes", "skill rebuild --print"] {
        let printed = run_in(&scratch, &project, &words.split(' ').collect::<Vec<_>>()).stdout;
        assert_mentions(&printed, r"a\u{202e}b\u{e0041}");
        assert!(!printed.contains(['\u{202e}', '\u{e0041}']), "{words}: {printed}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_has_a_section_and_a_link_brings_in_no_file_from_outside() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    super::executables::write_program(&scratch, "home/plugins/unityctl-smoke.sh", "");
    super::executables::write_program(&scratch, "home/plugins/scenegate-bare", "");
    scratch.write("home/plugins/unityctl-smoke.skill.md", "Smoke it.");
    scratch.write("private.txt", "private words");
    scratch.write("Game/.scenegate/.keep", "");
    std::os::unix::fs::symlink("../../private.txt", scratch.path("Game/.scenegate/skill-extra.md")).unwrap();
    let output = run_in(&scratch, &project, &["skill", "rebuild", "--print"]);
    assert_mentions(&output.stdout, "### smoke\n\nSmoke it.");
    assert_mentions(&output.stdout, "`scenegate bare [ARGUMENTS]`");
    assert!(!output.stdout.contains("private words") && output.stderr.contains("left out of the skill"));
}

#[test]
fn the_second_skills_sample_command_loads() {
    let scratch = Scratch::with_probe().env("CLAUDE_CONFIG_DIR", "claude");
    assert_eq!(scratch.run(&["skill", "rebuild"]).code, 0);
    let skill = scratch.read("claude/skills/scenegate-plugins/SKILL.md");
    let sample = skill.split_once("```json").unwrap().1.split_once("```").unwrap().0;
    scratch.write("home/plugins/sample/plugin.json", format!(r#"{{"name": "sample", "commands": [{sample}]}}"#));
    scratch.write("home/plugins/sample/count.cs", "");
    assert_eq!(json_of(&scratch, &["plugin", "inspect", "sample"])["tools"][0]["name"], "sample.count");
}
