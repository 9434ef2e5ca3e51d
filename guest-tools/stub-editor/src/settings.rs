//! wasmtime has `wasi:config` too, but its `-S config-var` cannot take a value with a comma, such as a list.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Stub;
use crate::exports::wasi::config::store::{Error, Guest};

/// A JSON object. Without it, there are no settings.
const VARIABLE: &str = "SCENEGATE_SETTINGS";

impl Guest for Stub {
    fn get(key: String) -> Result<Option<String>, Error> {
        Ok(Self::get_all()?.into_iter().find(|(own, _)| *own == key).map(|(_, value)| value))
    }

    fn get_all() -> Result<Vec<(String, String)>, Error> {
        let text = std::env::var(VARIABLE).unwrap_or_else(|_| "{}".into());
        let settings: BTreeMap<String, Value> = serde_json::from_str(&text)
            .map_err(|error| Error::Upstream(format!("{VARIABLE} is not a JSON object: {error}")))?;
        Ok(settings.into_iter().map(|(key, value)| (key, value.to_string())).collect())
    }
}
