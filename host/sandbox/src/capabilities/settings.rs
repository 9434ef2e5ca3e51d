//! `wasi:config`: each of the plugin's settings, as JSON.

use scenegate_gate::Object;

use crate::bindings::config::store::{Error, Host};

pub struct Settings(pub Object);

impl Host for Settings {
    async fn get(&mut self, key: String) -> wasmtime::Result<Result<Option<String>, Error>> {
        Ok(Ok(self.0.get(&key).map(ToString::to_string)))
    }

    async fn get_all(&mut self) -> wasmtime::Result<Result<Vec<(String, String)>, Error>> {
        Ok(Ok(self.0.iter().map(|(key, value)| (key.clone(), value.to_string())).collect()))
    }
}
