//! `scenegate diff`

use std::process::Command;

use serde_json::json;

use super::{Game, MAIN, summarise};
use crate::support::{Output, Scratch, assert_failure, assert_mentions};

impl Game {
    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(arguments).current_dir(self.path(""));
        git.env("GIT_CONFIG_GLOBAL", self.scratch.path("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = Output::of(&mut git);
        assert_eq!(output.code, 0, "{}", output.stderr);
    }

    fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", "Work"]);
    }

    fn diff_in(&self, folder: &str, arguments: &[&str]) -> Output {
        Output::of(self.scratch.command(&[&["diff"], arguments].concat()).current_dir(self.path(folder)))
    }

    fn changed_paths(&self, folder: &str, arguments: &[&str]) -> Vec<String> {
        summarise(&self.diff_in(folder, &[&["--json"], arguments].concat()).json()["files"], &["path"])
    }
}

fn committed() -> Game {
    let game = Game::demo();
    game.git(&["init", "--initial-branch", "main"]);
    game.commit();
    game
}

#[test]
fn it_prints_each_file_s_differences_and_folds_a_meta_into_its_asset() {
    let game = committed();
    assert_eq!(game.diff_in("", &[]).stdout, "There are no differences.\n");
    game.edit(MAIN, "value: 6.5", "value: 8");
    game.add_asset("Assets/Note.txt", "Hello \u{202e}\n");
    game.write("Assets/Scripts/Enemy.cs", game.read("Assets/Scripts/Enemy.cs").replace('\n', "\r\n"));
    let expected = "\
added Assets/Note.txt, with its meta
  line 1
    + Hello \\u{202e}
changed Assets/Scenes/Main.unity
  Player
    Player.speed: 6.5 → 8  (override changed)
1 file was saved again with no difference. --json names it.
";
    let output = game.diff_in("", &[]);
    assert_eq!((output.code, output.stdout.as_str(), output.stderr.as_str()), (0, expected, ""));
}

#[test]
fn revisions_and_paths_are_written_as_in_git() {
    let game = committed();
    game.git(&["branch", "topic"]);
    game.write("Assets/Main.txt", "on main");
    game.commit();
    game.git(&["switch", "topic"]);
    game.write("Assets/Scenes/Topic.txt", "on the topic");
    game.commit();
    game.write("Assets/Data/Disk.txt", "on disk");

    let (disk, main, topic) = ("Assets/Data/Disk.txt", "Assets/Main.txt", "Assets/Scenes/Topic.txt");
    assert_eq!(game.changed_paths("", &["main"]), [disk, main, topic]);
    assert_eq!(game.changed_paths("", &["main..topic"]), [main, topic]);
    assert_eq!(game.changed_paths("", &["main..."]), [topic]);
    assert_eq!(game.changed_paths("", &["main", "--", "."]), [disk, main, topic]);
    assert_eq!(game.changed_paths("Assets/Scenes", &["main", "--", ".", "../Main.txt"]), [main, topic]);
    assert_eq!(game.changed_paths("Assets/Scenes", &["main", "--", "Assets/Data"]), [disk]);

    game.diff_in("", &["nowhere"]).assert_stopped(2, "names no commit");
    game.diff_in("", &["HEAD..--output=written"]).assert_stopped(2, "names no commit");
    game.diff_in("", &["--", ".git/config"]).assert_stopped(2, "start with one of");
}

#[test]
fn it_reads_every_page() {
    let game = committed();
    let line = "x".repeat(1 << 20);
    (0..7).for_each(|number| game.write(&format!("Assets/{number}.txt"), &line));
    assert_eq!(game.changed_paths("", &[]).len(), 7);
}

#[test]
fn the_tool_reads_saved_files_beside_an_editor_and_obeys_the_rules_on_paths() {
    let game = committed();
    let editor = game.gateway.stand_in(&game.scratch.text_path("Game"));
    assert_mentions(&game.call("asset.diff", json!({}))["warnings"], "has not saved");
    assert_mentions(&game.diff_in("", &[]).stderr, "has not saved");
    assert!(!editor.take_tools().contains(&"asset.diff".to_owned()));
    assert_failure(&game.call("asset.diff", json!({"path": "Assets/../.git"})), "invalid-arguments", "must not climb");
}

#[test]
fn without_git_it_says_so() {
    let scratch = Scratch::new().env("PATH", "");
    scratch.run(&["diff", "--project", &scratch.project("Game")]).assert_stopped(1, "Install git");
}
