//! Scratch homes, gateways and Editors for tests.

mod background;
pub mod component;
mod editor;
mod gateway;
mod kill;
mod scratch;

use std::time::{Duration, Instant};

use serde_json::Value;

pub use editor::{Session, StandIn, stock_reply};
pub use gateway::{Endpoint, Gateway, Http, Response};
pub use kill::kill_at_random;
pub use scratch::{OPT_IN, Output, Scratch, repository};

/// Waits for a state that another thread or process brings about. The deadline only ends a test that has failed.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        match attempt() {
            Some(found) => return found,
            None if Instant::now() > deadline => panic!("the expected state never came"),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

#[track_caller]
pub fn assert_failure(reply: &Value, code: &str, words: &str) {
    assert_eq!((&reply["success"], reply["code"].as_str()), (&Value::Bool(false), Some(code)), "{reply}");
    assert_mentions(&reply["error"], words);
}

#[track_caller]
pub fn assert_mentions(text: &impl ToString, words: &str) {
    assert!(text.to_string().contains(words), "{words:?} is not in: {}", text.to_string());
}

#[track_caller]
pub fn result_of(mut reply: Value) -> Value {
    assert_eq!(reply["success"], true, "{reply}");
    reply["result"].take()
}
