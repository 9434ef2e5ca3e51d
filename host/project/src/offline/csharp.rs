//! The little that is read from a script's source: its namespace, its base class and its fields' types.
//! A saved file alone cannot tell `1` from `true` or `"1"`.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Boolean,
    Text,
    Integer { bytes: usize, is_signed: bool },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FieldType {
    pub kind: Kind,
    pub is_list: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub namespace: Option<String>,
    pub base: Option<String>,
    /// `None` for a name that the file declares with different types.
    fields: HashMap<String, Option<FieldType>>,
}

impl Outline {
    pub fn read(source: &str, class: &str) -> Self {
        let tokens = tokens(source);
        let mut outline = Self::default();
        let mut namespace = None;
        // For each open bracket, whether it is the body of a type, where fields are declared.
        let mut brackets = Vec::new();
        let mut type_is_next = false;
        let mut rest = tokens.as_slice();
        while let Some((token, after)) = rest.split_first() {
            match (*token, after) {
                ("namespace", [name, ..]) => namespace = Some((*name).to_owned()),
                ("class" | "struct", [name, tail @ ..]) => {
                    type_is_next = true;
                    if *name == class {
                        outline.namespace.clone_from(&namespace);
                        outline.base = outline.base.or_else(|| base_class(tail));
                    }
                }
                ("{", _) => brackets.push(std::mem::take(&mut type_is_next)),
                ("(", _) => brackets.push(false),
                ("}" | ")", _) => drop(brackets.pop()),
                _ if brackets.last() == Some(&true) => outline.declare(rest),
                _ => {}
            }
            rest = after;
        }
        outline
    }

    /// The type of a serialised field, which for a property is named `<Name>k__BackingField`.
    pub fn field(&self, key: &str) -> Option<FieldType> {
        *self.fields.get(property_name(key))?
    }

    pub fn weight(&self) -> usize {
        256 + 64 * self.fields.len()
    }

    /// Notes the field that `tokens` start with, if they start with one.
    fn declare(&mut self, tokens: &[&str]) {
        let (type_name, is_list, mut names) = match tokens {
            ["List", "<", item, ">", names @ ..] | [item, "[", "]", names @ ..] => (*item, true, names),
            [type_name, names @ ..] if is_word(type_name) => (*type_name, false, names),
            _ => return,
        };
        let field_type = Some(FieldType { kind: kind_of(type_name), is_list });
        while let [name, next @ ("=" | ";" | "," | "{"), others @ ..] = names
            && is_word(name)
        {
            let known = self.fields.entry((*name).to_owned()).or_insert(field_type);
            *known = field_type.filter(|_| *known == field_type);
            names = if *next == "," { others } else { &[] };
        }
    }
}

pub(super) fn property_name(key: &str) -> &str {
    key.strip_prefix('<').and_then(|rest| rest.strip_suffix(">k__BackingField")).unwrap_or(key)
}

fn kind_of(type_name: &str) -> Kind {
    let integer = |bytes, is_signed| Kind::Integer { bytes, is_signed };
    match type_name {
        "bool" => Kind::Boolean,
        "string" | "String" => Kind::Text,
        "sbyte" => integer(1, true),
        "byte" => integer(1, false),
        "short" => integer(2, true),
        "ushort" | "char" => integer(2, false),
        "int" => integer(4, true),
        "uint" => integer(4, false),
        "long" => integer(8, true),
        "ulong" => integer(8, false),
        _ => Kind::Other,
    }
}

fn base_class(after_name: &[&str]) -> Option<String> {
    let mut head = after_name.iter().take_while(|token| !matches!(**token, "{" | "where"));
    head.find(|token| **token == ":")?;
    Some(head.next()?.rsplit('.').next()?.to_owned())
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_letter)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

/// Dotted words, quoted literals and single marks, without comments and directives. ShaderLab splits the same way.
pub(super) fn tokens(source: &str) -> Vec<&str> {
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
