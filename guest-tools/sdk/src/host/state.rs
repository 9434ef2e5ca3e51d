//! Settings and state, through `wasi:config` and `wasi:keyvalue`.

use serde_json::{Map, Value};

use super::bindings::wasi::config::store as config;
pub use super::bindings::wasi::keyvalue::store::Bucket;
use super::bindings::wasi::keyvalue::store::{self, Error};

pub fn settings() -> Result<Value, String> {
    let unreadable = |why| format!("The settings cannot be read: {why}");
    let all = config::get_all().map_err(|(config::Error::Upstream(why) | config::Error::Io(why))| unreadable(why))?;
    let parse = |(key, text): (String, String)| match serde_json::from_str(&text) {
        Ok(value) => Ok((key, value)),
        Err(error) => Err(unreadable(format!("{key} is not JSON: {error}"))),
    };
    all.into_iter().map(parse).collect::<Result<Map<_, _>, _>>().map(Value::Object)
}

pub fn open() -> Result<Bucket, String> {
    store::open("").map_err(explain)
}

pub fn keys(bucket: &Bucket) -> Result<Vec<String>, String> {
    let mut page = bucket.list_keys(None).map_err(explain)?;
    let mut keys = page.keys;
    while page.cursor.is_some() {
        page = bucket.list_keys(page.cursor).map_err(explain)?;
        keys.extend(page.keys);
    }
    Ok(keys)
}

pub fn explain(error: Error) -> String {
    match error {
        Error::Other(message) => message,
        Error::AccessDenied | Error::NoSuchStore => "The tool has no state. It must declare keeps_state.".into(),
    }
}
