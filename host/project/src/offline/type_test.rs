//! Whether a component has a type, as `GetComponent` would tell.

use std::collections::HashMap;

use scenegate_unity_files::scene::Part;
use scenegate_unity_files::{Reference, known};

use super::reader::Reader;
use super::saved_scene::SavedScene;
use super::script_class::ScriptClass;
use super::script_types;
use crate::csharp::short_name;

/// Beside colliders, joints, bodies and renderers, these have no `enabled` of `Behaviour`'s.
const NOT_BEHAVIOURS: &[&str] = &[
    "GameObject",
    "Transform",
    "RectTransform",
    "MeshFilter",
    "CharacterController",
    "ParticleSystem",
    "LODGroup",
    "TextMesh",
    "Cloth",
    "WindZone",
    "OcclusionArea",
    "OcclusionPortal",
    "Tree",
];
const ENGINE_BASES: &[&str] =
    &["Component", "Behaviour", "MonoBehaviour", "Collider", "Collider2D", "Renderer", "Joint"];

/// For a search that found nothing: a misspelt type must not look like a type that is not in use.
pub(super) fn warn_if_unknown(reader: &Reader<'_>, wanted: &str) {
    let short = short_name(wanted);
    let is_engines = known::is_class(short) || ENGINE_BASES.iter().any(|base| base.eq_ignore_ascii_case(short));
    if !is_engines && script_types::named(reader, wanted).is_empty() {
        reader.warnings.add(format!(
            "No script on disk declares a type named {wanted:?}. Check its spelling, unless it is Unity's own or in a \
             DLL or a package that is not on disk."
        ));
    }
}

pub(super) fn built_in_is_a(name: &str, wanted: &str) -> bool {
    match short_name(wanted).to_ascii_lowercase().as_str() {
        "component" => true,
        "behaviour" => {
            let is_physical = name.ends_with("Collider") || name.ends_with("Joint") || name.starts_with("Rigidbody");
            !is_physical && !name.ends_with("Renderer") && !NOT_BEHAVIOURS.contains(&name)
        }
        "collider" => name.ends_with("Collider") || name == "CharacterController",
        "renderer" => name.ends_with("Renderer") && name != "CanvasRenderer",
        family @ ("transform" | "collider2d" | "joint" | "joint2d" | "effector2d") => {
            name.to_ascii_lowercase().ends_with(family)
        }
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
