//! A limit on JSON that its length does not give: each value takes about a hundred bytes once parsed.

const MAX_VALUES: usize = 2_000_000;

/// An error completes "The body …". Malformed text is left to the parser.
pub fn check_value_count(json: &[u8]) -> Result<(), String> {
    if json.len() < MAX_VALUES {
        return Ok(());
    }
    let (mut values, mut in_string, mut is_escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    if values > MAX_VALUES {
        Err(format!("holds more than {MAX_VALUES} JSON values. Send or ask for less at once"))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_count_and_text_does_not() {
        let list = format!("[{}0]", "0,".repeat(MAX_VALUES));
        assert!(check_value_count(list.as_bytes()).is_err());
        assert!(check_value_count(format!(r#"["\"{list}"]"#).as_bytes()).is_ok());
    }
}
