//! The WIT world `scenegate:plugin@1.0.0`.

use scenegate_gate::{DeclaredTool, Manifest, Risk};
use wasmtime::Engine;
use wasmtime::component::{HasSelf, Linker};

use crate::guest::Guest;

wasmtime::component::bindgen!({
    path: "../../wit",
    world: "plugin",
    imports: { default: async | trappable },
    exports: { default: async },
});

use exports::scenegate::plugin::tools;
pub use scenegate::plugin::editor;

/// WASI's socket interfaces are linked, because Python's runtime imports them; every use of them fails.
pub fn linker(engine: &Engine) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    editor::add_to_linker::<_, HasSelf<Guest>>(&mut linker, |guest| guest)?;
    Ok(linker)
}

impl From<tools::Manifest> for Manifest {
    fn from(manifest: tools::Manifest) -> Self {
        let declare = |tool: tools::Tool| DeclaredTool {
            name: tool.name,
            description: tool.description,
            access: match tool.access {
                tools::Access::ReadOnly => Risk::ReadOnly,
                tools::Access::ProjectChanging => Risk::ProjectChanging,
            },
            input_schema: tool.input_schema,
            editor_tools: tool.editor_tools,
            reads_project_files: tool.reads_project_files,
        };
        Self {
            name: manifest.name,
            version: manifest.version,
            description: manifest.description,
            tools: manifest.tools.into_iter().map(declare).collect(),
        }
    }
}
