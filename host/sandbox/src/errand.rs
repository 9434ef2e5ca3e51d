//! What a guest needs done outside its thread. Its supervisor does one errand at a time.

use scenegate_gate::{Failure, HttpRequest, HttpResponse};
use tokio::sync::{mpsc, oneshot};
use wasmtime::Trap;

use crate::bindings::editor;

pub enum Errand {
    Call(ToolCall, oneshot::Sender<Result<String, editor::Error>>),
    Request(HttpRequest, oneshot::Sender<Result<HttpResponse, Failure>>),
    /// The guest was refused something, and the run's reply must say so even if the tool does not.
    Report(Failure, oneshot::Sender<()>),
}

/// A guest's `editor.call`.
pub struct ToolCall {
    pub tool: String,
    pub parameters: String,
    /// What the guest leaves for another plugin's tool.
    pub memory_left: usize,
}

/// The guest's end.
#[derive(Clone)]
pub struct Errands(pub mpsc::Sender<Errand>);

impl Errands {
    /// Fails only when the run is being stopped.
    pub async fn ask<T>(&self, errand: impl FnOnce(oneshot::Sender<T>) -> Errand) -> Result<T, Trap> {
        let (reply, replied) = oneshot::channel();
        self.0.send(errand(reply)).await.map_err(|_| Trap::Interrupt)?;
        replied.await.map_err(|_| Trap::Interrupt)
    }

    pub async fn report(&self, failure: Failure) -> Result<(), Trap> {
        self.ask(|reply| Errand::Report(failure, reply)).await
    }
}
