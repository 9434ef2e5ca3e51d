//! A gateway whose programs all end with an agent must not open an Editor, which would end too, with its unsaved work.

use scenegate_gate::{Code, Command, Failure, pipeline};

/// The options of Unity's CLI that can stand before its command and take a value.
const OPTIONS_WITH_VALUES: [&str; 5] = ["--format", "--proxy", "--color", "--fields", "--project-path"];

pub fn refuse(command: Command<'_>) -> Result<(), Failure> {
    let is_launch = command.tool == pipeline::CLI
        && pipeline::arguments(command.tool, command.parameters).is_ok_and(|arguments| opens_editor(&arguments));
    if !is_launch {
        return Ok(());
    }
    Err(Failure::new(
        Code::Refused,
        "Nothing was run. The gateway is an agent's `scenegate mcp`, and an Editor that it opened would be killed \
         when that agent quits, with any unsaved work. Run `scenegate serve --allow-changes` in a terminal of your \
         own and repeat the call, or open the project in Unity Hub.",
    ))
}

fn opens_editor(arguments: &[String]) -> bool {
    let has = |option: &str| arguments.iter().any(|argument| argument == option);
    let (mut words, mut rest) = (Vec::new(), arguments.iter().map(String::as_str));
    while let Some(argument) = rest.next() {
        if OPTIONS_WITH_VALUES.contains(&argument) {
            rest.next();
        } else if !argument.starts_with('-') {
            words.push(argument);
        }
    }
    let is_launch = match words.as_slice() {
        ["open", ..] | ["projects", "open", ..] => true,
        // `unity 6000.0.1f1` opens that version.
        [first, ..] => first.starts_with(|letter: char| letter.is_ascii_digit()) || has("--open"),
        [] => false,
    };
    is_launch && !has("--help")
}

#[test]
fn each_way_to_open_an_editor_is_told_from_the_other_commands() {
    let opens = |line: &str| opens_editor(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
    for line in ["open .", "--format json open /a", "projects open A", "6000.0.1f1 .", "projects create A --open"] {
        assert!(opens(line), "{line}");
    }
    for line in ["open --help", "build open", "command scene open", "install 6000.0.1f1", "--version", "test ."] {
        assert!(!opens(line), "{line}");
    }
}
