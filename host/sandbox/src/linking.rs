//! Links a component to what its version of the interface offers.

use scenegate_gate::Manifest;
use scenegate_gate::names::quote;
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Engine, Store};

use crate::bindings::{config, editor, keyvalue, v1_0, v1_1};
use crate::capabilities::{Settings, State};
use crate::guest::Guest;

const SERVED: &str = "1.0.0 and 1.1.0";

pub struct Linkers {
    /// A component of 1.0.0 can import no more than it ever could.
    v1_0: Linker<Guest>,
    v1_1: Linker<Guest>,
}

/// A component that is ready to be instantiated.
#[derive(Clone)]
pub enum Linked {
    V1_0(v1_0::ServedPre<Guest>),
    V1_1(v1_1::ServedPre<Guest>),
}

impl Linkers {
    /// WASI's socket interfaces are linked, because Python's runtime imports them; every use of them fails.
    pub fn new(engine: &Engine) -> wasmtime::Result<Self> {
        let mut v1_0 = Linker::new(engine);
        wasmtime_wasi::p2::add_to_linker_async(&mut v1_0)?;
        editor::add_to_linker::<_, HasSelf<Guest>>(&mut v1_0, |guest| guest)?;

        let mut v1_1 = v1_0.clone();
        config::store::add_to_linker::<_, HasSelf<Settings>>(&mut v1_1, |guest| &mut guest.settings)?;
        keyvalue::store::add_to_linker::<_, HasSelf<State>>(&mut v1_1, |guest| &mut guest.state)?;
        keyvalue::atomics::add_to_linker::<_, HasSelf<State>>(&mut v1_1, |guest| &mut guest.state)?;
        keyvalue::batch::add_to_linker::<_, HasSelf<State>>(&mut v1_1, |guest| &mut guest.state)?;
        wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut v1_1)?;
        Ok(Self { v1_0, v1_1 })
    }

    /// An error completes "The plugin cannot be loaded: …".
    pub fn link(&self, component: &Component) -> Result<Linked, String> {
        let kind = component.component_type();
        let exports: Vec<&str> = kind.exports(component.engine()).map(|(name, _)| name).collect();
        let Some(version) = exports.iter().find_map(|name| name.strip_prefix("scenegate:plugin/tools@")) else {
            return Err(format!(
                "it does not fit the world scenegate:plugin@1.0.0 or 1.1.0: it exports {}, not scenegate:plugin/tools. \
                 Build it against wit/1.1.0",
                if exports.is_empty() { "nothing".into() } else { quote(&exports.join(", ")) }
            ));
        };
        let linked = match version.rsplit_once('.').map(|(minor, _patch)| minor) {
            Some("1.0") => self.v1_0.instantiate_pre(component).and_then(v1_0::ServedPre::new).map(Linked::V1_0),
            Some("1.1") => self.v1_1.instantiate_pre(component).and_then(v1_1::ServedPre::new).map(Linked::V1_1),
            _ => {
                return Err(format!(
                    "it was built for scenegate:plugin@{version}, and this scenegate serves {SERVED}. Update \
                     scenegate, or get a build for one of those"
                ));
            }
        };
        linked.map_err(|error| format!("it does not fit the world scenegate:plugin@{version}: {error:#}"))
    }
}

impl Linked {
    pub fn engine(&self) -> &Engine {
        match self {
            Self::V1_0(component) => component.engine(),
            Self::V1_1(component) => component.engine(),
        }
    }

    pub async fn describe(&self, store: &mut Store<Guest>) -> wasmtime::Result<Manifest> {
        Ok(match self {
            Self::V1_0(component) => {
                let instance = component.instantiate_async(&mut *store).await?;
                instance.scenegate_plugin_tools().call_describe(store).await?.into()
            }
            Self::V1_1(component) => {
                let instance = component.instantiate_async(&mut *store).await?;
                instance.scenegate_plugin_tools().call_describe(store).await?.into()
            }
        })
    }

    pub async fn run(
        &self,
        store: &mut Store<Guest>,
        tool: &str,
        arguments: &str,
    ) -> wasmtime::Result<Result<String, String>> {
        match self {
            Self::V1_0(component) => {
                let instance = component.instantiate_async(&mut *store).await?;
                instance.scenegate_plugin_tools().call_run(store, tool, arguments).await
            }
            Self::V1_1(component) => {
                let instance = component.instantiate_async(&mut *store).await?;
                instance.scenegate_plugin_tools().call_run(store, tool, arguments).await
            }
        }
    }
}
