//! Annotations for the Python SDK's `context.tools`.

use super::joined;
use super::model::{Field, Function, Model, Type, capitalised};

const KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield";

const SHARED: &str = r#"# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, List, Literal, NotRequired, Protocol, TypedDict, overload

type Float = float | Literal["NaN", "Infinity", "-Infinity"]
class Page[Items](TypedDict): items: Items; total: int; nextCursor: NotRequired[str]
class Planned(TypedDict): planned: Literal[True]
class PlannedObject(Planned): id: str
"#;

pub fn write(model: &Model) -> String {
    let mut text = SHARED.to_owned();
    for (name, fields) in &model.records {
        text += &format!("{name} = TypedDict({name:?}, {{{}}})\n", joined(fields.iter().map(member), ", "));
    }
    for (family, functions) in &model.families {
        text += &format!("class {}Tools(Protocol):\n", capitalised(family));
        text.extend(functions.iter().map(method));
    }
    let families = model.families.keys().map(|family| format!("    {family}: {}Tools\n", capitalised(family)));
    text + "class Tools(Protocol):\n" + &families.collect::<String>()
}

/// In quotes, since it may name a record that comes later.
fn member(Field { key, kind, is_required }: &Field) -> String {
    let kind = format!("'{}'", spell(kind));
    format!("{key:?}: {}", if *is_required { kind } else { format!("NotRequired[{kind}]") })
}

fn method(function: &Function) -> String {
    let (verb, about, forms) = (identifier(function.verb), &function.tool.description, function.forms());
    let overload = if forms.len() > 1 { "    @overload\n" } else { "" };
    let line = |(parameters, result): (Vec<Field>, &Type)| {
        let star = if parameters.is_empty() { "" } else { ", *" };
        let parameters: String = parameters.iter().map(parameter).collect();
        let result = spell(result) + function.or_planned();
        format!("{overload}    def {verb}(self{star}{parameters}) -> {result}: {about:?}\n")
    };
    forms.into_iter().map(line).collect()
}

fn parameter(Field { key, kind, is_required }: &Field) -> String {
    let kind = match kind {
        Type::List(_) => "Sequence[Any]".into(),
        Type::Map => "Mapping[str, Any]".into(),
        kind => spell(kind),
    };
    format!(", {}: {kind}{}", identifier(key), if *is_required { "" } else { " | None = None" })
}

fn identifier(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("{name}_") } else { name.into() }
}

fn spell(kind: &Type) -> String {
    match kind {
        Type::Any => "Any".into(),
        Type::Null => "None".into(),
        Type::Boolean => "bool".into(),
        Type::Integer => "int".into(),
        Type::Number => "float".into(),
        Type::Float => "Float".into(),
        Type::Text => "str".into(),
        Type::OneOf(values) => format!("Literal[{}]", values.join(", ")),
        // Not `list`, which in a family's class can be the name of a tool.
        Type::List(item) => format!("List[{}]", spell(item)),
        Type::Map => "dict[str, Any]".into(),
        Type::Record(name) => name.clone(),
        Type::Union(forms) => joined(forms.iter().map(spell), " | "),
        Type::Paged(items) => format!("Page[{}]", spell(items)),
    }
}
