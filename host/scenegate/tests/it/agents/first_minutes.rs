//! From the README's set-up to a first answer of the bundled plugin.

use super::as_user;
use crate::operators::write_plugin;
use crate::support::*;

struct NewUser(Scratch);

impl NewUser {
    fn new() -> Self {
        let scratch = as_user(Scratch::with_probe());
        scratch.project("Game");
        Self(scratch)
    }

    fn run(&self, line: &str) -> Output {
        Output::of(self.0.command(&Vec::from_iter(line.split(' '))).current_dir(self.0.path("Game")))
    }

    /// Runs the first `scenegate allow add` that a message names.
    #[track_caller]
    fn obey(&self, message: &str) {
        let command = message.split('`').find_map(|part| part.strip_prefix("scenegate allow add")).unwrap();
        assert_eq!(self.run(&format!("allow add{command}")).code, 0);
    }
}

#[test]
fn each_piece_of_advice_works_as_it_is_printed() {
    for adviser in ["setup unity", "doctor --port 0", "call project.checkMetas"] {
        let user = NewUser::new();
        let output = user.run(adviser);
        assert_eq!(user.run("call project.checkMetas").code, 3);
        user.obey(&(output.stdout + &output.stderr));
        assert_eq!(user.run("call project.checkMetas").code, 0, "{adviser}");
    }
}

#[test]
fn a_name_that_a_shell_would_obey_is_not_put_into_a_command() {
    NewUser::new().run("call my.tool;reboot").assert_stopped(3, "`scenegate allow add NAME`");
}

#[test]
fn setup_allows_the_reads_in_advance_and_doctor_then_passes_with_no_gateway() {
    let user = NewUser::new();
    assert_eq!(user.run("setup unity --allow-bundled --print").code, 0);
    assert_eq!(user.run("call project.events").code, 3);
    assert_mentions(&user.run("setup unity --allow-bundled").stdout, "Allowed the bundled plugin's 8 read-only tools");
    assert_eq!((user.run("call project.events").code, user.run("call project.snapToGrid").code), (0, 3));

    let (setup, doctor) = (user.run("setup claude-code"), user.run("doctor --port 0"));
    assert_eq!(doctor.code, 0, "{}", doctor.stdout);
    assert_mentions(&doctor.stdout, "note   gateway: None is running yet");
    assert!(!setup.stdout.contains("allow add") && !doctor.stdout.contains("allow add"));
}

#[test]
fn another_plugin_of_that_name_is_not_allowed_as_the_bundled_one() {
    let user = NewUser::new();
    write_plugin(&user.0, "home/plugins/project.wasm", "project", 7);
    user.run("setup unity --allow-bundled").assert_stopped(2, "Nothing was allowed");
    assert_eq!(user.run("call project.get").code, 3);
}
