//! All that one instance can reach.

use wasmtime::component::ResourceTable;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::{WasiHttpCtxView, WasiHttpView};

use crate::bindings::editor;
use crate::capabilities::{Http, Settings, State};
use crate::errand::{Errand, Errands, ToolCall};
use crate::limiter::MemoryBudget;

pub struct Guest {
    pub wasi: WasiCtx,
    pub resources: ResourceTable,
    pub memory: MemoryBudget,
    pub errands: Errands,
    pub settings: Settings,
    pub state: State,
    pub http: Http,
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.resources }
    }
}

impl WasiHttpView for Guest {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        self.http.view(&mut self.resources)
    }
}

impl editor::Host for Guest {
    async fn call(&mut self, tool: String, parameters: String) -> wasmtime::Result<Result<String, editor::Error>> {
        let call = ToolCall { tool, parameters, memory_left: self.memory.remaining };
        Ok(self.errands.ask(|reply| Errand::Call(call, reply)).await?)
    }
}
