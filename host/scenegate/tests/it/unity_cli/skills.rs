//! `skill fetch`, from a repository in the test's own folder.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::{Output, Scratch, assert_mentions};

struct Upstream(Scratch);

impl Upstream {
    fn new() -> Self {
        // Whatever the config says, git can then reach nothing but local folders.
        let scratch = Scratch::new().env("GIT_ALLOW_PROTOCOL", "file").env("GIT_CONFIG_NOSYSTEM", "1");
        scratch.write("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
        scratch.write("upstream/LICENSE", "");
        let config = scratch.text_path("gitconfig");
        let upstream = Self(scratch.env("GIT_CONFIG_GLOBAL", &config));
        upstream.git(&["init", "--initial-branch=main"]);
        upstream
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")));
        let output = Output::of(
            git.args(arguments).current_dir(self.0.path("upstream")).env("GIT_CONFIG_GLOBAL", self.0.path("gitconfig")),
        );
        assert_eq!(output.code, 0, "{}", output.stderr);
        output.stdout.trim().into()
    }

    fn publish(&self, text: &str) -> String {
        self.0.write("upstream/skills/ui/SKILL.md", text);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", text]);
        self.git(&["rev-parse", "HEAD"])
    }

    fn fetch(&self, revision: &str) -> Output {
        let repository = json!(self.0.path("upstream"));
        self.0.write("home/config.toml", format!("[skills]\nrepository = {repository}\nref = '{revision}'\n"));
        self.0.run(&["skill", "fetch"])
    }
}

#[track_caller]
fn served(output: &Output) -> String {
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout.lines().map(|file| fs::read_to_string(file).unwrap()).collect()
}

#[test]
fn skills_are_fetched_at_their_pin_and_once_for_each_ref() {
    let upstream = Upstream::new();
    let pin = upstream.publish("first");
    upstream.publish("second");
    assert_eq!(served(&upstream.fetch(&pin)), "first");
    assert_eq!(served(&upstream.fetch("main")), "second");

    upstream.publish("third");
    assert_eq!(served(&upstream.fetch("main")), "second");
    fs::rename(upstream.0.path("upstream"), upstream.0.path("gone")).unwrap();
    let cached = upstream.fetch(&pin);
    assert_eq!((served(&cached).as_str(), cached.stderr.as_str()), ("first", ""));
}

#[test]
fn when_a_fetch_fails_the_cache_keeps_serving() {
    let upstream = Upstream::new();
    upstream.publish("first");
    upstream.fetch("missing").assert_stopped(1, "could not be fetched");

    let fetched = upstream.fetch("main");
    let failed = upstream.fetch("missing");
    assert_mentions(&failed.stderr, "still serve");
    assert_eq!(served(&failed), "first");

    fs::remove_file(fetched.stdout.trim()).unwrap();
    assert_eq!(served(&upstream.fetch("main")), "first");
}

#[test]
fn an_empty_repository_turns_fetching_off_and_a_ref_is_only_a_ref() {
    let upstream = Upstream::new();
    upstream.fetch("main:refs/heads/other").assert_stopped(2, "a commit, a tag or a branch");
    let scratch = upstream.0.config("[skills]\nrepository = ''\n");
    assert_mentions(&scratch.run(&["skill", "fetch"]).stdout, "Fetching is off");
    assert!(!scratch.path("home/cache/unity-skills").exists());
}

#[cfg(unix)]
#[test]
fn a_link_in_the_repository_is_not_followed() {
    let upstream = Upstream::new();
    upstream.0.write("private.txt", "not a skill");
    fs::create_dir_all(upstream.0.path("upstream/skills/link")).unwrap();
    std::os::unix::fs::symlink(upstream.0.path("private.txt"), upstream.0.path("upstream/skills/link/SKILL.md"))
        .unwrap();
    upstream.publish("first");
    assert!(!served(&upstream.fetch("main")).contains("not a skill"));
}
