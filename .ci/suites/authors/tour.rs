//! Uses each part of the SDK that the examples do not, as tour.js and tour.py do.

use scenegate_sdk::http::{Request, Secret};
use scenegate_sdk::tools::{ComponentAdd, GameobjectCreate};
use scenegate_sdk::{Context, Plugin, Result, Tool, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct Settings {
    word: String,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

fn visit(context: &Context, _: Nothing) -> Result<Value> {
    let (Settings { word }, state) = (context.settings()?, context.state()?);
    state.set("visits", &(state.get::<u32>("visits")?.unwrap_or(0) + 1))?;
    state.delete("old")?;
    let request = Request::new("POST", "http://127.0.0.1:9/words?all=1").header("X-Word", "given");
    let response = context.fetch(&request.json(&json!({"word": word, "long": word.repeat(2000)}))?)?;
    let failure = context.fetch(&Request::get("http://127.0.0.1:9")).err().map(|error| error.to_string());
    Ok(json!({
        "keys": state.keys()?,
        "response": [response.status, response.header("etag"), response.json::<Value>()?],
        "failure": failure,
        "other": context.call::<Value>("project.checkMetas", json!({}))?,
    }))
}

fn lamp(context: &Context, _: Nothing) -> Result<Value> {
    let lamp = context.send(&GameobjectCreate { name: Some("Lamp".into()), ..Default::default() })?;
    let game_object = lamp.id().ok_or("The Editor gave no id.")?.into();
    Ok(json!(context.send(&ComponentAdd { game_object, r#type: "Light".into() })?.id()))
}

fn plugin() -> Plugin {
    let visit = Tool::project_changing("visit", "", visit).keeps_state().uses(["project.checkMetas"]);
    Plugin::new("tour", "1.0.0", "")
        .settings::<Settings>()
        .tool(visit.hosts(["127.0.0.1"]).secret(Secret::bearer("KEY", "127.0.0.1")))
        .tool(Tool::project_changing("lamp", "", lamp).calls(["gameobject.create", "component.add"]))
}

scenegate_sdk::export!(plugin);
