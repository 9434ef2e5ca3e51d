//! Runs arbitrary bytes through the whole reader. The fuzz target includes this file too.

use std::collections::HashSet;
use std::sync::Arc;

use scenegate_unity_files::scene::{Prefabs, Scene};
use scenegate_unity_files::{Guid, ReadError, UnityFile, Value, text_guids};

/// Divides the input into a scene and its prefabs.
pub const SEPARATOR: u8 = 0x1e;

/// File `n` has the GUID whose last digit is `n`.
pub struct Numbered(pub Vec<Vec<u8>>);

impl Prefabs for Numbered {
    fn path_of(&mut self, guid: Guid) -> Option<String> {
        let number = guid.to_string().pop()?.to_digit(16)?;
        ((number as usize) < self.0.len()).then(|| format!("{number}.prefab"))
    }

    fn parse(&mut self, path: &str) -> Result<Arc<UnityFile>, ReadError> {
        let number = path.strip_suffix(".prefab").and_then(|number| number.parse::<usize>().ok());
        let bytes = number.and_then(|number| self.0.get(number)).ok_or(ReadError::NotFound)?;
        UnityFile::parse(bytes.clone()).map(Arc::new)
    }
}

fn read_every_value(body: Value<'_>) {
    body.for_each_leaf(&mut |trail| {
        Value::field_path(trail);
        for (_, value) in trail {
            let _ = (value.text(), value.number(), value.reference());
        }
    });
}

/// Panics if the reader does, or if what it returns is not a tree. Gives the number of objects.
pub fn exercise(input: &[u8]) -> usize {
    for (offset, guid) in text_guids(input) {
        assert_eq!(input.get(offset..offset + 32).and_then(Guid::parse), Some(guid));
    }
    if let Ok(meta) = UnityFile::parse_headerless(input.to_vec()) {
        read_every_value(meta.first_body());
    }

    let mut prefabs = Numbered(input.split(|&byte| byte == SEPARATOR).map(<[u8]>::to_vec).collect());
    let Ok(file) = prefabs.parse("0.prefab") else { return 0 };
    file.documents().for_each(|document| read_every_value(document.body));
    let Ok(scene) = Scene::expand("0.prefab", file, &mut prefabs) else { return 0 };

    let mut ids = HashSet::new();
    let mut children = 0;
    for object in scene.objects() {
        assert!(ids.insert(object.id), "two objects have the id {}", object.id);
        assert_eq!(scene.ancestry(object).count(), object.depth + 1);
        assert!(scene.components(object).all(|part| part.object().is_some_and(|owner| owner.id == object.id)));
        assert!(scene.children(object).all(|child| scene.parent(child).is_some_and(|parent| parent.id == object.id)));
        children += scene.children(object).count();
        object.placement.euler_angles();
    }
    assert_eq!(children + scene.roots().count(), ids.len());
    ids.len()
}
