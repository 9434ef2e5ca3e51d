use std::collections::BTreeMap;

use scenegate_sdk::{Context, EditorError, Plugin, Result, Tool, Value, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Count {
    /// The tag to look for.
    tag: String,
}

#[derive(Deserialize)]
struct GameObject {
    name: String,
}

#[derive(Deserialize, JsonSchema, Serialize)]
struct Echo {
    whole: i64,
    ratio: f64,
    flag: bool,
    names: Vec<String>,
    extra: BTreeMap<String, Value>,
    axis: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Attempt {
    tool: String,
}

#[derive(Deserialize, JsonSchema)]
struct Spawn {
    names: Vec<String>,
    #[serde(default)]
    regret: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Peek {
    path: String,
}

fn count(context: &Context, arguments: Count) -> Result<Value> {
    context.progress(1, 2, "Counting");
    let objects: Vec<GameObject> = context.call("gameobject.find", json!({"tag": arguments.tag, "depth": 0}))?;
    let names: Vec<String> = objects.into_iter().map(|object| object.name).collect();
    Ok(json!({"count": names.len(), "names": names}))
}

fn echo(_: &Context, arguments: Echo) -> Result<Echo> {
    Ok(arguments)
}

fn attempt(context: &Context, arguments: Attempt) -> Result<Value> {
    let Err(error) = context.call::<Value>(&arguments.tool, json!({})) else { return Ok(json!("answered")) };
    let kind = match error.clone() {
        EditorError::Denied(_) => "denied",
        EditorError::Unavailable(_) => "unavailable",
        EditorError::Failed(_) => "failed",
        EditorError::OutcomeUnknown(_) => "outcome-unknown",
        EditorError::LimitExceeded(_) => "limit-exceeded",
        _ => "new",
    };
    Ok(json!({"kind": kind, "isExplained": !error.to_string().is_empty()}))
}

fn spawn(context: &Context, arguments: Spawn) -> Result<usize> {
    for name in &arguments.names {
        context.call::<Value>("gameobject.create", json!({"name": name}))?;
    }
    if arguments.regret { Err("On second thoughts, no.".into()) } else { Ok(arguments.names.len()) }
}

fn peek(context: &Context, arguments: Peek) -> Result<String> {
    Ok(std::fs::read_to_string(context.project().join(arguments.path))?.trim().into())
}

/// What an author's native test uses.
fn rehearse(_: &Context, arguments: Count) -> Result<Value, Box<dyn std::error::Error>> {
    let context = Context::new("nowhere", |_, parameters| Ok(json!([{"name": parameters["tag"]}])));
    let counted = plugin().run(&context, "survey.count", &json!({"tag": arguments.tag}).to_string())?;
    let schema = Tool::read_only("count", "", count).input_schema();
    Ok(json!({"isCounted": counted.contains(&arguments.tag), "required": schema["required"]}))
}

fn plugin() -> Plugin {
    Plugin::new("survey", "1.2.3", "Uses the whole SDK")
        .tool(Tool::read_only("count", "Count the objects with a tag.", count).calls(["gameobject.find"]))
        .tool(Tool::read_only("echo", "Give the arguments back.", echo))
        .tool(Tool::read_only("attempt", "Say how a call fails.", attempt).calls(["scene.list", "scene.save"]))
        .tool(Tool::project_changing("spawn", "Make objects.", spawn).calls(["gameobject.create"]))
        .tool(Tool::read_only("peek", "Read a file.", peek).reads_project_files())
        .tool(Tool::read_only("rehearse", "Run a tool with no gateway.", rehearse))
}

scenegate_sdk::export!(plugin);
