//! The catalogue's JSON Schemas as types that each language can spell.

use std::collections::BTreeMap;

use scenegate_gate::Risk;
use scenegate_gate::catalogue::{self, Tool};
use serde_json::Value;

#[derive(Clone)]
pub enum Type {
    Any,
    Null,
    Boolean,
    Integer,
    Number,
    /// A number, or the name of one that JSON cannot hold.
    Float,
    Text,
    OneOf(Vec<String>),
    List(Box<Type>),
    /// An object whose keys are not known.
    Map,
    Record(String),
    Union(Vec<Type>),
    /// The items alone, or a page of them if the call has `limit` or `cursor`.
    Paged(Box<Type>),
}

#[derive(Clone)]
pub struct Field {
    pub key: String,
    pub kind: Type,
    pub is_required: bool,
}

pub struct Function {
    pub tool: &'static Tool,
    pub verb: &'static str,
    /// The tool's name as a type's, such as `SceneGetData`.
    pub type_name: String,
    /// Those that are required come first.
    pub parameters: Vec<Field>,
    pub result: Type,
    /// Whether a plan answers it with `planned`.
    pub is_change: bool,
}

#[derive(Default)]
pub struct Model {
    pub records: BTreeMap<String, Vec<Field>>,
    pub families: BTreeMap<&'static str, Vec<Function>>,
}

impl Model {
    pub fn of_catalogue() -> Self {
        let mut model = Self::default();
        for tool in catalogue::tools() {
            let (family, verb) = tool.name.split_once('.').unwrap_or_default();
            let type_name = capitalised(family) + &capitalised(verb);
            let (input, output) = (tool.signature.to_schema(), tool.output_schema());
            let mut parameters = model.fields(&input, &type_name, &input);
            parameters.sort_by_key(|field| !field.is_required);
            let result = model.kind(&output, &format!("{type_name}Result"), &output);
            let is_change = tool.risk == Risk::ProjectChanging;
            let function = Function { tool, verb, type_name, parameters, result, is_change };
            model.families.entry(family).or_default().push(function);
        }
        model
    }

    /// `name` is for a record that has no title.
    fn kind(&mut self, schema: &Value, name: &str, root: &Value) -> Type {
        let schema = crate::result_shapes::target(schema, root);
        let list = |keyword| schema.get(keyword).and_then(Value::as_array).map(Vec::as_slice);
        let title = schema.get("title").and_then(Value::as_str);
        match (list("anyOf"), list("enum"), list("type")) {
            _ if title == Some("Float") => Type::Float,
            (Some([bare, page]), ..) if page.pointer("/properties/nextCursor").is_some() => {
                Type::Paged(self.kind(bare, name, root).into())
            }
            (Some(forms), ..) => {
                let numbered = (1..).zip(forms);
                Type::Union(numbered.map(|(number, form)| self.kind(form, &format!("{name}{number}"), root)).collect())
            }
            (_, Some(values), _) => Type::OneOf(values.iter().map(Value::to_string).collect()),
            (.., Some(types)) => Type::Union(types.iter().map(|one| self.plain(one, schema, name, root)).collect()),
            _ => self.plain(schema.get("type").unwrap_or(&Value::Null), schema, title.unwrap_or(name), root),
        }
    }

    fn plain(&mut self, json_type: &Value, schema: &Value, name: &str, root: &Value) -> Type {
        let has_known_keys = schema.get("properties").is_some() && schema.get("additionalProperties").is_none();
        match json_type.as_str() {
            Some("null") => Type::Null,
            Some("boolean") => Type::Boolean,
            Some("integer") => Type::Integer,
            Some("number") => Type::Number,
            Some("string") => Type::Text,
            Some("array") => {
                let items = schema.get("items").unwrap_or(&Value::Null);
                Type::List(self.kind(items, &format!("{name}Item"), root).into())
            }
            Some("object") if has_known_keys => self.record(schema, name, root),
            Some("object") => Type::Map,
            _ => Type::Any,
        }
    }

    fn record(&mut self, schema: &Value, name: &str, root: &Value) -> Type {
        if !self.records.contains_key(name) {
            // Taking the name first ends the descent into a shape that holds itself.
            self.records.insert(name.into(), Vec::new());
            let fields = self.fields(schema, name.trim_end_matches("Result"), root);
            self.records.insert(name.into(), fields);
        }
        Type::Record(name.into())
    }

    fn fields(&mut self, schema: &Value, owner: &str, root: &Value) -> Vec<Field> {
        let required = schema.get("required").and_then(Value::as_array);
        let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let field = |(key, property): (&String, &Value)| Field {
            key: key.clone(),
            kind: self.kind(property, &format!("{owner}{}", capitalised(key)), root),
            is_required: required.is_some_and(|keys| keys.iter().any(|one| one == key)),
        };
        properties.map(field).collect()
    }
}

impl Function {
    /// What joins its result's type, in the notation that TypeScript and Python share.
    pub fn or_planned(&self) -> &'static str {
        match (self.is_change, self.tool.makes_object) {
            (false, _) => "",
            (true, false) => " | Planned",
            (true, true) => " | PlannedObject",
        }
    }

    /// Its parameters and result. A paged tool has two such forms, told apart by `limit`.
    pub fn forms(&self) -> Vec<(Vec<Field>, &Type)> {
        let Type::Paged(items) = &self.result else { return vec![(self.parameters.clone(), &self.result)] };
        let (mut bare, mut paged) = (self.parameters.clone(), self.parameters.clone());
        bare.retain(|field| !matches!(field.key.as_str(), "limit" | "cursor"));
        paged.iter_mut().for_each(|field| field.is_required |= field.key == "limit");
        vec![(bare, items), (paged, &self.result)]
    }
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
