use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
#[cfg(target_family = "wasm")]
use crate::host::state as host;

/// The plugin's private store for this project, with JSON values. A failed run's writes, and a plan's, are dropped.
pub struct State<'a>(pub(crate) Store<'a>);

pub(crate) enum Store<'a> {
    Memory(&'a RefCell<BTreeMap<String, Vec<u8>>>),
    #[cfg(target_family = "wasm")]
    Host(host::Bucket),
}

impl State<'_> {
    /// `None` for a key that has no value.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let stored = match &self.0 {
            Store::Memory(values) => values.borrow().get(key).cloned(),
            #[cfg(target_family = "wasm")]
            Store::Host(bucket) => bucket.get(key).map_err(host::explain)?,
        };
        let value = stored.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        Ok(value.map_err(|error| format!("The state's {key:?} has an unexpected shape: {error}"))?)
    }

    /// Fails when the store is full.
    pub fn set(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value)?;
        match &self.0 {
            Store::Memory(values) => drop(values.borrow_mut().insert(key.into(), bytes)),
            #[cfg(target_family = "wasm")]
            Store::Host(bucket) => bucket.set(key, &bytes).map_err(host::explain)?,
        }
        Ok(())
    }

    /// A key that has no value is no error.
    pub fn delete(&self, key: &str) -> Result<()> {
        match &self.0 {
            Store::Memory(values) => drop(values.borrow_mut().remove(key)),
            #[cfg(target_family = "wasm")]
            Store::Host(bucket) => bucket.delete(key).map_err(host::explain)?,
        }
        Ok(())
    }

    /// Every key that has a value.
    pub fn keys(&self) -> Result<Vec<String>> {
        match &self.0 {
            Store::Memory(values) => Ok(values.borrow().keys().cloned().collect()),
            #[cfg(target_family = "wasm")]
            Store::Host(bucket) => Ok(host::keys(bucket)?),
        }
    }
}
