//! Bounds what a plugin or a project says about its tools, and lets none of it hide, since people and agents read it.

use std::fmt::Write;

use scenegate_gate::Object;
use serde_json::{Value, json};

const MAX_PROSE_CHARS: usize = 400;
const MAX_SCHEMA_BYTES: usize = 8 << 10;
const MAX_EXAMPLE_BYTES: usize = 1 << 10;

/// One short line.
pub fn prose(text: &str) -> String {
    let mut letters = text.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut line: String = letters.by_ref().take(MAX_PROSE_CHARS).collect();
    line.extend(letters.next().map(|_| '…'));
    spelled_out(&line)
}

/// Writes each character that a reader would not see as `\u{200b}`. Line ends and tabs stay.
pub fn spelled_out(text: &str) -> String {
    replace_hidden(text, |spelled, letter| spelled.extend(letter.escape_default()))
}

/// The same for JSON text, which keeps its meaning.
pub fn spelled_out_json(json: &str) -> String {
    replace_hidden(json, |spelled, letter| {
        for unit in letter.encode_utf16(&mut [0; 2]) {
            let _ = write!(spelled, "\\u{unit:04x}");
        }
    })
}

fn replace_hidden(text: &str, spell: impl Fn(&mut String, char)) -> String {
    const AS_EMOJI: char = '\u{fe0f}';
    let mut spelled = String::with_capacity(text.len());
    for letter in text.chars() {
        // It shows, as the look of the symbol before it.
        let is_seen = letter == AS_EMOJI && spelled.ends_with(|last: char| !last.is_ascii() && last != AS_EMOJI);
        if is_hidden(letter) && !is_seen { spell(&mut spelled, letter) } else { spelled.push(letter) }
    }
    spelled
}

/// Controls, line separators, and what Unicode calls default ignorable: zero-width, direction and tag characters.
fn is_hidden(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\t'))
        || matches!(
            u32::from(letter),
            0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
                | 0x2028..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfffb
                | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
        )
}

pub fn schema(schema: &Object) -> Value {
    let bounded = with_short_strings(&json!(schema));
    if bounded.to_string().len() > MAX_SCHEMA_BYTES {
        return json!({"type": "object", "description": "The plugin's schema is too large to show."});
    }
    bounded
}

fn with_short_strings(value: &Value) -> Value {
    match value {
        Value::String(text) => json!(prose(text)),
        Value::Array(items) => items.iter().map(with_short_strings).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (prose(key), with_short_strings(value))).collect(),
        plain => plain.clone(),
    }
}

/// The schema's own example, or else one with a value of the right type for each required parameter.
pub fn example(schema: &Object) -> Value {
    let example = sample(&json!(schema));
    if example.is_object() && example.to_string().len() <= MAX_EXAMPLE_BYTES { example } else { json!({}) }
}

fn sample(schema: &Value) -> Value {
    let stated = ["/examples/0", "/const", "/enum/0", "/default", "/minimum"].iter().find_map(|at| schema.pointer(at));
    if let Some(stated) = stated.filter(|stated| !stated.is_null()) {
        return stated.clone();
    }
    if let Some(alternative) = ["/oneOf/0", "/anyOf/0"].iter().find_map(|at| schema.pointer(at)) {
        return sample(alternative);
    }
    match schema.pointer("/type/0").or(schema.get("type")).and_then(Value::as_str) {
        Some("string") => json!("text"),
        Some("integer" | "number") => json!(1),
        Some("boolean") => json!(true),
        Some("array") => json!([]),
        _ => {
            let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
            let required = required.filter_map(Value::as_str);
            let property = |name: &str| schema.get("properties")?.get(name);
            required.map(|name| (name, property(name).map_or(json!("text"), sample))).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_hide_is_spelled_out_and_the_rest_stays() {
        let spelled = spelled_out("a\u{200b}\u{202e}\u{e0041}\u{3164}\r\u{1b}b\u{fe0f}");
        assert_eq!(spelled, r"a\u{200b}\u{202e}\u{e0041}\u{3164}\r\u{1b}b\u{fe0f}");
        let plain = "Épée 剣\n\t⚠\u{fe0f}";
        assert_eq!(spelled_out(plain), plain);
        assert_eq!(spelled_out("⚠\u{fe0f}\u{fe0f}"), "⚠\u{fe0f}\\u{fe0f}");
    }

    #[test]
    fn json_keeps_its_meaning() {
        let value = json!({"na\u{200b}me": "é\u{e0041}\u{7f}"});
        let text = spelled_out_json(&value.to_string());
        assert_eq!(text, r#"{"na\u200bme":"é\udb40\udc41\u007f"}"#);
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
