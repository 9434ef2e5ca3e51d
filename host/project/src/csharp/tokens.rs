//! A quick split of C# or ShaderLab, for what must look at every file of a project and cannot afford to parse each.

use serde::{Deserialize, Serialize};

/// The names by which a script is found, before it is parsed.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Headings {
    /// Of the types that it declares.
    pub types: Vec<String>,
    /// Of the types that those may derive from, without namespaces.
    pub bases: Vec<String>,
}

impl Headings {
    pub fn read(source: &str) -> Self {
        let mut headings = Self::default();
        let (mut previous, mut is_in_heading) = ("", false);
        for token in tokens(source) {
            let is_word = token.starts_with(is_word_letter);
            if is_word && matches!(previous, "class" | "struct" | "enum" | "interface" | "record") {
                headings.types.push(token.to_owned());
                is_in_heading = true;
            } else if is_word && is_in_heading {
                headings.bases.push(super::short_name(token).to_owned());
            } else if matches!(token, "{" | ";") {
                is_in_heading = false;
            }
            previous = token;
        }
        headings
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

/// Dotted words, quoted literals and single marks, without comments and directives.
pub fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map_or(rest.len(), |offset| offset + end.len());
        let (length, is_kept) = match first {
            '#' => (through("\n"), false),
            '/' if rest.starts_with("//") => (through("\n"), false),
            '/' if rest.starts_with("/*") => (through("*/"), false),
            '"' | '\'' => (literal_length(rest, first, tokens.last() != Some(&"@")), true),
            _ if is_word_letter(first) => (rest.find(|letter| !is_word_letter(letter)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), true),
        };
        let (token, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        tokens.extend(is_kept.then_some(token));
        rest = after.trim_start();
    }
    tokens
}

fn literal_length(text: &str, quote: char, has_escapes: bool) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((offset, letter)) = letters.next() {
        if letter == quote || (letter == '\n' && has_escapes) {
            return offset + 1;
        } else if letter == '\\' && has_escapes {
            letters.next();
        }
    }
    text.len()
}
