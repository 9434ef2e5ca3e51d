//! Composes a plugin with an Editor that answers from a recording, so that the stock wasmtime command can run it.

use std::error::Error;

use scenegate_gate::Failure;
use wac_graph::types::{Package, Types};
use wac_graph::{CompositionGraph, EncodeOptions, PlugError};

const STUB_EDITOR: &[u8] = include_bytes!("../../../../guest-tools/built/stub-editor.wasm");

pub fn with_stub_editor(plugin: Vec<u8>) -> Result<Vec<u8>, Failure> {
    compose(plugin).map_err(|error| crate::invalid(format!("The stub Editor does not fit this plugin: {error}")))
}

/// What wasmtime must be told with `-S`, to link the component's imports.
pub fn wasmtime_features(component: &[u8]) -> Result<Vec<&'static str>, Failure> {
    let mut types = Types::default();
    let package = Package::from_bytes("scenegate:alone", None, component, &mut types).map_err(crate::invalid)?;
    let imports = &types[package.ty()].imports;
    let is_imported = |name: &&str| imports.keys().any(|import| import.starts_with(&format!("wasi:{name}/")));
    Ok(["keyvalue", "http"].into_iter().filter(is_imported).collect())
}

fn compose(plugin: Vec<u8>) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut graph = CompositionGraph::new();
    let mut register = |name: &str, bytes: Vec<u8>| -> Result<_, Box<dyn Error>> {
        let package = Package::from_bytes(name, None, bytes, graph.types_mut())?;
        Ok(graph.register_package(package)?)
    };
    let (socket, stub) =
        (register("scenegate:socket", plugin.clone())?, register("scenegate:stub", STUB_EDITOR.into())?);
    match wac_graph::plug(&mut graph, vec![stub], socket) {
        Ok(()) => Ok(graph.encode(EncodeOptions::default())?),
        // It has neither Editor calls nor settings, so it runs as it is.
        Err(PlugError::NoPlugHappened) => Ok(plugin),
        Err(error) => Err(error.into()),
    }
}
