//! An edit of the config loses nothing: no comment, no other edit, and nothing to a kill.

use std::process::Stdio;

use super::*;

const CONFIG: &str = "# The team's rules.
approval = 'off'  # for now

# Checked in March.
[[read_only]]  # first
# Why: it only reads.
tool = \"mygame.a\"  # by Ada

[unity_cli.env]
KEY = \"# no comment\"

# Checked in May.
[[read_only]]
tool = 'MYGAME.B'

[limits]
memory_mib = 1_024
# guest_timeout_ms = 5
";

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once('#')?.1)).collect()
}

fn allowed(scratch: &Scratch) -> Vec<String> {
    let config: toml::Table = scratch.read("home/config.toml").parse().unwrap();
    let entries = config.get("read_only").map_or(&[][..], |entries| entries.as_array().unwrap());
    entries.iter().map(|entry| entry["tool"].as_str().unwrap().into()).collect()
}

#[test]
fn comments_line_ends_and_the_bom_are_kept() {
    let inline =
        "# Ours.\nread_only = [\n  # March\n  { tool = \"mygame.a\" }, # Ada\n  { tool = \"mygame.b\" }, # May\n]\n";
    for original in [CONFIG.to_owned(), format!("\u{feff}{}", CONFIG.replace('\n', "\r\n")), inline.into()] {
        let scratch = Scratch::with_probe().config(&original);
        for (command, left) in [
            (["add", "probe.echo"], 3),
            (["add", "probe.echo"], 3),
            (["remove", "mygame.a"], 2),
            (["remove", "mygame.b"], 1),
        ] {
            json_of(&scratch, &[&["allow"], &command[..]].concat());
            let edited = scratch.read("home/config.toml");
            assert_eq!((comments(&edited), allowed(&scratch).len()), (comments(&original), left), "{edited}");
            assert_eq!(edited.starts_with('\u{feff}'), original.starts_with('\u{feff}'));
            let crlf_count = if original.contains('\r') { edited.matches('\n').count() } else { 0 };
            assert_eq!(edited.matches("\r\n").count(), crlf_count);
        }
    }
}

#[test]
fn adding_and_removing_an_entry_gives_the_same_text_back() {
    let scratch = Scratch::with_probe().config(CONFIG);
    json_of(&scratch, &["allow", "add", "project.checkMetas"]);
    json_of(&scratch, &["allow", "remove", "project.checkMetas"]);
    assert_eq!(scratch.read("home/config.toml"), CONFIG);
}

#[test]
fn a_config_of_comments_alone_keeps_them_on_top() {
    let scratch = Scratch::with_probe().config("# Ours.");
    json_of(&scratch, &["allow", "add", "mygame.a"]);
    assert_eq!(scratch.read("home/config.toml"), "# Ours.\n\n[[read_only]]\ntool = \"mygame.a\"\n");
}

#[test]
fn an_invalid_config_is_left_as_it_is() {
    let scratch = Scratch::with_probe().config("[limits]\nmemory_mb = 1\n");
    scratch.run(&["allow", "add", "mygame.a"]).assert_stopped(2, "memory_mb");
    assert_eq!(scratch.read("home/config.toml"), "[limits]\nmemory_mb = 1\n");
}

#[cfg(unix)]
#[test]
fn a_linked_config_stays_a_link_with_its_permissions_and_a_read_only_one_stays_unchanged() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = Scratch::with_probe();
    let real = scratch.path("dotfiles/scenegate.toml");
    scratch.write("dotfiles/scenegate.toml", "");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&real, scratch.path("home/config.toml")).unwrap();
    json_of(&scratch, &["allow", "add", "mygame.a"]);
    assert!(scratch.path("home/config.toml").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    scratch.run(&["allow", "add", "mygame.b"]).assert_stopped(2, "is read-only");
    assert_eq!(allowed(&scratch), ["mygame.a"]);
}

#[test]
fn edits_at_the_same_time_are_all_kept() {
    let scratch = Scratch::with_probe().config(CONFIG);
    let _gateway = scratch.serve(&[]);
    let names: Vec<String> = (0..16).map(|number| format!("mygame.get{number}")).collect();
    let start = |name: &String| scratch.command(&["allow", "add", name]).stdout(Stdio::null()).spawn().unwrap();
    for mut edit in names.iter().map(start).collect::<Vec<_>>() {
        assert!(edit.wait().unwrap().success());
    }
    let allowed = allowed(&scratch);
    assert!(names.iter().all(|name| allowed.contains(name)) && allowed.len() == 18, "{allowed:?}");
}

#[test]
fn a_killed_edit_leaves_the_old_config_or_the_new() {
    let original = format!("{CONFIG}{}", "# padding, so that writing takes a while\n".repeat(2000));
    let scratch = Scratch::with_probe().config(&original);
    let _gateway = scratch.serve(&[]);
    let mut before = allowed(&scratch);
    let command = |round| vec!["allow".into(), "add".into(), format!("mygame.get{round}")];
    kill_at_random(&scratch, "home", 30, command, |round| {
        let after = allowed(&scratch);
        assert!(after == before || after == [before.clone(), vec![format!("mygame.get{round}")]].concat(), "{after:?}");
        assert_eq!(comments(&scratch.read("home/config.toml")), comments(&original));
        before = after;
    });
    assert_eq!(before.last().unwrap(), "mygame.get30");
}
