//! What a component imports from the gateway.

pub(crate) mod network;
pub(crate) mod state;

pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/1.1.0",
        world: "plugin",
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_world",
    });
}
