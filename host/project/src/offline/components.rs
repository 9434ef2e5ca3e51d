//! What type a component has, and `component.get`.

use std::collections::HashMap;

use scenegate_unity_files::Reference;
use scenegate_unity_files::scene::Part;

use super::arguments::Arguments;
use super::choose;
use super::fields::Fields;
use super::handles::Home;
use super::outcome::{Outcome, failed, object};
use super::reader::Reader;
use super::saved_scene::{SavedScene, id_text};
use super::script_class::{ScriptClass, short_name};

/// The namespaces of the built-in components that are not directly in `UnityEngine`.
const NAMESPACES: &[(&str, &str)] = &[
    ("NavMesh", "AI."),
    ("OffMeshLink", "AI."),
    ("Tilemap", "Tilemaps."),
    ("PlayableDirector", "Playables."),
    ("VideoPlayer", "Video."),
    ("SortingGroup", "Rendering."),
    ("VisualEffect", "VFX."),
];

fn full_name_of_built_in(name: &str) -> String {
    let inner = NAMESPACES.iter().find(|(start, _)| name.starts_with(start)).map_or("", |(_, inner)| inner);
    let inner = if name.ends_with("Constraint") { "Animations." } else { inner };
    format!("UnityEngine.{inner}{name}")
}

fn built_in_is_a(name: &str, wanted: &str) -> bool {
    match short_name(wanted).to_ascii_lowercase().as_str() {
        "component" => true,
        "collider" => name.ends_with("Collider") || name == "CharacterController",
        "renderer" => name.ends_with("Renderer") && name != "CanvasRenderer",
        family @ ("transform" | "collider2d" | "joint" | "joint2d") => name.to_ascii_lowercase().ends_with(family),
        other => name.eq_ignore_ascii_case(other),
    }
}

/// Tests a scene's components against one type, base classes included.
pub(super) struct TypeTest<'a> {
    reader: &'a Reader<'a>,
    saved: &'a SavedScene,
    wanted: &'a str,
    scripts: HashMap<Option<Reference>, bool>,
}

impl<'a> TypeTest<'a> {
    pub fn new(reader: &'a Reader<'a>, saved: &'a SavedScene, wanted: &'a str) -> Self {
        Self { reader, saved, wanted, scripts: HashMap::new() }
    }

    pub fn passes(&mut self, part: Part<'_>) -> bool {
        let is_wanted_script = |class: &ScriptClass| {
            *self.scripts.entry(part.script()).or_insert_with(|| class.is_a(self.reader, self.wanted))
        };
        built_in_is_a(part.type_name(), self.wanted) || self.saved.class(part).is_some_and(is_wanted_script)
    }
}

pub(super) fn get(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let owner = choose::object(reader, saved, arguments.required("gameObject")?)?;
    let (path, wanted) = (saved.scene.path(owner), arguments.required("type")?);
    let mut test = TypeTest::new(reader, saved, wanted);
    let found: Vec<Part<'_>> = saved.scene.components(owner).filter(|&part| test.passes(part)).collect();

    let index = arguments.count("index")?;
    let Some(&part) = found.get(index.unwrap_or_default()) else {
        let names: Vec<&str> = saved.scene.components(owner).map(|part| saved.type_name(part)).collect();
        let which = index.map(|index| format!(" at index {index}")).unwrap_or_default();
        return Err(failed(format!("{path} has no {wanted}{which}. Its components are: {}.", names.join(", "))));
    };
    if index.is_none() && found.len() > 1 {
        reader.warnings.add(format!(
            "{path} has {} components of type {wanted}. This is the first; give index for another.",
            found.len()
        ));
    }

    let class = saved.class(part);
    let mut fields = Fields::new(reader, class);
    let mut values = fields.of_body(part.body, Home::Scene(saved, part.scope()))?;
    for change in part.overrides() {
        fields.apply(&mut values, change, Home::Scene(saved, change.scope));
    }
    let full_name = class.map_or_else(|| full_name_of_built_in(part.type_name()), |class| class.full_name(reader));
    Ok(object([
        ("type", saved.type_name(part).into()),
        ("fullType", full_name.into()),
        ("id", id_text(part.id()).into()),
        ("gameObject", path.into()),
        ("fields", values),
    ]))
}
