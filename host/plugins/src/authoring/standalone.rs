//! Composes a plugin with an Editor that answers from a recording, so that the stock wasmtime command can run it.

use std::error::Error;

use scenegate_gate::Failure;
use wac_graph::types::Package;
use wac_graph::{CompositionGraph, EncodeOptions, PlugError};

const STUB_EDITOR: &[u8] = include_bytes!("../../../../guest-tools/built/stub-editor.wasm");

pub fn with_stub_editor(plugin: Vec<u8>) -> Result<Vec<u8>, Failure> {
    compose(plugin).map_err(|error| crate::invalid(format!("The stub Editor does not fit this plugin: {error}")))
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
        // It never calls the Editor, so it runs as it is.
        Err(PlugError::NoPlugHappened) => Ok(plugin),
        Err(error) => Err(error.into()),
    }
}
