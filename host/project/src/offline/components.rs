//! `component.get`

use scenegate_unity_files::scene::Part;

use super::arguments::Arguments;
use super::outcome::{Outcome, failed, object};
use super::reader::Reader;
use super::saved_scene::{SavedScene, id_text};
use super::type_test::TypeTest;
use super::{choose, field_changes};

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
    let (values, drift) = field_changes::of_part(reader, saved, part)?;
    let full_name = class.map_or_else(|| full_name_of_built_in(part.type_name()), |class| class.full_name(reader));
    Ok(object(
        [
            ("type", saved.type_name(part).into()),
            ("fullType", full_name.into()),
            ("id", id_text(part.id()).into()),
            ("gameObject", path.into()),
            ("fields", values),
        ]
        .into_iter()
        .chain(drift.report(reader, saved.type_name(part))),
    ))
}
