//! Declarations for the JavaScript SDK's `editor`.

use super::joined;
use super::model::{Field, Function, Model, Type};

const SHARED: &str = r#"export type Float = number | "NaN" | "Infinity" | "-Infinity";
export interface Page<Items> { items: Items; total: number; nextCursor?: string }
/** What a change answers in a plan. */
export interface Planned { planned: true }
/** Later changes of the plan can use the id. */
export interface PlannedObject extends Planned { id: string }
"#;

pub fn write(model: &Model) -> String {
    let records = model.records.iter().map(|(name, fields)| format!("export interface {name} {}\n", object(fields)));
    let families = model.families.iter().map(|(family, functions)| {
        format!("  {family}: {{\n{}  }};\n", functions.iter().map(method).collect::<String>())
    });
    format!("{SHARED}{}export interface Tools {{\n{}}}\n", records.collect::<String>(), families.collect::<String>())
}

fn method(function: &Function) -> String {
    let (verb, about) = (function.verb, function.tool.description.replace("*/", "*\\/"));
    let line = |(parameters, result): (Vec<Field>, &Type)| {
        let optional = if parameters.iter().any(|field| field.is_required) { "" } else { "?" };
        let result = spell(result) + function.or_planned();
        format!("    /** {about} */ {verb}(parameters{optional}: {}): {result};\n", object(&parameters))
    };
    function.forms().into_iter().map(line).collect()
}

fn object(fields: &[Field]) -> String {
    let member = |Field { key, kind, is_required }: &Field| {
        format!("{key}{}: {}", if *is_required { "" } else { "?" }, spell(kind))
    };
    match fields {
        [] => "Record<string, never>".into(),
        _ => format!("{{ {} }}", joined(fields.iter().map(member), "; ")),
    }
}

fn spell(kind: &Type) -> String {
    match kind {
        Type::Any => "unknown".into(),
        Type::Null => "null".into(),
        Type::Boolean => "boolean".into(),
        Type::Integer | Type::Number => "number".into(),
        Type::Float => "Float".into(),
        Type::Text => "string".into(),
        Type::OneOf(values) => values.join(" | "),
        Type::List(item) => format!("Array<{}>", spell(item)),
        Type::Map => "Record<string, unknown>".into(),
        Type::Record(name) => name.clone(),
        Type::Union(forms) => joined(forms.iter().map(spell), " | "),
        Type::Paged(items) => format!("Page<{}>", spell(items)),
    }
}
