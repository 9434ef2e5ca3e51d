//! The bundled `project` plugin. It runs in the sandbox and passes the gate like any other.

mod audit;
mod dependencies;
mod disk;
mod mentions;
mod metas;
mod missing;
mod outline;
mod places;
mod references;
mod report;
mod snap;
mod survey;
mod target;
mod unused;

use scenegate_sdk::{Plugin, Tool};

fn plugin() -> Plugin {
    let find_references = "List the files that use an asset, with the object, component and field of each use. \
                           Run it before moving, changing or deleting the asset.";
    let dependencies = "List what an asset pulls in, directly and through other assets, largest first.";
    let missing_references =
        "Find missing scripts, prefabs, assets and objects in the saved scenes, prefabs and assets.";
    let unused_assets = "List the assets that nothing in a build leads to, largest first. \
                         Read the result's cannotKnow before deleting any.";
    let check_metas = "Find missing, orphaned and broken .meta files, and GUIDs that two assets share.";
    let audit_scene = "Check a scene for missing scripts, broken transforms, stacked duplicates, leftover empty \
                       objects, and a second main camera, AudioListener or EventSystem.";
    let snap_to_grid = "Move objects of the active scene to the nearest points of a world grid.";

    Plugin::new("project", env!("CARGO_PKG_VERSION"), "References, dependencies and checks for a Unity project")
        .tool(
            Tool::read_only("findReferences", find_references, references::run)
                .reads_project_files()
                .calls(target::CALLS),
        )
        .tool(
            Tool::read_only("dependencies", dependencies, dependencies::run).reads_project_files().calls(target::CALLS),
        )
        .tool(Tool::read_only("missingReferences", missing_references, missing::run).reads_project_files())
        .tool(Tool::read_only("unusedAssets", unused_assets, unused::run).reads_project_files())
        .tool(Tool::read_only("checkMetas", check_metas, metas::run).reads_project_files())
        .tool(Tool::read_only("auditScene", audit_scene, audit::run).calls(outline::CALLS).calls(["component.get"]))
        .tool(
            Tool::project_changing("snapToGrid", snap_to_grid, snap::run)
                .calls(outline::CALLS)
                .calls(["transform.setPosition"]),
        )
}

scenegate_sdk::export!(plugin);
