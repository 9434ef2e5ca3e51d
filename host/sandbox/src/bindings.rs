//! The two versions of the WIT world `scenegate:plugin`. Their `editor` is the same, so one serves both.

use scenegate_gate::{DeclaredSecret, DeclaredTool, Manifest, Risk};

/// `wasi:http` has its bindings in its own crate.
pub mod v1_1 {
    wasmtime::component::bindgen!({
        path: "../../wit/1.1.0",
        inline: "package scenegate:host; world served {
            import scenegate:plugin/editor@1.1.0;
            import wasi:config/store@0.2.0-rc.1;
            import wasi:keyvalue/store@0.2.0-draft;
            import wasi:keyvalue/atomics@0.2.0-draft;
            import wasi:keyvalue/batch@0.2.0-draft;
            export scenegate:plugin/tools@1.1.0;
        }",
        world: "scenegate:host/served",
        imports: { default: async | trappable },
        exports: { default: async },
    });
}

pub mod v1_0 {
    wasmtime::component::bindgen!({
        path: "../../wit",
        inline: "package scenegate:host; world served { export scenegate:plugin/tools@1.0.0; }",
        world: "scenegate:host/served",
        exports: { default: async },
    });
}

use v1_0::exports::scenegate::plugin::tools as tools_1_0;
use v1_1::exports::scenegate::plugin::tools;
pub use v1_1::scenegate::plugin::editor;
pub use v1_1::wasi::{config, keyvalue};

impl From<tools_1_0::Manifest> for Manifest {
    fn from(tools_1_0::Manifest { name, version, description, tools }: tools_1_0::Manifest) -> Self {
        let declare = |tool: tools_1_0::Tool| DeclaredTool {
            name: tool.name,
            description: tool.description,
            access: risk(matches!(tool.access, tools_1_0::Access::ReadOnly)),
            input_schema: tool.input_schema,
            editor_tools: tool.editor_tools,
            reads_project_files: tool.reads_project_files,
            ..DeclaredTool::default()
        };
        Self { name, version, description, settings_schema: None, tools: tools.into_iter().map(declare).collect() }
    }
}

impl From<tools::Manifest> for Manifest {
    fn from(tools::Manifest { name, version, description, settings_schema, tools }: tools::Manifest) -> Self {
        let secret = |tools::Secret { name, host, header, prefix }| DeclaredSecret { name, host, header, prefix };
        let declare = |tool: tools::Tool| DeclaredTool {
            name: tool.name,
            description: tool.description,
            access: risk(matches!(tool.access, tools::Access::ReadOnly)),
            input_schema: tool.input_schema,
            editor_tools: tool.editor_tools,
            reads_project_files: tool.reads_project_files,
            result_schema: tool.result_schema,
            plugin_tools: tool.plugin_tools,
            keeps_state: tool.keeps_state,
            hosts: tool.hosts,
            secrets: tool.secrets.into_iter().map(secret).collect(),
        };
        Self { name, version, description, settings_schema, tools: tools.into_iter().map(declare).collect() }
    }
}

fn risk(is_read_only: bool) -> Risk {
    if is_read_only { Risk::ReadOnly } else { Risk::ProjectChanging }
}
