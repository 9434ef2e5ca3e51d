//! Tells the saved values that Unity no longer reads. What they point at may be gone without harm.

use scenegate_unity_files::{Document, Value as Saved, known};

use super::places::{Places, Role, Trail, role};
use crate::offline::asset_type::AssetType;
use crate::offline::drift;
use crate::offline::reader::Reader;
use crate::offline::shaders::Shader;

pub fn is_in_document(reader: &Reader<'_>, places: &Places<'_>, document: Document<'_>, trail: Trail<'_, '_>) -> bool {
    match role(document, trail) {
        Role::Override(change) => places.scene().is_some_and(|saved| match places.target(document, change) {
            // Unity ignores an override of something that its prefab no longer has.
            None => !saved.scene.is_partial(),
            Some(target) => saved.class(target).is_some_and(|class| {
                drift::is_stale_path(reader, &class.declared(reader), &change.get("propertyPath").text())
            }),
        }),
        Role::Field if document.type_name() == "Material" => is_unused_slot(reader, document.body, trail),
        Role::Field if trail.first().is_some_and(|(_, field)| field.key() != "m_Script") => {
            match AssetType::of_document(reader, document) {
                AssetType::Script(class) => {
                    drift::is_stale_path(reader, &class.declared(reader), &Saved::field_path(trail))
                }
                AssetType::BuiltIn(_) => false,
            }
        }
        _ => false,
    }
}

/// A material keeps the textures of every shader that it has had.
fn is_unused_slot(reader: &Reader<'_>, material: Saved<'_>, trail: Trail<'_, '_>) -> bool {
    let [_, (_, table), (_, entry), (_, slot), _] = trail else { return false };
    let name = if slot.key() == "second" { entry.get("first").get("name").text() } else { slot.key().into() };
    let Some(shader) = material.get("m_Shader").reference().filter(|_| table.key() == "m_TexEnvs") else {
        return false;
    };
    let declared = || Shader::read(reader, &reader.path_of(shader.guid?)?).ok()?.properties;
    match known::texture_slots(shader) {
        Some(slots) => !slots.contains(&&*name),
        None => declared().is_some_and(|properties| !properties.contains_key(&*name)),
    }
}

/// A model remembers the avatar that it once copied.
pub fn is_in_meta(trail: Trail<'_, '_>) -> bool {
    const COPY_FROM_OTHER: i64 = 2;
    let [(_, importer), (_, field)] = trail else { return false };
    let copies = importer.get("avatarSetup").integer() == Some(COPY_FROM_OTHER)
        || importer.get("copyAvatar").integer() == Some(1);
    field.key() == "lastHumanDescriptionAvatarSource" && !copies
}
