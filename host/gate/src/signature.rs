//! The parameters that a tool takes, and the normalising of arguments against them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::names::{nearest, quote};
use crate::paths::PathRule;
use crate::{Object, catalogue, check_value_count};

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Signature {
    pub params: BTreeMap<String, Param>,
    /// At least one of these must be given.
    #[serde(default)]
    pub needs_one_of: Vec<String>,
    /// Whether parameters that are not listed pass unchecked.
    #[serde(skip)]
    open: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Param {
    #[serde(rename = "type")]
    kind: Kind,
    description: String,
    required: bool,
    pub aliases: Vec<String>,
    /// For the reader alone: a default is never added to a call.
    pub(crate) default: Option<Value>,
    /// The only strings allowed, matched in any letter case.
    values: Vec<String>,
    /// Whether the stock add-on reads this parameter.
    #[serde(default = "catalogue::yes")]
    pub stock: bool,
    /// Only an add-on that lists `tool.parameter` among its features reads it.
    pub announced: bool,
    pub(crate) path: Option<PathRule>,
    /// What the Editor appends to a path that lacks it.
    pub(crate) extension: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
    #[default]
    Any,
}

impl Signature {
    /// Reads what normalising needs from a plugin's JSON Schema. The plugin checks the rest.
    pub(crate) fn from_schema(schema: &Object) -> Self {
        let properties = schema.get("properties").and_then(Value::as_object);
        let mut params = BTreeMap::new();
        for (name, property) in properties.into_iter().flatten() {
            params.insert(name.clone(), Param { kind: Kind::from_schema(property), ..Param::default() });
        }
        let required = schema.get("required").and_then(Value::as_array);
        for name in required.into_iter().flatten().filter_map(Value::as_str) {
            params.entry(name.to_owned()).or_default().required = true;
        }
        let has_more_elsewhere =
            ["allOf", "anyOf", "oneOf", "$ref", "patternProperties"].iter().any(|key| schema.contains_key(*key));
        let open = match schema.get("additionalProperties") {
            Some(allowed) => *allowed != Value::Bool(false),
            None => properties.is_none(),
        };
        Self { params, needs_one_of: Vec::new(), open: open || has_more_elsewhere }
    }

    /// The JSON Schema of a catalogue tool's arguments.
    pub fn to_schema(&self) -> Value {
        let properties: Object = self.params.iter().map(|(name, param)| (name.clone(), param.to_schema())).collect();
        let required: Vec<&String> =
            self.params.iter().filter(|(_, param)| param.required).map(|(name, _)| name).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }

    /// Gives each argument its canonical name and declared type.
    pub(crate) fn normalise(&self, arguments: Object) -> Result<Object, String> {
        let mut normalised = Object::new();
        for (key, value) in arguments {
            let Some((name, param)) = self.find(&key) else {
                if !self.open {
                    return Err(self.unknown_parameter(&key));
                }
                normalised.insert(key, value);
                continue;
            };
            // Models write null for "not given"; only an untyped parameter can mean it as a value.
            if (value.is_null() && param.kind != Kind::Any) || (value == "" && param.ignores_empty_text()) {
                continue;
            }
            let value = param.convert(value).map_err(|expected| format!("{} must be {expected}.", quote(&key)))?;
            if normalised.get(name).is_some_and(|earlier| *earlier != value) {
                return Err(format!("{} is given twice, once through an alias. Give it once.", quote(name)));
            }
            normalised.insert(name.clone(), value);
        }
        self.check_complete(&normalised)?;
        Ok(normalised)
    }

    fn find(&self, key: &str) -> Option<(&String, &Param)> {
        let by_alias = || self.params.iter().find(|(_, param)| param.aliases.iter().any(|alias| alias == key));
        self.params.get_key_value(key).or_else(by_alias)
    }

    fn unknown_parameter(&self, key: &str) -> String {
        let spellings = self.params.iter().flat_map(|(name, param)| param.aliases.iter().chain([name]));
        let Some((meant, _)) = nearest(key, spellings.map(String::as_str)).and_then(|name| self.find(name)) else {
            return format!("it takes no parameters, but got {}.", quote(key));
        };
        let all: Vec<&str> = self.params.keys().map(String::as_str).collect();
        format!("there is no parameter {}. Did you mean {}? It takes: {}.", quote(key), quote(meant), all.join(", "))
    }

    fn check_complete(&self, arguments: &Object) -> Result<(), String> {
        let is_missing = |name: &String| !arguments.contains_key(name);
        if let Some((name, param)) = self.params.iter().find(|(name, param)| param.required && is_missing(name)) {
            return Err(format!("the parameter {} is missing. {}", quote(name), param.description).trim().into());
        }
        if !self.needs_one_of.is_empty() && self.needs_one_of.iter().all(is_missing) {
            return Err(format!("it needs one of these parameters: {}.", self.needs_one_of.join(", ")));
        }
        Ok(())
    }
}

impl Param {
    /// Some clients send "" for each optional argument. Only free text can mean it as a value.
    fn ignores_empty_text(&self) -> bool {
        let is_free_text =
            matches!(self.kind, Kind::String | Kind::Any) && self.values.is_empty() && self.path.is_none();
        !self.required && !is_free_text
    }

    /// On failure, describes what was expected.
    fn convert(&self, value: Value) -> Result<Value, String> {
        let value = self.kind.convert(value).ok_or(self.kind.describe())?;
        if self.values.is_empty() {
            return Ok(value);
        }
        let given = value.as_str().unwrap_or_default().trim();
        let known = self.values.iter().find(|known| known.eq_ignore_ascii_case(given));
        known.map(|known| json!(known)).ok_or_else(|| format!("one of {}", self.values.join(", ")))
    }

    fn to_schema(&self) -> Value {
        let entries = [
            ("type", (self.kind != Kind::Any).then(|| json!(self.kind))),
            ("description", Some(json!(self.description))),
            ("enum", (!self.values.is_empty()).then(|| json!(self.values))),
            ("default", self.default.clone()),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl Kind {
    /// A union counts as its one type beside null, else as untyped.
    fn from_schema(property: &Value) -> Self {
        let declared = property.get("type").unwrap_or(&Value::Null);
        let union = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
        let mut types = union.iter().filter(|name| *name != "null");
        match (types.next(), types.next()) {
            (Some(only), None) => Self::deserialize(only).unwrap_or_default(),
            _ => Self::Any,
        }
    }

    fn convert(self, value: Value) -> Option<Value> {
        match (self, &value) {
            (Self::Any, _)
            | (Self::String, Value::String(_))
            | (Self::Number, Value::Number(_))
            | (Self::Boolean, Value::Bool(_))
            | (Self::Array, Value::Array(_))
            | (Self::Object, Value::Object(_)) => Some(value),
            (Self::Integer, Value::Number(number)) if !number.is_f64() => Some(value),
            (Self::Integer, Value::Number(number)) => number.as_f64().and_then(whole_number),
            (Self::Boolean, Value::String(text)) => text.trim().to_ascii_lowercase().parse().ok().map(Value::Bool),
            (_, Value::String(text)) => {
                check_value_count(text.as_bytes()).ok()?;
                let parsed: Value = serde_json::from_str(text).ok()?;
                if parsed.is_string() { None } else { self.convert(parsed) }
            }
            _ => None,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::String => "a string, in quotes",
            Self::Integer => "a whole number",
            Self::Number => "a number, such as 1.5",
            Self::Boolean => "true or false",
            Self::Array => "a JSON array",
            Self::Object => "a JSON object",
            Self::Any => "JSON",
        }
    }
}

/// `5.0` as `5`, within the range where a float is exact.
fn whole_number(number: f64) -> Option<Value> {
    (number.fract() == 0.0 && number.abs() <= 2f64.powi(53)).then(|| json!(number as i64))
}

/// A tool's arguments as an object, whether they came as one, as a string that holds one, or not at all.
pub(crate) fn arguments_object(arguments: Value) -> Result<Object, String> {
    match arguments {
        Value::Null => Ok(Object::new()),
        Value::String(text) if text.is_empty() => Ok(Object::new()),
        Value::Object(object) => Ok(object),
        Value::String(text) if let Err(why) = check_value_count(text.as_bytes()) => Err(format!("the text {why}.")),
        Value::String(text) => serde_json::from_str(&text)
            .map(Option::unwrap_or_default)
            .map_err(|error| format!("the parameters must be a JSON object, and this text is not one: {error}.")),
        _ => Err("the parameters must be a JSON object.".into()),
    }
}
