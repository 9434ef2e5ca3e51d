use scenegate_sdk::{Context, Plugin, Result, Tool, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The tag to look for. Default: Player.
    tag: Option<String>,
}

#[derive(Deserialize)]
struct GameObject {
    name: String,
}

fn tagged(context: &Context, arguments: Arguments) -> Result<Value> {
    let tag = arguments.tag.as_deref().unwrap_or("Player");
    let objects: Vec<GameObject> = context.call("gameobject.find", json!({"tag": tag, "depth": 0}))?;
    let names: Vec<String> = objects.into_iter().map(|object| object.name).collect();
    Ok(json!({"count": names.len(), "names": names}))
}

fn plugin() -> Plugin {
    let tagged = Tool::read_only("tagged", "List the scene's objects that have a tag.", tagged);
    Plugin::new("my-plugin", env!("CARGO_PKG_VERSION"), "Finds objects by tag").tool(tagged.calls(["gameobject.find"]))
}

scenegate_sdk::export!(plugin);
