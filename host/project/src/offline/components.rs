//! What type a component has, and `component.get`.

use std::collections::HashMap;
use std::sync::Arc;

use scenegate_unity_files::scene::Part;
use scenegate_unity_files::{Reference, Value, Wanted, known, paths};

use super::csharp::Outline;
use super::fields::Fields;
use super::handles::Home;
use super::saved_scene::SavedScene;
use super::{Arguments, Outcome, Reader, choose, failed, object};

pub(super) const UNKNOWN_SCRIPT: &str = "(unknown script)";
const MISSING_SCRIPT: &str = "(missing script)";
const MAX_BASE_CLASSES: usize = 16;

/// The class behind a MonoBehaviour or a ScriptableObject.
#[derive(Clone, Debug)]
pub(super) struct ScriptClass {
    pub name: String,
    /// Its script or DLL, if that is on disk.
    pub path: Option<String>,
    /// For a class whose source is not on disk.
    full_name: Option<String>,
}

impl ScriptClass {
    pub fn find(reader: &Reader<'_>, script: Reference, body: Value<'_>) -> Self {
        Self::new(reader, script, script.guid.and_then(|guid| reader.path_of(guid)), body)
    }

    pub fn new(reader: &Reader<'_>, script: Reference, path: Option<String>, body: Value<'_>) -> Self {
        let named = |name: &str, full_name| Self { name: name.to_owned(), path: path.clone(), full_name };
        if let Some(source) = path.as_ref().filter(|path| !paths::has_extension(path, &["dll"])) {
            return named(paths::stem(source), None);
        }
        let known_name = known::script(script).map(str::to_owned);
        let is_built_in = script.guid.is_some_and(|guid| guid.is_built_in());
        if path.is_none() && !is_built_in && known_name.is_none() && reader.absences().is_missing(script, Wanted::Code)
        {
            return named(MISSING_SCRIPT, None);
        }
        // Recent versions save `Assembly::Namespace.Class` with each object.
        let identifier = body.get("m_EditorClassIdentifier").text();
        match known_name.or(identifier.split_once("::").map(|(_, class)| class.to_owned())) {
            Some(full_name) => named(full_name.rsplit('.').next().unwrap_or_default(), Some(full_name.clone())),
            None => named(UNKNOWN_SCRIPT, None),
        }
    }

    /// Its own outline, then those of its base classes, as far as their sources are in the project.
    pub fn lineage<'a>(&self, reader: &'a Reader<'_>) -> impl Iterator<Item = Arc<Outline>> + 'a {
        let mut own = self.path.clone().filter(|path| paths::has_extension(path, &["cs"]));
        let mut base: Option<String> = None;
        let next = move || {
            let path = own.take().or_else(|| source_of(reader, &base.take()?))?;
            let read = |bytes: Vec<u8>| Ok(Outline::read(&encoding_rs::UTF_8.decode(&bytes).0, paths::stem(&path)));
            let outline = reader.through(&reader.caches.outlines, &path, Outline::weight, read).ok()?;
            base.clone_from(&outline.base);
            Some(outline)
        };
        std::iter::from_fn(next).take(MAX_BASE_CLASSES)
    }

    pub fn full_name(&self, reader: &Reader<'_>) -> String {
        let namespace = self.lineage(reader).next().and_then(|outline| outline.namespace.clone());
        let from_source = namespace.map(|namespace| format!("{namespace}.{}", self.name));
        from_source.or(self.full_name.clone()).unwrap_or(self.name.clone())
    }

    /// Whether it is the wanted class, or derives from it.
    pub fn is_a(&self, reader: &Reader<'_>, wanted: &str) -> bool {
        let short = short_name(wanted);
        if self.name.eq_ignore_ascii_case(short) {
            return short == wanted || self.full_name(reader).eq_ignore_ascii_case(wanted);
        }
        self.lineage(reader).any(|outline| outline.base.as_ref().is_some_and(|base| base.eq_ignore_ascii_case(short)))
    }
}

fn short_name(type_name: &str) -> &str {
    type_name.rsplit('.').next().unwrap_or(type_name)
}

fn source_of(reader: &Reader<'_>, class: &str) -> Option<String> {
    if ["MonoBehaviour", "ScriptableObject"].contains(&class) {
        return None;
    }
    let ending = format!("/{class}.cs");
    reader.own().listing.files.iter().find(|path| path.ends_with(&ending)).cloned()
}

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

pub(super) fn get(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let saved = choose::scene(reader, arguments.text("scene"))?;
    let owner = choose::object(reader, &saved, arguments.required("gameObject")?)?;
    let (path, wanted) = (saved.scene.path(owner), arguments.required("type")?);
    let mut test = TypeTest::new(reader, &saved, wanted);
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
    let mut values = fields.of_body(part.body, Home::Scene(&saved, part.scope()))?;
    for change in part.overrides() {
        fields.apply(&mut values, change, Home::Scene(&saved, change.scope));
    }
    let full_name = class.map_or_else(|| full_name_of_built_in(part.type_name()), |class| class.full_name(reader));
    Ok(object([
        ("type", saved.type_name(part).into()),
        ("fullType", full_name.into()),
        ("id", choose::id_text(part.id()).into()),
        ("gameObject", path.into()),
        ("fields", values),
    ]))
}
