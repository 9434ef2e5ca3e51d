//! The tools that the host's index answers. Each passes its question to one catalogue tool.

use scenegate_sdk::{Context, Result, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::report::Paging;
use crate::target::Target;

pub const USERS: &str = "asset.getUsers";
pub const DEPENDENCIES: &str = "asset.getDependencies";
pub const MISSING: &str = "asset.findMissing";
pub const UNUSED: &str = "asset.findUnused";
pub const METAS: &str = "asset.checkMetas";
pub const EVENTS: &str = "script.findEventCalls";
pub const FIELD_USES: &str = "script.findFieldUses";

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"path": "Assets/Prefabs/Player.prefab"}]))]
pub struct ReferenceArguments {
    #[serde(flatten)]
    target: Target,
    #[serde(flatten)]
    paging: Paging,
}

pub fn find_references(context: &Context, arguments: ReferenceArguments) -> Result<Value> {
    let (path, warning) = arguments.target.resolve(context)?;
    Ok(with_warning(context.call(USERS, arguments.paging.add_to(json!({"path": path})))?, warning))
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"path": "Assets/Scenes/Main.unity"}]))]
pub struct DependencyArguments {
    #[serde(flatten)]
    target: Target,
    /// Also list what its dependencies pull in. Default true.
    recursive: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn dependencies(context: &Context, arguments: DependencyArguments) -> Result<Value> {
    let (path, warning) = arguments.target.resolve(context)?;
    let parameters = json!({"path": path, "recursive": arguments.recursive});
    Ok(with_warning(context.call(DEPENDENCIES, arguments.paging.add_to(parameters))?, warning))
}

fn with_warning(mut result: Value, warning: Option<String>) -> Value {
    if let Some((fields, warning)) = result.as_object_mut().zip(warning)
        && let Some(warnings) = fields.entry("warnings").or_insert(json!([])).as_array_mut()
    {
        warnings.insert(0, warning.into());
    }
    result
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"folder": "Assets"}]))]
pub struct CheckArguments {
    /// Report only on this folder or file. Default: the whole project.
    folder: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn check(context: &Context, tool: &str, arguments: &CheckArguments) -> Result<Value> {
    Ok(context.call(tool, arguments.paging.add_to(json!({"folder": arguments.folder.as_deref().map(str::trim)})))?)
}

pub fn missing_references(context: &Context, arguments: CheckArguments) -> Result<Value> {
    check(context, MISSING, &arguments)
}

pub fn unused_assets(context: &Context, arguments: CheckArguments) -> Result<Value> {
    check(context, UNUSED, &arguments)
}

pub fn check_metas(context: &Context, arguments: CheckArguments) -> Result<Value> {
    check(context, METAS, &arguments)
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"method": "StartGame"}]))]
pub struct EventArguments {
    /// Only calls of this method.
    method: Option<String>,
    /// Only calls on a target of this type, or of a subclass.
    r#type: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn events(context: &Context, arguments: EventArguments) -> Result<Value> {
    Ok(context.call(EVENTS, arguments.paging.add_to(json!({"method": arguments.method, "type": arguments.r#type})))?)
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"type": "Enemy", "field": "health"}]))]
pub struct FieldArguments {
    /// The class that has the field.
    r#type: String,
    /// The field's name.
    field: String,
    #[serde(flatten)]
    paging: Paging,
}

pub fn field_uses(context: &Context, arguments: FieldArguments) -> Result<Value> {
    Ok(context
        .call(FIELD_USES, arguments.paging.add_to(json!({"type": arguments.r#type, "field": arguments.field})))?)
}
