//! Script and executable plugins, and the commands that plugins add. Real compiling is in the add-on's tests.

#[cfg(unix)]
mod executables;
mod forms;
mod name_clashes;
mod scripts;
mod short_forms;
mod skills;

use serde_json::{Value, json};

use crate::operators::{find, json_of};
use crate::support::*;

/// A plugin with the command `show SUBJECT [DETAIL] --verbose --format X --dry-run`, whose handler's text is `code`.
pub fn write_script(scratch: &Scratch, folder: &str, name: &str, code: &str) {
    let manifest = json!({
        "name": name,
        "description": "Shows things",
        "commands": [{
            "name": "show",
            "description": "Show one thing",
            "arguments": [{"name": "subject", "description": "What to show", "required": true}, {"name": "detail"}],
            "options": [{"name": "verbose", "type": "bool"}, {"name": "format", "type": "string"}, {"name": "dry-run", "type": "bool"}],
            "handler": {"type": "Script", "file": "code/show.cs"},
        }],
    });
    scratch.write(&format!("{folder}/plugin.json"), format!("{manifest:#}"));
    scratch.write(&format!("{folder}/code/show.cs"), code);
}

/// Our own add-on with `project` open. Each tool's result is what `result` makes of its command.
fn editor(gateway: &Gateway, project: &str, result: fn(&Value) -> Value) -> impl Drop + use<> {
    let addon = json!({"protocol": 1, "addonVersion": "0.1.0", "processId": 4120, "projectPath": project, "instanceId": "one", "heldCalls": []});
    let greeting = json!({"project": "Game", "version": "6000.0.1f1", "tools": [], "scenegate": addon});
    gateway
        .register_with(greeting)
        .answer_with(project, move |command| json!({"success": true, "result": result(command)}))
}

fn run_in(scratch: &Scratch, folder: &str, arguments: &[&str]) -> Output {
    Output::of(scratch.command(arguments).current_dir(folder))
}
