//! A test plugin that tries to break each rule of the sandbox.

mod attempts;
mod editor;

use scenegate_sdk::{Plugin, Tool};

const EDITOR_TOOLS: [&str; 9] = [
    "batch.execute",
    "gameobject.create",
    "gameobject.find",
    "input.click",
    "component.get",
    "mygame.getScore",
    "scene.getActive",
    "scene.list",
    "script.read",
];

fn plugin() -> Plugin {
    Plugin::new("probe", "1.0.0", "Tries to break each rule of the sandbox")
        .tool(Tool::read_only("echo", "Returns its arguments.", attempts::echo))
        .tool(Tool::read_only("attempt", "Makes one attempt, with no files.", attempts::attempt))
        .tool(Tool::read_only("files", "Makes one attempt, with files.", attempts::attempt).reads_project_files())
        .tool(Tool::read_only("read", "Calls the Editor, as a read-only tool.", editor::relay).calls(EDITOR_TOOLS))
        .tool(
            Tool::project_changing("change", "Calls the Editor, and may change it.", editor::relay).calls(EDITOR_TOOLS),
        )
        .tool(Tool::read_only("listImports", "Has a name that no allowlist accepts.", attempts::echo))
}

scenegate_sdk::export!(plugin);
