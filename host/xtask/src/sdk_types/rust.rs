//! A line for each use of the two macros in the Rust SDK's `tools.rs`.

use super::joined;
use super::model::{Field, Function, Model, Type};

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try type \
    typeof unsafe unsized use virtual where while yield";

pub fn write(model: &Model) -> String {
    let records = model
        .records
        .iter()
        .map(|(name, fields)| format!("result!({name} {{ {} }});\n", joined(fields.iter().map(result_field), ", ")));
    model.families.values().flatten().map(call).chain(records).collect()
}

fn call(function: &Function) -> String {
    let Function { tool, type_name, parameters, result, is_change, .. } = function;
    let list = |is_required: bool| {
        let fields = parameters.iter().filter(|field| field.is_required == is_required);
        joined(fields.map(|field| format!("{}: {}", identifier(&field.key), spell(&field.kind))), ", ")
    };
    let output = if *is_change { format!("Changed<{}>", spell(result)) } else { spell(result) };
    format!(
        "call!({:?}, {:?}, {type_name} {{ {}; {} }} -> {output});\n",
        tool.name,
        tool.description,
        list(true),
        list(false)
    )
}

fn result_field(Field { key, kind, is_required }: &Field) -> String {
    let kind = spell(kind);
    let kind = if *is_required || kind.starts_with("Option<") { kind } else { format!("Option<{kind}>") };
    format!("{}: {kind}", identifier(key))
}

/// The macros turn it back into the key, as camel case.
fn identifier(key: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == key) {
        return format!("r#{key}");
    }
    let piece = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
    key.chars().flat_map(piece).collect()
}

fn spell(kind: &Type) -> String {
    match kind {
        Type::Any => "Value".into(),
        Type::Null => "Option<Value>".into(),
        Type::Boolean => "bool".into(),
        Type::Integer => "i64".into(),
        Type::Number => "f64".into(),
        Type::Float => "Float".into(),
        // A later release may add a word, which must not break a plugin that is already built.
        Type::Text | Type::OneOf(_) => "String".into(),
        Type::List(item) => format!("Vec<{}>", spell(item)),
        Type::Map => "BTreeMap<String, Value>".into(),
        Type::Record(name) => name.clone(),
        Type::Paged(items) => format!("Paged<{}>", spell(items)),
        Type::Union(forms) => match forms.as_slice() {
            [only, Type::Null] => format!("Option<{}>", spell(only)),
            [first, second] => format!("Either<{}, {}>", spell(first), spell(second)),
            _ => "Value".into(),
        },
    }
}
