//! Fits a reply to an agent: pictures as pictures, and text within the cap.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::{CallToolResult, ContentBlock};
use scenegate_gate::{Digest, Failure};
use serde_json::{Value, json};

use super::excerpt::{self, excerpt};
use super::tools::next_step;
use crate::fields::{is_true, merged, text};

/// Room for a little of a reply, and the note of what was cut.
pub const MIN_CAP_BYTES: usize = 1_000;
const NOTE_BYTES: usize = 400;
/// Of replies that were cut, for `unity_more`. The newest is kept whatever its size.
const KEPT_BYTES: usize = 64 << 20;
// What model APIs accept.
const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const MAX_PICTURE_BYTES: usize = 5_000_000;
const MAX_PICTURES: usize = 8;

#[derive(Default)]
pub struct Output {
    /// Each one's id and whole text, oldest first.
    kept: Mutex<VecDeque<(String, Arc<str>)>>,
}

impl Output {
    pub async fn tool_result(&self, mut reply: Value, cap: impl Future<Output = usize>) -> CallToolResult {
        let mut pictures = Vec::new();
        take_pictures(&mut reply, &mut pictures);
        let is_error = is_error(&reply);
        if let Some(next) = next_step(&reply) {
            // Ahead of the details, so that no cut loses it.
            reply = merged(json!({"success": false, "code": reply.get("code"), "next": next}), reply);
        }
        let content = [ContentBlock::text(self.text(reply, cap).await)].into_iter().chain(pictures).collect();
        if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
    }

    /// Valid JSON within the cap, which a short reply need not wait for.
    pub async fn text(&self, reply: Value, cap: impl Future<Output = usize>) -> String {
        let whole = reply.to_string();
        let cap = if whole.len() > MIN_CAP_BYTES { cap.await.max(MIN_CAP_BYTES) } else { MIN_CAP_BYTES };
        if whole.len() <= cap {
            return whole;
        }
        let reply_id = self.keep(whole);
        let mut budget = cap - NOTE_BYTES;
        loop {
            let mut cuts = Vec::new();
            // With no budget left, only the note is sent. That takes keys longer than the cap.
            let shown = if budget > 0 { excerpt(&reply, budget, "", &mut cuts) } else { json!({}) };
            let next =
                "The reply was cut to fit. For each cut, unity_more with replyId, pointer and offset gives the rest.";
            // First, so that it survives a client that cuts the text again.
            let note = json!({"truncated": {"replyId": reply_id, "cuts": cuts, "next": next}});
            let shown = merged(note, shown).to_string();
            if shown.len() <= cap || budget == 0 {
                return shown;
            }
            budget /= 2;
        }
    }

    pub fn rest(&self, reply_id: &str, pointer: &str, offset: usize) -> Result<Value, Failure> {
        let whole = self.kept.lock().iter().find(|(id, _)| id == reply_id).map(|(_, whole)| whole.clone());
        let reply: Value = whole.and_then(|whole| serde_json::from_str(&whole).ok()).ok_or_else(|| {
            Failure::invalid("That reply is no longer kept. If its tool only reads, call it again and ask for less.")
        })?;
        let part = reply.pointer(pointer).ok_or_else(|| Failure::invalid("That reply has nothing at that pointer."))?;
        Ok(json!({"success": true, "result": excerpt::rest(part, offset)}))
    }

    fn keep(&self, whole: String) -> String {
        let id: String = Digest::of(whole.as_bytes()).to_string().chars().take(12).collect();
        let mut kept = self.kept.lock();
        while !kept.is_empty() && whole.len() + kept.iter().map(|(_, text)| text.len()).sum::<usize>() > KEPT_BYTES {
            kept.pop_front();
        }
        kept.push_back((id.clone(), whole.into()));
        id
    }
}

/// A call that is still pending has neither failed nor succeeded.
pub fn is_error(reply: &Value) -> bool {
    !is_true(reply, "success") && !is_true(reply, "pending")
}

