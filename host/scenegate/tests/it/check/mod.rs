//! `scenegate check`

mod baselines;
mod formats;
mod since;
mod tools;

use std::fs;
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::component::Component;
use crate::support::{Output, Scratch, repository};

const GOLD: &str = "Assets/Materials/OldGold.mat";
const PLAYER: &str = "Assets/Prefabs/Player.prefab";
const NONE: [&str; 0] = [];

/// The demo project in `Repo/Game`, as in a fresh clone: it needs a package that is not on disk.
struct Checkout(Scratch);

impl Checkout {
    fn new() -> Self {
        let (checkout, demo) = (Self(Scratch::with_probe()), repository().join("examples/demo-project"));
        for file in WalkDir::new(&demo).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            checkout.write(file.path().strip_prefix(&demo).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        checkout.edit("Packages/manifest.json", "\"com.demo", "\"com.example.art\": \"1.0.0\", \"com.demo");
        checkout
    }

    fn run(&self, arguments: &[&str]) -> Output {
        Output::of(self.0.command(arguments).current_dir(self.0.path("Repo/Game")))
    }

    fn check(&self, arguments: &[&str]) -> Output {
        self.run(&[&["check"], arguments].concat())
    }

    /// Each new finding's kind and path. The exit code must agree.
    #[track_caller]
    fn found(&self, arguments: &[&str]) -> Vec<String> {
        let output = self.check(&[arguments, &["--format", "json"]].concat());
        let report = output.json();
        let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{report}"));
        assert_eq!(output.code, i32::from(!findings.is_empty()), "{report}");
        findings.iter().map(|one| format!("{} {}", one["kind"], one["path"]).replace('"', "")).collect()
    }

    #[track_caller]
    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(self.0.path("Repo"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", self.0.path("none"));
        let output = Output::of(git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(arguments));
        assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    }

    fn commit(&self) {
        for arguments in
            [&["init", "--initial-branch", "main"][..], &["add", "--all"], &["commit", "--message", "Work"]]
        {
            self.git(arguments);
        }
    }

    /// A plugin whose tool `NAME.get` gives this result.
    fn install(&self, name: &str, result: &Value) {
        self.0.write(&format!("home/plugins/{name}.wasm"), Component::new(name, &result.to_string()).build());
    }

    fn read(&self, file: &str) -> String {
        self.0.read(&format!("Repo/Game/{file}"))
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        self.0.write(&format!("Repo/Game/{file}"), content);
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not hold {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// With its meta. Outside `Assets`, it is as good as deleted.
    fn move_asset(&self, from: &str, to: &str) {
        for ending in ["", ".meta"] {
            let [from, to] = [from, to].map(|file| self.0.path(&format!("Repo/Game/{file}{ending}")));
            fs::rename(from, to).unwrap();
        }
    }

    /// Each kind of asset is deleted in turn, and must be found where it was used.
    #[track_caller]
    fn assert_deletions_are_found(&self, arguments: &[&str]) {
        for (asset, expected) in [
            ("Assets/Scripts/Player.cs", "missing-script Assets/Prefabs/Player.prefab"),
            (PLAYER, "missing-prefab Assets/Scenes/Main.unity"),
            ("Assets/Textures/Grid.png", "missing-asset Assets/Materials/Ground.mat"),
            ("Assets/Materials/Ground.mat", "missing-asset Assets/Scenes/Main.unity"),
        ] {
            self.move_asset(asset, "Away");
            assert_eq!(self.found(arguments), [expected]);
            self.move_asset("Away", asset);
        }
    }
}
