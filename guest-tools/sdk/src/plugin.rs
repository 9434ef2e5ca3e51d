use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::http::Secret;
use crate::{Context, Result};

type Handler = dyn Fn(&Context, &str) -> Result<String>;

/// A named set of tools.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a component has a manifest"))]
pub struct Plugin {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) description: &'static str,
    pub(crate) settings_schema: Option<fn() -> Value>,
    pub(crate) tools: Vec<Tool>,
}

/// One tool, with all that it asks for.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a component has a manifest"))]
pub struct Tool {
    pub(crate) verb: &'static str,
    pub(crate) description: &'static str,
    pub(crate) changes_project: bool,
    pub(crate) editor_tools: Vec<&'static str>,
    pub(crate) plugin_tools: Vec<&'static str>,
    pub(crate) reads_project_files: bool,
    pub(crate) keeps_state: bool,
    pub(crate) hosts: Vec<&'static str>,
    pub(crate) secrets: Vec<Secret>,
    pub(crate) result_schema: Option<fn() -> Value>,
    /// A function, so that a run does not pay for deriving it.
    schema: fn() -> Value,
    handler: Box<Handler>,
}

impl Plugin {
    /// `name` is also the file's: `<name>.wasm`.
    pub fn new(name: &'static str, version: &'static str, description: &'static str) -> Self {
        Self { name, version, description, settings_schema: None, tools: Vec::new() }
    }

    /// Declares the settings that an operator can give, which [`Context::settings`] reads.
    #[must_use]
    pub fn settings<S: JsonSchema>(self) -> Self {
        Self { settings_schema: Some(schema_of::<S>), ..self }
    }

    /// Adds a tool, which callers name `<plugin>.<verb>`.
    #[must_use]
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Runs a tool as the gateway does: JSON in, JSON or a message out.
    pub fn run(&self, context: &Context, tool: &str, arguments: &str) -> Result<String, String> {
        let verb = tool.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('.'));
        let found = self.tools.iter().find(|candidate| Some(candidate.verb) == verb);
        let found = found.ok_or_else(|| format!("The plugin {} has no tool {tool}.", self.name))?;
        (found.handler)(context, arguments).map_err(|error| error.to_string())
    }
}

impl Tool {
    /// A tool that only reads. The gateway holds it to that, and exempts it once an operator allowlists it.
    pub fn read_only<A, R>(verb: &'static str, description: &'static str, run: fn(&Context, A) -> Result<R>) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + 'static,
    {
        let handler = move |context: &Context, arguments: &str| {
            let arguments =
                serde_json::from_str(arguments).map_err(|error| format!("The arguments are wrong: {error}"))?;
            Ok(serde_json::to_string(&run(context, arguments)?)?)
        };
        Self {
            verb,
            description,
            changes_project: false,
            editor_tools: Vec::new(),
            plugin_tools: Vec::new(),
            reads_project_files: false,
            keeps_state: false,
            hosts: Vec::new(),
            secrets: Vec::new(),
            result_schema: None,
            schema: schema_of::<A>,
            handler: Box::new(handler),
        }
    }

    /// A tool that may change the project. Each run needs the operator's opt-in and the caller's confirmation.
    pub fn project_changing<A, R>(
        verb: &'static str,
        description: &'static str,
        run: fn(&Context, A) -> Result<R>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + 'static,
    {
        Self { changes_project: true, ..Self::read_only(verb, description, run) }
    }

    /// Declares Editor tools that this tool calls. Any other is denied.
    #[must_use]
    pub fn calls(mut self, editor_tools: impl IntoIterator<Item = &'static str>) -> Self {
        self.editor_tools.extend(editor_tools);
        self
    }

    /// Asks for the project's files, read-only, under [`Context::project`].
    #[must_use]
    pub fn reads_project_files(mut self) -> Self {
        self.reads_project_files = true;
        self
    }

    /// Declares other plugins' read-only tools that this tool calls, such as `project.findReferences`.
    #[must_use]
    pub fn uses(mut self, plugin_tools: impl IntoIterator<Item = &'static str>) -> Self {
        self.plugin_tools.extend(plugin_tools);
        self
    }

    /// Asks for [`Context::state`].
    #[must_use]
    pub fn keeps_state(self) -> Self {
        Self { keeps_state: true, ..self }
    }

    /// Declares hosts for [`Context::fetch`], with no scheme or port. The operator must grant them too.
    #[must_use]
    pub fn hosts(mut self, hosts: impl IntoIterator<Item = &'static str>) -> Self {
        self.hosts.extend(hosts);
        self
    }

    /// Declares a secret for one of those hosts.
    #[must_use]
    pub fn secret(mut self, secret: Secret) -> Self {
        self.secrets.push(secret);
        self
    }

    /// Tells callers the shape of the result.
    #[must_use]
    pub fn returns<R: JsonSchema>(self) -> Self {
        Self { result_schema: Some(|| schema_in::<R>(SchemaSettings::draft2020_12().for_serialize())), ..self }
    }

    /// The JSON Schema derived from the argument type.
    pub fn input_schema(&self) -> Value {
        (self.schema)()
    }
}

fn schema_of<A: JsonSchema>() -> Value {
    schema_in::<A>(SchemaSettings::draft2020_12())
}

/// Without references, which several model APIs reject.
fn schema_in<A: JsonSchema>(settings: SchemaSettings) -> Value {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<A>();
    schema.remove("title");
    schema.to_value()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::EditorError;

    #[derive(serde::Deserialize, JsonSchema)]
    struct Arguments {
        /// Whom to find.
        name: String,
        offset: Option<Offset>,
    }

    #[derive(serde::Deserialize, JsonSchema)]
    struct Offset {
        y: f64,
    }

    fn height(context: &Context, arguments: Arguments) -> Result<f64> {
        let position: Offset = context.call("transform.getPosition", json!({"name": arguments.name}))?;
        Ok(position.y + arguments.offset.map_or(0.0, |offset| offset.y))
    }

    fn run(editor_reply: Result<Value, EditorError>, arguments: &str) -> Result<String, String> {
        let plugin = Plugin::new("ruler", "1.0.0", "").tool(Tool::read_only("height", "", height));
        plugin.run(&Context::new("", move |_, _| editor_reply.clone()), "ruler.height", arguments)
    }

    #[test]
    fn the_schema_follows_the_argument_type() {
        let schema = Tool::read_only("height", "", height).input_schema();
        assert_eq!(schema["required"], json!(["name"]));
        assert_eq!(schema["properties"]["name"], json!({"type": "string", "description": "Whom to find."}));
        assert_eq!(schema["properties"]["offset"]["properties"]["y"]["type"], "number");
    }

    #[test]
    fn a_tool_gets_typed_arguments_and_editor_results() {
        assert_eq!(run(Ok(json!({"y": 2})), r#"{"name": "A", "offset": {"y": 0.5}}"#), Ok("2.5".into()));
    }

    #[test]
    fn each_kind_of_failure_becomes_a_message() {
        assert!(run(Ok(json!({"y": 2})), "{}").unwrap_err().contains("missing field `name`"));
        assert!(run(Ok(json!([])), r#"{"name": "A"}"#).unwrap_err().contains("unexpected shape"));
        assert_eq!(run(Err(EditorError::Denied("No.".into())), r#"{"name": "A"}"#), Err("No.".into()));
    }
}
