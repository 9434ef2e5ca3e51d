//! The text that a scalar stands for: wrapped lines joined, and escapes replaced.

use std::borrow::Cow;
use std::iter::Peekable;
use std::str::Chars;

type Input<'a> = Peekable<Chars<'a>>;

/// `escape` is `'` inside single quotes and `\` inside double ones.
pub(super) fn decode(raw: &str, escape: Option<char>) -> Cow<'_, str> {
    if !raw.bytes().any(|byte| byte == b'\n' || Some(char::from(byte)) == escape) {
        return Cow::Borrowed(raw);
    }
    let mut text = String::with_capacity(raw.len());
    // White space at the end of a line is dropped, unless it was escaped.
    let mut kept = 0;
    let mut input = raw.chars().peekable();
    while let Some(character) = input.next() {
        match character {
            ' ' | '\t' | '\r' => {
                text.push(character);
                continue;
            }
            '\n' => {
                text.truncate(kept);
                match skip_blank_lines(&mut input) {
                    0 => text.push(' '),
                    blank => text.push_str(&"\n".repeat(blank)),
                }
            }
            '\'' if escape == Some('\'') => text.extend(input.next()),
            '\\' if escape == Some('\\') => unescape(&mut input, &mut text),
            other => text.push(other),
        }
        kept = text.len();
    }
    Cow::Owned(text)
}

fn skip_blank_lines(input: &mut Input<'_>) -> usize {
    std::iter::from_fn(|| input.next_if(char::is_ascii_whitespace)).filter(|&character| character == '\n').count()
}

fn unescape(input: &mut Input<'_>, text: &mut String) {
    if matches!(input.peek(), Some('\r' | '\n')) {
        let blank = skip_blank_lines(input).saturating_sub(1);
        return text.push_str(&"\n".repeat(blank));
    }
    let character = match input.next() {
        None => return,
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some('0') => '\0',
        Some('a') => '\x07',
        Some('b') => '\x08',
        Some('v') => '\x0b',
        Some('f') => '\x0c',
        Some('e') => '\x1b',
        Some('N') => '\u{85}',
        Some('_') => '\u{a0}',
        Some('L') => '\u{2028}',
        Some('P') => '\u{2029}',
        Some('x') => code_point(input, 2),
        Some('u') => code_point(input, 4),
        Some('U') => code_point(input, 8),
        Some(other) => other,
    };
    text.push(character);
}

fn hex(input: &mut Input<'_>, digits: usize) -> u32 {
    std::iter::from_fn(|| input.next_if(char::is_ascii_hexdigit)?.to_digit(16))
        .take(digits)
        .fold(0, |value, digit| value << 4 | digit)
}

fn code_point(input: &mut Input<'_>, digits: usize) -> char {
    let mut code = hex(input, digits);
    let mut ahead = input.clone();
    if (0xd800..0xdc00).contains(&code) && ahead.by_ref().take(2).eq("\\u".chars()) {
        let low = hex(&mut ahead, 4);
        if (0xdc00..0xe000).contains(&low) {
            code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            *input = ahead;
        }
    }
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}
