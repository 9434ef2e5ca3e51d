//! unityctl's `plugin.json`. Keys that we do not know are left alone, as they are there.

use scenegate_gate::Object;
use scenegate_gate::names::quote;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Manifest {
    pub name: String,
    pub version: Option<String>,
    pub description: Option<String>,
    pub commands: Option<Vec<Command>>,
    pub skill: Option<Skill>,
}

#[derive(Deserialize)]
pub struct Command {
    pub name: String,
    pub description: Option<String>,
    arguments: Option<Vec<Input>>,
    options: Option<Vec<Input>>,
    pub handler: Handler,
}

/// An argument or an option.
#[derive(Deserialize)]
struct Input {
    name: String,
    description: Option<String>,
    required: Option<bool>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
pub struct Handler {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub file: String,
}

#[derive(Deserialize)]
pub struct Skill {
    pub file: String,
}

impl Manifest {
    /// Keys may have any letter case, as they may for the C# that reads them in unityctl.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parsed = serde_json::from_str(text).map_err(|error| error.to_string()).and_then(with_lower_case_keys);
        let manifest = parsed.and_then(|value| Self::deserialize(value).map_err(|error| error.to_string()));
        manifest.map_err(|why| format!("its plugin.json is not valid: {why}"))
    }
}

fn with_lower_case_keys(value: Value) -> Result<Value, String> {
    match value {
        Value::Array(items) => items.into_iter().map(with_lower_case_keys).collect(),
        Value::Object(fields) => {
            let mut lowered = Object::new();
            for (key, value) in fields {
                if lowered.insert(key.to_lowercase(), with_lower_case_keys(value)?).is_some() {
                    return Err(format!("it has the key {} twice, in different letter case", quote(&key)));
                }
            }
            Ok(lowered.into())
        }
        plain => Ok(plain),
    }
}

impl Input {
    /// Its name as a tool's parameter.
    fn key(&self) -> &str {
        self.name.trim_start_matches('-')
    }
}

impl Command {
    pub fn positional_keys(&self) -> Vec<&str> {
        self.arguments.iter().flatten().map(Input::key).collect()
    }

    pub fn schema(&self) -> Result<Value, String> {
        let arguments = self.arguments.iter().flatten().map(|input| (input, false));
        let options = self.options.iter().flatten().map(|input| (input, input.kind.as_deref() == Some("bool")));
        let mut properties = Object::new();
        for (input, is_switch) in arguments.chain(options) {
            let kind = if is_switch { "boolean" } else { "string" };
            let property = json!({"type": kind, "description": input.description.as_deref().unwrap_or_default()});
            let is_new = properties.insert(input.key().into(), property).is_none();
            let (command, name) = (quote(&self.name), quote(&input.name));
            if !is_new || input.key().is_empty() {
                return Err(format!("its command {command} has an empty or repeated name, {name}"));
            }
        }
        let required = self.arguments.iter().flatten().filter(|input| input.required == Some(true));
        let required: Vec<&str> = required.map(Input::key).collect();
        Ok(json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}))
    }

    /// The `args` of `Main`, as unityctl builds them: what is missing, empty or false adds nothing.
    pub fn main_arguments(&self, parameters: &Object) -> Vec<String> {
        let text =
            |input: &Input| parameters.get(input.key())?.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let mut arguments: Vec<String> = self.arguments.iter().flatten().filter_map(text).collect();
        for option in self.options.iter().flatten() {
            let value = text(option);
            if value.is_some() || parameters.get(option.key()) == Some(&Value::Bool(true)) {
                arguments.push(format!("--{}", option.name));
                arguments.extend(value);
            }
        }
        arguments
    }
}
