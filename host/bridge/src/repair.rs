//! Mends the two ways in which the stock add-on's JSON is regularly invalid.

const NON_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];

/// Quotes a bare `NaN` or `Infinity`, and escapes control characters inside strings.
pub(crate) fn repair(json: &[u8]) -> Vec<u8> {
    let mut repaired = Vec::with_capacity(json.len());
    let mut in_string = false;
    let mut rest = json;
    while let Some((&byte, after)) = rest.split_first() {
        let non_number =
            NON_NUMBERS.iter().filter(|_| !in_string).find_map(|word| Some((word, rest.strip_prefix(*word)?)));
        rest = after;
        if let Some((word, after_word)) = non_number {
            repaired.extend([b"\"", *word, b"\""].concat());
            rest = after_word;
        } else if in_string && byte < b' ' {
            repaired.extend(format!("\\u{byte:04x}").bytes());
        } else {
            repaired.push(byte);
            in_string ^= byte == b'"';
            if byte == b'\\' {
                repaired.extend(rest.split_off_first());
            }
        }
    }
    repaired
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    #[test]
    fn only_bare_words_and_raw_control_characters_change() {
        let broken = b"{\"fps\":Infinity,\n\"a\":[NaN,-Infinity,-1],\"s\":\"NaN \\\" Infinity\x01\\\\\",\"z\":NaN}";
        assert_eq!(
            serde_json::from_slice::<Value>(&super::repair(broken)).unwrap(),
            json!({"fps": "Infinity", "a": ["NaN", "-Infinity", -1], "s": "NaN \" Infinity\u{1}\\", "z": "NaN"})
        );
    }
}
