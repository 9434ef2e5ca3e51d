use std::fs::{self, File};
use std::path::Path;

use scenegate_system::write::{Readers, replace};
use scenegate_system::{Lock, Stamp, read};
use tempfile::tempdir;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

#[test]
fn a_write_removes_what_a_killed_writer_left_and_spares_one_that_is_at_work() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(".scenegate-partial-killed"), "half").unwrap();
    let at_work = File::create(folder.path().join(".scenegate-partial-at-work")).unwrap();
    at_work.lock().unwrap();
    replace(&folder.path().join("file"), b"whole", Readers::AsBefore).unwrap();
    assert_eq!(names_in(folder.path()), [".scenegate-partial-at-work", "file"]);
}

#[test]
fn writers_in_one_folder_never_fail_each_other_and_a_reader_sees_only_whole_files() {
    let folder = tempdir().unwrap();
    let file = &folder.path().join("file");
    std::thread::scope(|scope| {
        for letter in *b"abcd" {
            scope.spawn(move || {
                for _ in 0..25 {
                    replace(file, &[letter; 5_000], Readers::OwnerOnly).unwrap();
                    let seen = fs::read(file).unwrap();
                    assert!(seen.len() == 5_000 && seen.iter().all(|byte| *byte == seen[0]));
                }
            });
        }
    });
    assert_eq!(names_in(folder.path()), ["file"]);
}

#[test]
fn a_failed_write_names_the_file_and_leaves_nothing() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("taken/inside")).unwrap();
    let error = replace(&folder.path().join("taken"), b"", Readers::AsBefore).unwrap_err();
    assert!(error.to_string().contains("taken cannot be written"), "{error}");
    assert_eq!(names_in(folder.path()), ["taken"]);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_unless_the_file_is_the_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempdir().unwrap();
    let file = folder.path().join("file");
    for (readers, mode) in [(Readers::AsBefore, 0o664), (Readers::AsBeforeOrUsual, 0o664), (Readers::OwnerOnly, 0o600)]
    {
        fs::write(&file, "").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
        replace(&file, b"new", readers).unwrap();
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn utf_16_with_or_without_a_bom_is_named_as_the_cause() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("config.toml");
    for text in ["\u{feff}a = 1", "a = 1"] {
        fs::write(&file, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
        let error = read::text(&file).unwrap_err().to_string();
        assert!(error.contains("config.toml") && error.contains("UTF-16"), "{error}");
    }
}

#[test]
fn a_lock_keeps_others_out_until_it_is_dropped() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("lock");
    let lock = Lock::exclusive(&file).unwrap();
    assert!(Lock::is_held(&file) && Lock::if_free(&file).unwrap().is_none());
    drop(lock);
    assert!(!Lock::is_held(&file) && Lock::if_free(&file).unwrap().is_some());
}

#[test]
fn a_settled_stamp_changes_with_an_edit_of_the_same_length() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "a").unwrap();
    let before = std::iter::repeat_with(|| Stamp::of(&file).unwrap()).find(|stamp| stamp.is_settled());
    fs::write(&file, "b").unwrap();
    assert_ne!(Stamp::of(&file), before);
}
