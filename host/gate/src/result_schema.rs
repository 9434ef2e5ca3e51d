//! What each catalogue tool returns, read from `results.json`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::Object;

const SHAPE_PREFIX: &str = "#/$defs/";

#[derive(Deserialize)]
struct Table {
    #[serde(rename = "$defs")]
    shapes: Object,
    tools: Object,
}

/// Apart from the catalogue, so that only a caller who asks for a schema pays for parsing it.
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the table is compiled in, and the tests read it")]
    serde_json::from_str(include_str!("../results.json")).expect("results.json is valid")
});

/// A tool's schema with the shared shapes written in place. Only a shape that holds itself stays a reference, to the
/// schema's own `$defs`.
pub(crate) fn of(tool: &str) -> Option<Value> {
    let mut inliner = Inliner::default();
    let mut schema = inliner.object(TABLE.tools.get(tool)?.as_object()?);
    let mut definitions = Object::new();
    while let Some(name) = inliner.recursive.get(definitions.len()).copied() {
        definitions.insert(name.into(), inliner.shape(name)?.into());
    }
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    Some(schema.into())
}

#[derive(Default)]
struct Inliner {
    /// The shapes that are being written out, outermost first.
    open: Vec<&'static str>,
    /// The shapes that were met inside themselves.
    recursive: Vec<&'static str>,
}

impl Inliner {
    fn value(&mut self, value: &'static Value) -> Value {
        match value {
            Value::Object(object) => self.object(object).into(),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            other => other.clone(),
        }
    }

    fn object(&mut self, object: &'static Object) -> Object {
        let name = object.get("$ref").and_then(|target| target.as_str()?.strip_prefix(SHAPE_PREFIX));
        let shape = name.and_then(|name| self.shape(name));
        let mut own: Object = object.iter().map(|(key, value)| (key.clone(), self.value(value))).collect();
        let Some(shape) = shape else { return own };
        own.shift_remove("$ref");
        extend(shape, own)
    }

    /// `None` leaves the reference as it is.
    fn shape(&mut self, name: &'static str) -> Option<Object> {
        if self.open.contains(&name) {
            if !self.recursive.contains(&name) {
                self.recursive.push(name);
            }
            return None;
        }
        let shape = TABLE.shapes.get(name)?.as_object()?;
        self.open.push(name);
        let inlined = self.object(shape);
        self.open.pop();
        Some(inlined)
    }
}

/// Adds the keywords that stood beside a reference to the shape that it named.
fn extend(mut shape: Object, additions: Object) -> Object {
    // With more keys it is no longer the shape that its title names.
    if additions.contains_key("properties") {
        shape.shift_remove("title");
    }
    for (keyword, addition) in additions {
        match (shape.entry(keyword).or_insert(Value::Null), addition) {
            (Value::Object(properties), Value::Object(more)) => properties.extend(more),
            (Value::Array(required), Value::Array(more)) => required.extend(more),
            (place, addition) => *place = addition,
        }
    }
    shape
}
