//! Names the object of a step, and gives the values that the step would replace.

use std::collections::HashSet;

use scenegate_gate::{Command, StepPreview, ValueChange};
use serde_json::{Value, json};

use super::facts::Facts;
use super::values::{Values, field_at};

/// Of a prefab instance, in one step.
const MAX_OVERRIDES: usize = 20;

/// What the steps so far would have done.
#[derive(Default)]
pub struct Objects {
    /// The names that they give to objects. To look one up would find another object, or none.
    new_names: HashSet<String>,
    /// Whether one of them opens another scene or a prefab, whose objects cannot be looked up yet.
    has_left_scene: bool,
    values: Values,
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
        name_other_ids(command, own, facts, step);

        let new_name = match command.tool {
            "gameobject.create" => text("name"),
            "prefab.instantiate" => text("newName").or(text("name")).or_else(|| file_stem(text("path")?)),
            _ => text("newName"),
        };
        self.new_names.extend(new_name.map(str::to_owned));
        self.has_left_scene |=
            matches!(command.tool, "scene.open" | "scene.create" | "scene.load" | "prefab.open" | "prefab.close");
    }

    fn look_up(&self, name: &str, facts: &mut Facts, step: &mut StepPreview) -> Option<Value> {
        if name.starts_with("id:plan:") || name.split('/').any(|part| self.new_names.contains(part)) {
            return None;
        }
        if self.has_left_scene {
            step.notes.push("Its present state is not known, because an earlier step changes what is open.".into());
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
                self.values.change(step, &field, object.get(&field), |before| {
                    let axis = |axis| (axis, given(axis).or(before.get(axis).cloned()).unwrap_or_default());
                    ["x", "y", "z"].into_iter().map(axis).collect()
                });
            }
            "gameobject.setActive" => {
                self.values.change(step, "active", object.get("active"), |_| given("active").unwrap_or(true.into()));
            }
            "gameobject.setParent" => {
                let parent =
                    object.get("path")?.as_str()?.strip_suffix(object.get("name")?.as_str()?)?.strip_suffix('/');
                self.values.change(step, "parent", Some(&json!(parent)), |_| given("parent").unwrap_or_default());
            }
            "gameobject.modify" => {
                for (parameter, field) in [("newName", "name"), ("tag", "tag"), ("layer", "layer")] {
                    if let Some(after) = given(parameter) {
                        self.values.change(step, field, object.get(field), |_| after);
                    }
                }
            }
            "gameobject.destroy" | "gameobject.delete" => {
                let components = object.get("components").and_then(Value::as_array).into_iter().flatten();
                let names: Vec<&str> = components.filter_map(Value::as_str).collect();
                step.notes.extend((!names.is_empty()).then(|| format!("Its components: {}.", names.join(", "))));
                step.notes.extend(match object.get("childCount")?.as_u64()? {
                    0 => None,
                    1 => Some("Its child goes with it.".into()),
                    count => Some(format!("Its {count} children go with it.")),
                });
            }
            "component.add" | "component.remove" => {
                let kind = given("type")?;
                let index = given("index").and_then(|index| index.as_u64()).unwrap_or_default() as usize;
                self.values.change(step, "components", object.get("components"), |before| {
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
                self.values.change(step, &label, before, |_| given("value").unwrap_or_default());
            }
            "material.assign" => {
                let renderer =
                    facts.for_step("component.get", json!({"gameObject": name, "type": "Renderer"}), step)?;
                let field = format!("materials[{}]", given("materialIndex").unwrap_or(0.into()));
                let before = field_at(renderer.get("fields")?, &field);
                self.values
                    .change(step, &field, before, |_| given("material").or(given("materialName")).unwrap_or_default());
            }
            "prefab.apply" | "prefab.revert" => describe_overrides(command.tool == "prefab.apply", facts, step)?,
            _ => {}
        }
        Some(())
    }
}

/// Applying them takes the prefab to the instance's values, and reverting takes the instance to the prefab's.
fn describe_overrides(applies: bool, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
    let scene = facts.for_step("scene.getActive", json!({}), step)?.get("path")?.clone();
    let wanted = json!({"scene": scene, "name": step.subject, "limit": MAX_OVERRIDES});
    let page = facts.for_step("prefab.getOverrides", wanted, step)?;
    let overrides = page.get("differences")?.as_array()?;
    for row in overrides.iter().filter(|row| !is_the_roots_own(row)) {
        let text = |key: &str| row.get(key).and_then(Value::as_str);
        let place = ["object", "component", "field"].into_iter().filter_map(text).collect::<Vec<_>>().join(".");
        match (row.get("before"), row.get("after")) {
            (Some(source), Some(own)) if applies => step.values.push(ValueChange::new(&place, source, own)),
            (Some(source), Some(own)) => step.values.push(ValueChange::new(&place, own, source)),
            _ => step.notes.push(format!("It overrides {}: {}.", json!(place), text("kind")?)),
        }
    }
    let source = overrides.first().and_then(|row| row.get("source")).filter(|_| applies);
    step.notes.extend(source.map(|source| format!("This rewrites {source}, and so changes every instance of it.")));
    step.notes.push(match (page.get("total")?.as_u64()? as usize).saturating_sub(overrides.len()) {
        0 => format!("These are its overrides in the saved {scene}."),
        more => format!("It has {more} more overrides in the saved {scene}."),
    });
    Some(())
}

/// Unity neither applies nor reverts the name, position and rotation of an instance's root.
fn is_the_roots_own(row: &Value) -> bool {
    let text = |key: &str| row.get(key).and_then(Value::as_str).unwrap_or_default();
    let is_placement = ["m_LocalPosition", "m_LocalRotation"].iter().any(|field| text("field").starts_with(field));
    text("object") == text("instance") && (text("kind") == "renamed" || is_placement)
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

fn file_stem(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.strip_suffix(".prefab")
}
