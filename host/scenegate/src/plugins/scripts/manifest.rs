//! unityctl's `plugin.json`. Keys that we do not know are left alone, as they are there.

use anyhow::{Result, ensure};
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

    pub fn schema(&self) -> Result<Value> {
        let arguments = self.arguments.iter().flatten().map(|input| (input, false));
        let options = self.options.iter().flatten().map(|input| (input, input.kind.as_deref() == Some("bool")));
        let mut properties = Object::new();
        for (input, is_switch) in arguments.chain(options) {
            let kind = if is_switch { "boolean" } else { "string" };
            let property = json!({"type": kind, "description": input.description.as_deref().unwrap_or_default()});
            let is_new = properties.insert(input.key().into(), property).is_none();
            let (command, name) = (quote(&self.name), quote(&input.name));
            ensure!(is_new && !input.key().is_empty(), "its command {command} has an empty or repeated name, {name}");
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
