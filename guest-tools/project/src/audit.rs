//! `project.auditScene`

use std::collections::HashSet;

use scenegate_sdk::{Context, EditorError, Result, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::outline::{Object, Outline, addresses, in_scene};
use crate::report::{Finding, Paging};

/// Unity's Inspector warns beyond this, where a 32-bit float no longer resolves a centimetre.
const FAR: f64 = 100_000.0;
const MAX_RIVALS: usize = 100;

/// Components of which a scene wants one enabled, with the tag that the object must have.
const SINGLETONS: &[(&str, Option<&str>, &str)] = &[
    ("AudioListener", None, "several-audio-listeners"),
    ("EventSystem", None, "several-event-systems"),
    ("Camera", Some("MainCamera"), "several-main-cameras"),
];

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"scene": "Main"}]))]
pub struct Arguments {
    /// A scene's name, or the path of a scene or prefab. Default: the active scene.
    scene: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn run(context: &Context, arguments: Arguments) -> Result<Value> {
    let mut page = arguments.paging.page()?;
    let scene = arguments.scene.as_deref().filter(|scene| !scene.is_empty());
    let outline = Outline::read(context, scene)?;
    let mut report = |object: &Object, kind: &'static str, message: &str| {
        page.add(|| Finding {
            kind,
            severity: severity(kind),
            path: outline.scene.clone(),
            object: object.path.clone(),
            message: message.to_owned(),
            id: object.id.clone(),
        });
    };

    let mut drawn = HashSet::new();
    for object in &outline.objects {
        for (kind, message) in faults(object, object.parent.and_then(|parent| outline.objects.get(parent))) {
            report(object, kind, message);
        }
        let transform = [object.position, object.rotation, object.scale].map(|vector| vector.map(f64::to_bits));
        let likeness = (object.parent, original_name(&object.name), &object.components, transform);
        if object.is_active && object.has("MeshRenderer") && !drawn.insert(likeness) {
            report(object, "stacked-duplicate", "A sibling has the same name, components and transform.");
        }
    }
    for &(component, tag, kind) in SINGLETONS {
        if let [first, others @ ..] = enabled(context, scene, &outline.objects, component, tag)?.as_slice() {
            let message = format!("{} has an enabled {component} too, and Unity expects one.", first.path);
            others.iter().for_each(|other| report(other, kind, &message));
        }
    }
    Ok(page.finish("findings", json!({"scene": outline.scene, "checked": outline.objects.len()}), outline.warnings))
}

fn severity(kind: &str) -> &'static str {
    match kind {
        "missing-script" | "invalid-transform" => "error",
        "empty-object" => "note",
        _ => "warning",
    }
}

/// The name without the ` (1)` that Unity adds to a copy.
fn original_name(name: &str) -> &str {
    let parts = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
    parts.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(original, _)| original)
}

fn faults(object: &Object, parent: Option<&Object>) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_broken = |object: &Object| {
        [object.position, object.rotation, object.scale].as_flattened().iter().any(|part| !part.is_finite())
    };
    let is_far = |object: &Object| !object.is_ui() && object.position.iter().any(|part| part.abs() > FAR);
    let has_collider = object.components.iter().any(|name| name.ends_with("Collider"));
    let is_flattened = object.scale == [0.0; 3] || (has_collider && object.scale.contains(&0.0));
    let is_bare =
        object.components.len() == 1 && !object.has_children && !object.is_partial && object.tag == "Untagged";
    [
        (object.has(""), "missing-script", "A component's script is missing."),
        // A child inherits these two, so only the topmost object is reported.
        (
            is_broken(object) && !parent.is_some_and(is_broken),
            "invalid-transform",
            "Its transform holds NaN or Infinity.",
        ),
        (
            is_far(object) && !parent.is_some_and(is_far),
            "far-from-origin",
            "It is over 100,000 units out, where positions jitter.",
        ),
        (object.is_active && !object.is_ui() && is_flattened, "zero-scale", "Its scale is zero."),
        (
            object.has("BoxCollider") && object.scale.iter().any(|&part| part < 0.0),
            "negative-collider-scale",
            "A BoxCollider does not support a negative scale.",
        ),
        (
            is_bare && original_name(&object.name) == "GameObject",
            "empty-object",
            "It is empty, and still has its default name.",
        ),
    ]
    .into_iter()
    .filter_map(|(is_found, kind, message)| is_found.then_some((kind, message)))
}

/// The active objects on which the component is enabled, when more than one has it.
fn enabled<'a>(
    context: &Context,
    scene: Option<&str>,
    objects: &'a [Object],
    component: &str,
    tag: Option<&str>,
) -> Result<Vec<&'a Object>> {
    let is_rival =
        |object: &Object| object.is_active && object.has(component) && tag.is_none_or(|tag| object.tag == tag);
    let mut found = Vec::new();
    if objects.iter().filter(|object| is_rival(object)).count() < 2 {
        return Ok(found);
    }
    for (object, address) in
        objects.iter().zip(addresses(objects)).filter(|(object, _)| is_rival(object)).take(MAX_RIVALS)
    {
        let ask = |address| {
            context.call::<Value>(
                "component.get",
                in_scene(json!({"gameObject": address, "type": component}), "scene", scene),
            )
        };
        let fields = match address.map(ask) {
            Some(Ok(component)) => component,
            None | Some(Err(EditorError::Failed(_))) => Value::Null,
            Some(Err(error)) => return Err(error.into()),
        };
        let switch = fields.pointer("/fields/m_Enabled").or(fields.pointer("/fields/enabled"));
        if switch.is_none_or(|switch| *switch != false && *switch != 0) {
            found.push(object);
        }
    }
    Ok(found)
}
