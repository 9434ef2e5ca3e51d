//! The bundled `project` plugin. It runs in the sandbox and passes the gate like any other.

mod audit;
mod outline;
mod report;
mod saved;
mod snap;
mod target;

use scenegate_sdk::{Plugin, Tool};

fn plugin() -> Plugin {
    let find_references = "List the files that use an asset, with the object, component and field of each use. \
                           Run it before moving, changing or deleting the asset.";
    let dependencies = "List what an asset pulls in, directly and through other assets, largest first.";
    let missing_references =
        "Find missing scripts, prefabs, assets, objects and UnityEvent methods in the saved files.";
    let unused_assets = "List the assets that nothing in a build leads to, largest first. \
                         Read the result's cannotKnow before deleting any.";
    let check_metas = "Find missing, orphaned and broken .meta files, and GUIDs that two assets share.";
    let events = "List the UnityEvent calls, such as a button's onClick listeners, with each one's object and target \
                  and whether its method exists. Run it before you rename or remove a method.";
    let field_uses = "List a serialized field's saved values, prefab overrides and animation bindings. \
                      Run it before you rename or remove the field.";
    let audit_scene = "Check a scene for missing scripts, broken transforms, stacked duplicates, leftover empty \
                       objects, and a second main camera, AudioListener or EventSystem.";
    let snap_to_grid = "Move objects of the active scene to the nearest points of a world grid.";

    Plugin::new("project", env!("CARGO_PKG_VERSION"), "References, dependencies and checks for a Unity project")
        .tool(
            on_files(Tool::read_only("findReferences", find_references, saved::find_references), saved::USERS)
                .calls(target::CALLS),
        )
        .tool(
            on_files(Tool::read_only("dependencies", dependencies, saved::dependencies), saved::DEPENDENCIES)
                .calls(target::CALLS),
        )
        .tool(on_files(
            Tool::read_only("missingReferences", missing_references, saved::missing_references),
            saved::MISSING,
        ))
        .tool(on_files(Tool::read_only("unusedAssets", unused_assets, saved::unused_assets), saved::UNUSED))
        .tool(on_files(Tool::read_only("checkMetas", check_metas, saved::check_metas), saved::METAS))
        .tool(on_files(Tool::read_only("events", events, saved::events), saved::EVENTS))
        .tool(on_files(Tool::read_only("fieldUses", field_uses, saved::field_uses), saved::FIELD_USES))
        .tool(Tool::read_only("auditScene", audit_scene, audit::run).calls(outline::CALLS).calls(["component.get"]))
        .tool(
            Tool::project_changing("snapToGrid", snap_to_grid, snap::run)
                .calls(outline::CALLS)
                .calls(["transform.setPosition"]),
        )
}

/// Its answer is drawn from all the project's files, and an operator who weighs the tool should see that.
fn on_files(tool: Tool, catalogue_tool: &'static str) -> Tool {
    tool.reads_project_files().calls([catalogue_tool])
}

scenegate_sdk::export!(plugin);
