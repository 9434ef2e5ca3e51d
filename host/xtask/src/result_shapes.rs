//! Shows a result's JSON Schema in a short notation that a person can read.

use std::collections::BTreeMap;

use serde_json::Value;

/// An object with nothing to explain stays on one line up to this length.
const MAX_LINE: usize = 90;

/// Shows a shape that has a title by that name, and keeps its definition for the end of the page.
#[derive(Default)]
pub struct Shapes {
    named: BTreeMap<String, String>,
}

impl Shapes {
    pub fn show(&mut self, schema: &Value) -> String {
        let comment = description(schema).map(|text| format!("// {text}\n")).unwrap_or_default();
        comment + &self.shape(schema, schema)
    }

    pub fn definitions(&self) -> String {
        let all: Vec<String> = self.named.iter().map(|(name, shape)| format!("type {name} = {shape}")).collect();
        all.join("\n\n")
    }

    fn shape(&mut self, schema: &Value, root: &Value) -> String {
        let schema = target(schema, root);
        let Some(name) = schema.get("title").and_then(Value::as_str) else { return self.spell_out(schema, root) };
        if !self.named.contains_key(name) {
            // Taking the name first ends the descent into a shape that holds itself.
            self.named.insert(name.into(), String::new());
            let definition = self.spell_out(schema, root);
            self.named.insert(name.into(), definition);
        }
        name.into()
    }

    fn spell_out(&mut self, schema: &Value, root: &Value) -> String {
        let list = |keyword| schema.get(keyword).and_then(Value::as_array);
        let alternatives: Vec<String> = if let Some(forms) = list("anyOf") {
            forms.iter().map(|form| self.shape(form, root)).collect()
        } else if let Some(values) = list("enum") {
            values.iter().map(Value::to_string).collect()
        } else if let Some(types) = list("type") {
            types.iter().filter_map(Value::as_str).map(str::to_owned).collect()
        } else if let Some(items) = schema.get("items") {
            return self.shape(items, root) + "[]";
        } else if schema.get("properties").is_some() {
            return self.object(schema, root);
        } else {
            return schema.get("type").and_then(Value::as_str).unwrap_or("any").into();
        };
        alternatives.join(" | ")
    }

    fn object(&mut self, schema: &Value, root: &Value) -> String {
        let required = schema.get("required").and_then(Value::as_array);
        let label = |key: &String| match required.is_some_and(|keys| keys.iter().any(|one| one == key)) {
            true => key.clone(),
            false => format!("{key}?"),
        };
        let named = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let others = schema.get("additionalProperties").map(|value| ("[key: string]".to_owned(), value));
        let members: Vec<(String, Option<&str>)> = named
            .map(|(key, value)| (label(key), value))
            .chain(others)
            .map(|(key, value)| (format!("{key}: {}", self.shape(value, root)), description(value)))
            .collect();

        let line = members.iter().map(|(member, _)| member.as_str()).collect::<Vec<_>>().join(", ");
        if line.len() <= MAX_LINE && !line.contains('\n') && members.iter().all(|(_, comment)| comment.is_none()) {
            return format!("{{ {line} }}");
        }
        let lines = members.into_iter().map(|(member, comment)| {
            let comment = comment.map(|text| format!("  // {text}")).unwrap_or_default();
            let (first, rest) = member.split_at(member.find('\n').unwrap_or(member.len()));
            format!("  {first}{comment}{}\n", rest.replace('\n', "\n  "))
        });
        format!("{{\n{}}}", lines.collect::<String>())
    }
}

/// The schema itself, unless it is a reference.
pub fn target<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    schema.get("$ref").and_then(|target| root.pointer(target.as_str()?.strip_prefix('#')?)).unwrap_or(schema)
}

fn description(schema: &Value) -> Option<&str> {
    schema.get("description")?.as_str()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shape_shows_optional_keys_alternatives_and_comments() {
        let row = json!({"type": "object", "properties": {"kind": {"enum": ["a", "b"]}}, "required": ["kind"]});
        let schema = json!({"type": "object", "required": ["rows"], "properties": {
            "rows": {"type": "array", "items": row},
            "next": {"type": ["string", "null"], "description": "A cursor."},
        }});
        let expected = "{\n  rows: { kind: \"a\" | \"b\" }[]\n  next?: string | null  // A cursor.\n}";
        assert_eq!(Shapes::default().show(&schema), expected);
    }

    #[test]
    fn a_titled_shape_is_named_and_defined_once_even_if_it_holds_itself() {
        let node = json!({"title": "Node", "type": "object", "properties": {"next": {"$ref": "#/$defs/node"}}});
        let mut shapes = Shapes::default();
        assert_eq!(shapes.show(&json!({"type": "array", "items": node, "$defs": {"node": node}})), "Node[]");
        assert_eq!(shapes.definitions(), "type Node = { next?: Node }");
    }
}