/// Moves each `{"image": {"mimeType", "data"}}` out of the text, where it would only use up the cap.
fn take_pictures(value: &mut Value, pictures: &mut Vec<ContentBlock>) {
    if let Some(image) = value.get_mut("image").filter(|image| is_picture(image)) {
        let (mime_type, data) = (text(image, "mimeType"), text(image, "data"));
        let fate = if data.len() > MAX_PICTURE_BYTES || pictures.len() == MAX_PICTURES {
            "left out: ask for fewer or smaller pictures".into()
        } else {
            pictures.push(ContentBlock::image(data, mime_type));
            format!("attached as picture {}", pictures.len())
        };
        *image = json!({"mimeType": mime_type, "note": fate});
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| take_pictures(item, pictures)),
        Value::Object(fields) => fields.values_mut().for_each(|field| take_pictures(field, pictures)),
        _ => {}
    }
}

/// A client rejects the whole result over one malformed picture.
fn is_picture(image: &Value) -> bool {
    let data = text(image, "data");
    let digits = data.strip_suffix("==").or(data.strip_suffix('=')).unwrap_or(data);
    let is_base64 = data.len().is_multiple_of(4)
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte));
    PICTURE_TYPES.contains(&text(image, "mimeType")) && !data.is_empty() && is_base64
}

#[cfg(test)]
mod tests {
    use std::future::ready;

    use fastrand::Rng;
    use futures_util::FutureExt;

    use super::*;
    use crate::fields::list;

    fn any_value(rng: &mut Rng, depth: u32) -> Value {
        let length = if rng.u32(..6) == 0 { 40 } else { 3 };
        match rng.u32(..if depth == 0 { 2 } else { 4 }) {
            0 => json!(rng.u64(..)),
            1 => json!(rng.choice(["a", "é", "\"", "\n", "😀"]).unwrap().repeat(rng.usize(..length * 20))),
            2 => (0..rng.usize(..length)).map(|_| any_value(rng, depth - 1)).collect(),
            _ => (0..rng.usize(..length)).map(|key| (format!("k/~{key}"), any_value(rng, depth - 1))).collect(),
        }
    }

    /// Follows every cut, as an agent would.
    fn read_whole(output: &Output, reply: Value, cap: usize) -> Value {
        let text = output.text(reply, ready(cap)).now_or_never().unwrap();
        assert!(text.len() <= cap, "{text}");
        let mut shown: Value = serde_json::from_str(&text).unwrap();
        let Some(note) = shown.as_object_mut().unwrap().shift_remove("truncated") else { return shown };
        for cut in list(&note, "cuts") {
            let (pointer, offset) = (cut["pointer"].as_str().unwrap(), cut["offset"].as_u64().unwrap() as usize);
            let rest = output.rest(note["replyId"].as_str().unwrap(), pointer, offset).unwrap();
            match (shown.pointer_mut(pointer).unwrap(), read_whole(output, rest, cap)["result"].take()) {
                (Value::String(start), Value::String(rest)) => start.push_str(&rest),
                (Value::Array(start), Value::Array(rest)) => start.extend(rest),
                (Value::Object(start), Value::Object(rest)) => start.extend(rest),
                mismatch => panic!("{mismatch:?}"),
            }
        }
        shown
    }

    #[test]
    fn any_reply_fits_the_cap_and_can_be_read_whole() {
        let mut cut = 0;
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let reply = json!({"success": true, "result": any_value(rng, 3), "source": "editor"});
            let (output, cap) = (Output::default(), rng.usize(MIN_CAP_BYTES..4_000));
            assert_eq!(read_whole(&output, reply.clone(), cap), reply, "seed {seed}");
            cut += usize::from(!output.kept.lock().is_empty());
        }
        assert!(cut > 30, "{cut}");
    }

    #[test]
    fn a_key_longer_than_the_cap_still_gives_json_within_it() {
        let text = Output::default().text(json!({"result": {"k".repeat(5_000): 1}}), ready(1)).now_or_never().unwrap();
        assert!(text.len() <= MIN_CAP_BYTES && serde_json::from_str::<Value>(&text).unwrap()["truncated"].is_object());
    }
}
