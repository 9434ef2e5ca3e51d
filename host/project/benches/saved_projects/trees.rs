//! The projects that are measured.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use scenegate_unity_files::{Guid, paths, text_guids};
use walkdir::WalkDir;

pub const LARGE_SCENE: &str = "Assets/Large.unity";
/// With it, 50,000 objects make 83 MB.
const BYTES_PER_OBJECT: usize = 1_660;

pub type Tree = Vec<(String, Vec<u8>)>;

pub fn generated_guid(number: usize) -> String {
    format!("{:032x}", (number as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835))
}

/// In each four assets there is a texture, two materials that use it, and a prefab of eight objects that uses those.
pub fn generated_tree(count: usize) -> Tree {
    let pointer = |id, number| format!("{{fileID: {id}, guid: {}, type: 2}}", generated_guid(number));
    let mut tree = vec![("ProjectSettings/ProjectVersion.txt".to_owned(), b"m_EditorVersion: 2022.3.0f1\n".to_vec())];
    for number in 0..count {
        let object = |id: usize| {
            let (father, material) = (if id == 1 { 0 } else { 11 }, pointer(2_100_000, number - 1 - id % 2));
            format!(
                "--- !u!1 &{id}0\nGameObject:\n  m_Name: Part {id}\n\
                 --- !u!4 &{id}1\nTransform:\n  m_GameObject: {{fileID: {id}0}}\n  m_Father: {{fileID: {father}}}\n\
                 --- !u!23 &{id}2\nMeshRenderer:\n  m_GameObject: {{fileID: {id}0}}\n  m_Materials:\n  - {material}\n"
            )
        };
        let (extension, content) = match number % 4 {
            0 => ("png", "\0".repeat(1_000)),
            3 => ("prefab", (1..=8).map(object).collect()),
            _ => {
                ("mat", format!("--- !u!21 &2100000\nMaterial:\n  m_Texture: {}\n", pointer(2_800_000, number / 4 * 4)))
            }
        };
        let path = format!("Assets/{}/{number}.{extension}", number / 200);
        tree.push((format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {}\n", generated_guid(number)).into()));
        tree.push((path, content.into()));
    }
    tree
}

/// One scene of placed objects, in groups of a hundred.
pub fn large_scene(objects: usize) -> Tree {
    let object = |number: usize| {
        let (id, father) = (number + 1, if number.is_multiple_of(100) { 0 } else { (number / 100 * 100 + 1) * 10 + 1 });
        let mut text = format!(
            "--- !u!1 &{id}0\nGameObject:\n  m_Name: Rock {id}\n  m_IsActive: 1\n\
             --- !u!4 &{id}1\nTransform:\n  m_GameObject: {{fileID: {id}0}}\n  m_Father: {{fileID: {father}}}\n  \
             m_LocalPosition: {{x: {}, y: 0, z: {}}}\n\
             --- !u!23 &{id}2\nMeshRenderer:\n  m_GameObject: {{fileID: {id}0}}\n",
            number % 100,
            number / 100
        );
        for setting in 0..(BYTES_PER_OBJECT - text.len()).div_ceil(24) {
            text += &format!("  m_RenderSetting{setting:03}: 0\n");
        }
        text
    };
    let mut tree = generated_tree(0);
    tree.push((LARGE_SCENE.to_owned(), (0..objects).map(object).collect::<String>().into()));
    tree
}

pub fn read_tree(root: &Path) -> Tree {
    let files = WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|entry| (relative(entry.path()), fs::read(entry.path()).unwrap())).collect()
}

pub fn own_guid(meta: &[u8]) -> Option<Guid> {
    text_guids(meta).next().map(|(_, guid)| guid)
}

/// Each further copy of `Assets` gets GUIDs of its own, so that it refers only to itself.
pub fn write_copies(tree: &Tree, copies: u8, root: &Path) {
    let metas = tree.iter().filter(|(path, _)| paths::asset_of_meta(path).is_some());
    let own: HashSet<Guid> = metas.filter_map(|(_, meta)| own_guid(meta)).collect();
    for (copy, (path, bytes)) in (0..copies).flat_map(|copy| tree.iter().map(move |file| (copy, file))) {
        let mut content = bytes.clone();
        let mut path = root.join(path);
        if copy > 0 {
            let Ok(inside) = path.strip_prefix(root.join("Assets")) else { continue };
            path = root.join(format!("Assets/Copy{copy}")).join(inside);
            for (offset, _) in text_guids(bytes).filter(|(_, guid)| own.contains(guid)) {
                content[offset..offset + 4].fill(b'0' + copy);
            }
        }
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}
