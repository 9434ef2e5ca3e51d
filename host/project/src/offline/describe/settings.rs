//! Tags, layers and the layers' collision matrix.

use scenegate_unity_files::Value as Saved;
use serde_json::{Value, json};

use crate::offline::layers::Layers;
use crate::offline::reader::Reader;

const BUILT_IN_TAGS: [&str; 7] =
    ["Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController"];
const MATRIX: &str = "m_LayerCollisionMatrix";

pub fn tags_and_layers(reader: &Reader<'_>, manager: Saved<'_>) -> Value {
    json!({
        "tags": manager.get("tags").items().map(Saved::text).filter(|tag| !tag.is_empty()).collect::<Value>(),
        "builtInTags": BUILT_IN_TAGS,
        "layers": Layers::read(reader).named().map(|(index, name)| json!({"index": index, "name": name})).collect::<Value>(),
        "sortingLayers": manager.get("m_SortingLayers").items().map(|layer| layer.get("name").text()).collect::<Value>(),
    })
}

/// Replaces the physics settings' matrix, which has 32 bits for each layer, with pairs of named layers.
pub fn with_collision_pairs(reader: &Reader<'_>, body: Saved<'_>, mut fields: Value) -> Value {
    let bytes = hex::decode(&*body.get(MATRIX).text()).unwrap_or_default();
    let Some(fields_by_name) = fields.as_object_mut().filter(|_| bytes.len() == 32 * 4) else { return fields };
    let collides =
        |one: usize, other: usize| bytes.get(4 * one + other / 8).is_some_and(|byte| byte >> (other % 8) & 1 == 1);
    let layers = Layers::read(reader);
    let named = layers.named().filter(|&(index, _)| index < 32);
    let (mut colliding, mut ignored) = (Vec::new(), Vec::new());
    for (one, name) in named.clone() {
        for (other, other_name) in named.clone().filter(|&(other, _)| other >= one) {
            if collides(one, other) { &mut colliding } else { &mut ignored }.push(json!([name, other_name]));
        }
    }
    fields_by_name.shift_remove(MATRIX);
    fields_by_name.extend([("ignoredPairs".into(), ignored.into()), ("collidingPairs".into(), colliding.into())]);
    fields
}
