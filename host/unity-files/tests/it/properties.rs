use fastrand::Rng;
use scenegate_unity_files::{Guid, UnityFile, text_guids};

use crate::exercise::{SEPARATOR, exercise};
use crate::expansion::{expand, instance, object, paths};

/// A scene and three prefabs, each of which may place later ones, with the object paths that each expands to.
fn project(rng: &mut Rng) -> Vec<(String, Vec<String>)> {
    let mut files = vec![(String::new(), Vec::new()); 4];
    for number in (0..4).rev() {
        let root = format!("Root{number}");
        let mut documents = vec![object(10, &root, 0, "")];
        let mut own = vec![(11, root.clone())];
        let mut all = vec![root];
        for id in (2..rng.i64(3..9)).map(|step| step * 1_000) {
            let (parent, parent_path) = own[rng.usize(..own.len())].clone();
            if number < 3 && rng.bool() {
                let (source, name) = (rng.usize(number + 1..4), format!("Copy{id}"));
                documents.push(instance(rng.i64(1 << 40..), source, parent, &[(10, "m_Name", &name)], ""));
                let inner =
                    files[source].1.iter().map(|path: &String| path.replacen(&format!("Root{source}"), &name, 1));
                all.extend(inner.map(|path| format!("{parent_path}/{path}")));
            } else {
                documents.push(object(id, &format!("Own{id}"), parent, ""));
                own.push((id + 1, format!("{parent_path}/Own{id}")));
                all.push(format!("{parent_path}/Own{id}"));
            }
        }
        rng.shuffle(&mut documents);
        all.sort();
        files[number] = (documents.concat(), all);
    }
    files
}

#[test]
fn nested_prefabs_expand_to_the_same_objects_in_any_document_order() {
    for seed in 0..200 {
        let (files, expected): (Vec<_>, Vec<_>) = project(&mut Rng::with_seed(seed)).into_iter().unzip();
        let mut found = paths(&expand(&files).unwrap());
        found.sort();
        assert_eq!(found, expected[0], "seed {seed}");
    }
}

#[test]
fn damaged_files_give_an_error_or_a_tree() {
    let mut trees = 0;
    for seed in 0..1_500 {
        let rng = &mut Rng::with_seed(seed);
        let files: Vec<String> = project(rng).into_iter().map(|(text, _)| text).collect();
        let mut bytes = files.join(&char::from(SEPARATOR).to_string()).into_bytes();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..bytes.len());
            match rng.u8(..4) {
                0 => bytes[at] = rng.choice(*b"'\"\\{}[]:,-# \n\r\t\xff\0").unwrap(),
                1 => drop(bytes.drain(at..bytes.len().min(at + rng.usize(..40)))),
                _ => bytes[at..]
                    .iter_mut()
                    .filter(|byte| byte.is_ascii_digit())
                    .take(1)
                    .for_each(|digit| *digit = rng.u8(b'0'..b'4')),
            }
        }
        trees += usize::from(exercise(&bytes) > 0);
    }
    assert!(trees > 500, "only {trees} inputs reached the expansion");
}

#[test]
fn any_text_survives_double_quoting_and_wrapping() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let letter = |rng: &mut Rng| if rng.bool() { rng.char(..) } else { rng.char('\0'..='~') };
        let text: String = (0..rng.usize(..40)).map(|_| letter(rng)).collect();
        let escape = |letter: char| {
            let wrap = if rng.u8(..8) == 0 { "\\\n    " } else { "" };
            match letter {
                '!' | '#'..='[' | ']'..='~' => format!("{wrap}{letter}"),
                _ => format!("{wrap}\\U{:08X}", u32::from(letter)),
            }
        };
        let saved = format!("text: \"{}\"\n", text.chars().map(escape).collect::<String>());
        assert_eq!(UnityFile::parse_headerless(saved.into()).unwrap().first_body().get("text").text(), text);
    }
}

#[test]
fn the_skipping_guid_search_agrees_with_a_plain_one() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let run = |_| (0..rng.choice([0, 5, 31, 32, 32, 33, 64]).unwrap()).map(|_| rng.digit(16)).collect();
        let runs: Vec<String> = (0..20).map(run).collect();
        let found: Vec<Guid> = text_guids(runs.join(" ").as_bytes()).map(|(_, guid)| guid).collect();
        assert_eq!(found, runs.iter().filter_map(Guid::parse).collect::<Vec<_>>(), "seed {seed}");
    }
}
