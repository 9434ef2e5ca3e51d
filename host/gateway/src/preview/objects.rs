//! Names the object of a step, and gives the values that the step would replace.

use std::collections::{HashMap, HashSet};

use scenegate_gate::{Command, StepPreview, ValueChange};
use serde_json::{Value, json};

use super::facts::Facts;

/// Each parameter of `material.modify`, and the shader properties that it may mean.
const MATERIAL_PROPERTIES: [(&str, &[&str]); 4] = [
    ("color", &["color"]),
    ("metallic", &["_Metallic"]),
    ("smoothness", &["_Smoothness", "_Glossiness"]),
    ("emission", &["_EmissionColor"]),
];

/// What the steps so far would have done.
#[derive(Default)]
pub struct Objects {
    /// The names that they give to objects. To look one up would find another object, or none.
    new_names: HashSet<String>,
    /// By subject and field.
    values: HashMap<(String, String), Value>,
}

impl Objects {
    pub fn describe(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) {
        let text = |name: &str| command.parameters.get(name).and_then(Value::as_str);
        let own = object_parameter(command.tool);
        if let Some(name) = own.and_then(text) {
            step.subject = Some(name.into());
            if let Some(object) = self.look_up(name, facts, step) {
                step.subject = object.get("path").and_then(Value::as_str).or(Some(name)).map(str::to_owned);
                self.describe_object(command, (name, &object), facts, step);
            }
        }
        self.describe_asset(command, facts, step);
        name_other_ids(command, own, facts, step);

        let new_name = match command.tool {
            "gameobject.create" => text("name"),
            "prefab.instantiate" => text("newName").or(text("name")).or_else(|| file_stem(text("path")?)),
            _ => text("newName"),
        };
        self.new_names.extend(new_name.map(str::to_owned));
    }

    fn look_up(&self, name: &str, facts: &mut Facts, step: &mut StepPreview) -> Option<Value> {
        if name.starts_with("id:plan:") || name.split('/').any(|part| self.new_names.contains(part)) {
            return None;
        }
        facts.for_step("gameobject.getData", json!({"name": name, "depth": 0}), step)
    }

    fn describe_object(
        &mut self,
        command: Command<'_>,
        (name, object): (&str, &Value),
        facts: &mut Facts,
        step: &mut StepPreview,
    ) -> Option<()> {
        let given = |parameter: &str| command.parameters.get(parameter).cloned();
        match command.tool {
            "transform.setPosition" | "transform.setRotation" | "transform.setScale" => {
                let field = command.tool.trim_start_matches("transform.set").to_lowercase();
                self.change(step, &field, object.get(&field), |before| {
                    let axis = |axis| (axis, given(axis).or(before.get(axis).cloned()).unwrap_or_default());
                    ["x", "y", "z"].into_iter().map(axis).collect()
                });
            }
            "gameobject.setActive" => {
                self.change(step, "active", object.get("active"), |_| given("active").unwrap_or(true.into()));
            }
            "gameobject.setParent" => {
                let parent =
                    object.get("path")?.as_str()?.strip_suffix(object.get("name")?.as_str()?)?.strip_suffix('/');
                self.change(step, "parent", Some(&json!(parent)), |_| given("parent").unwrap_or_default());
            }
            "gameobject.modify" => {
                for (parameter, field) in [("newName", "name"), ("tag", "tag"), ("layer", "layer")] {
                    if let Some(after) = given(parameter) {
                        self.change(step, field, object.get(field), |_| after);
                    }
                }
            }
            "gameobject.destroy" | "gameobject.delete" => {
                step.notes.extend(object.get("components").map(|list| format!("Its components: {list}.")));
                step.notes.extend(match object.get("childCount")?.as_u64()? {
                    0 => None,
                    1 => Some("Its child goes with it.".into()),
                    count => Some(format!("Its {count} children go with it.")),
                });
            }
            "component.add" | "component.remove" => {
                let kind = given("type")?;
                let index = given("index").and_then(|index| index.as_u64()).unwrap_or_default() as usize;
                self.change(step, "components", object.get("components"), |before| {
                    with_component(
                        before,
                        kind.as_str().unwrap_or_default(),
                        (command.tool == "component.remove").then_some(index),
                    )
                });
            }
            "component.set" => {
                let (kind, field, index) = (given("type")?, given("field")?, given("index"));
                let mut parameters = json!({"gameObject": name, "type": kind});
                parameters.as_object_mut()?.extend(index.clone().map(|index| ("index".into(), index)));
                let component = facts.for_step("component.get", parameters, step)?;
                let which = index.map(|index| format!("[{index}]")).unwrap_or_default();
                let label = format!("{}{which}.{}", kind.as_str()?, field.as_str()?);
                let before = field_at(component.get("fields")?, field.as_str()?);
                self.change(step, &label, before, |_| given("value").unwrap_or_default());
            }
            "material.assign" => {
                let renderer =
                    facts.for_step("component.get", json!({"gameObject": name, "type": "Renderer"}), step)?;
                let field = format!("materials[{}]", given("materialIndex").unwrap_or(0.into()));
                let before = field_at(renderer.get("fields")?, &field);
                self.change(step, &field, before, |_| given("material").or(given("materialName")).unwrap_or_default());
            }
            _ => {}
        }
        Some(())
    }

    fn describe_asset(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
        let given = |parameter: &str| command.parameters.get(parameter).cloned();
        let only = |names: &[&str]| names.iter().filter_map(|name| Some((*name, given(name)?))).collect::<Value>();
        match command.tool {
            "material.modify" => {
                let material = facts.for_step("material.getInfo", only(&["path", "name"]), step)?;
                step.subject = material.get("path")?.as_str().map(str::to_owned);
                for (parameter, after) in
                    command.parameters.iter().filter(|(name, _)| !["path", "name"].contains(&name.as_str()))
                {
                    let meant =
                        MATERIAL_PROPERTIES.iter().filter(|(name, _)| name == parameter).flat_map(|(_, meant)| *meant);
                    let before = meant.filter_map(|property| material.get("properties")?.get(property)).next();
                    self.change(step, parameter, before, |_| after.clone());
                }
            }
            "scriptableobject.setField" => {
                let field = facts.for_step("scriptableobject.getField", only(&["path", "field"]), step)?;
                step.subject = given("path")?.as_str().map(str::to_owned);
                self.change(step, given("field")?.as_str()?, field.get("value"), |_| {
                    given("value").unwrap_or_default()
                });
            }
            _ => {}
        }
        Some(())
    }

    /// `present` is the value now, which counts unless an earlier step replaces it.
    fn change(
        &mut self,
        step: &mut StepPreview,
        field: &str,
        present: Option<&Value>,
        after: impl FnOnce(&Value) -> Value,
    ) {
        let key = (step.subject.clone().unwrap_or_default(), field.to_owned());
        let Some(before) = self.values.get(&key).or(present) else {
            return step.notes.push(format!("The present value of {field} is not known."));
        };
        let after = after(before);
        step.values.push(ValueChange::new(field, before, &after));
        self.values.insert(key, after);
    }
}

/// The parameter that names the object which a tool acts on.
fn object_parameter(tool: &str) -> Option<&'static str> {
    match tool.split_once('.')? {
        ("gameobject", "create") => None,
        ("gameobject", "setParent") => Some("child"),
        ("gameobject" | "transform", _) | ("prefab", "apply" | "revert") => Some("name"),
        ("component", _) => Some("gameObject"),
        ("material", "assign") => Some("target"),
        ("prefab", "create") => Some("source"),
        _ => None,
    }
}

/// A new parent, a reference or a selection may be given by its id too.
fn name_other_ids(command: Command<'_>, own: Option<&str>, facts: &mut Facts, step: &mut StepPreview) {
    let others = command.parameters.iter().filter(|(name, _)| Some(name.as_str()) != own).map(|(_, value)| value);
    let texts = others.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    for id in texts.filter_map(Value::as_str).filter(|text| text.starts_with("id:") && !text.starts_with("id:plan:")) {
        let object = facts.get("gameobject.getData", json!({"name": id, "depth": 0})).ok();
        step.notes.push(match object.and_then(|object| object.result.get("path")) {
            Some(path) => format!("{} is {path}.", json!(id)),
            None => format!("No name was found for {}.", json!(id)),
        });
    }
}

/// With one more of this type, or without the one at `removed` among those of the type.
fn with_component(components: &Value, kind: &str, removed: Option<usize>) -> Value {
    let mut components = components.as_array().cloned().unwrap_or_default();
    let kind = kind.rsplit('.').next().unwrap_or(kind);
    let Some(index) = removed else { return components.into_iter().chain([json!(kind)]).collect() };
    let is_of_kind = |name: &Value| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(kind));
    match components.iter().enumerate().filter(|(_, name)| is_of_kind(name)).map(|(place, _)| place).nth(index) {
        Some(place) => drop(components.remove(place)),
        // It may be a base class, which only the Editor can match.
        None => return json!(format!("the same, without a {kind}")),
    }
    components.into()
}

/// Follows a path such as `items[0].count`. As in the add-on, `mass` also finds `m_Mass`.
fn field_at<'a>(fields: &'a Value, path: &str) -> Option<&'a Value> {
    let bare = |name: &str| name.trim_start_matches("m_").trim_start_matches('_').to_lowercase();
    path.split(['.', '[', ']']).filter(|part| !part.is_empty()).try_fold(fields, |value, part| match value {
        Value::Array(items) => items.get(part.parse::<usize>().ok()?),
        Value::Object(fields) => fields
            .get(part)
            .or_else(|| fields.iter().find(|(name, _)| bare(name) == bare(part)).map(|(_, value)| value)),
        _ => None,
    })
}

fn file_stem(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.strip_suffix(".prefab")
}
