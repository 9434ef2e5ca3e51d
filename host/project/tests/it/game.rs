//! A scratch copy of the demo project, and an offline Editor on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use scenegate_gate::{Answer, Call, Failure, Policy, Surroundings, decide};
use scenegate_project::diff::FileDiff;
use scenegate_project::{OfflineEditor, Project};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::schema_check;

pub const MAIN: &str = "Assets/Scenes/Main.unity";

pub struct Game {
    folder: TempDir,
    editor: OfflineEditor,
    pub progress_reports: Arc<AtomicUsize>,
}

struct NothingElse;

impl Surroundings for NothingElse {
    fn is_plugin(&self, _: &str) -> bool {
        false
    }

    fn custom_tools(&self) -> &[String] {
        &[]
    }

    fn resolve_links(&self, _: &str, _: bool) -> Result<Option<PathBuf>, String> {
        Ok(None)
    }
}

impl Game {
    pub fn demo() -> Self {
        let game = Self {
            folder: TempDir::new().unwrap(),
            editor: OfflineEditor::default(),
            progress_reports: Arc::default(),
        };
        let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/demo-project");
        for file in WalkDir::new(&demo).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            game.write(file.path().strip_prefix(&demo).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        game
    }

    /// The demo project with these objects as its main scene. Each is a name in YAML, and its parent's place in the
    /// list counted from 1, or 0 for a root.
    pub fn with_objects<N: AsRef<str>>(objects: impl IntoIterator<Item = (N, usize)>) -> Self {
        let documents = objects.into_iter().zip(1..).map(|((name, parent), place): (_, usize)| {
            let (name, object, transform, father) = (name.as_ref(), 2 * place + 1, 2 * place, 2 * parent);
            format!(
                "--- !u!1 &{object}\nGameObject:\n  m_Name: {name}\n  m_IsActive: 1\n--- !u!4 &{transform}\n\
                 Transform:\n  m_GameObject: {{fileID: {object}}}\n  m_Father: {{fileID: {father}}}\n"
            )
        });
        let game = Self::demo();
        game.write(MAIN, documents.collect::<String>());
        game
    }

    #[track_caller]
    pub fn call(&self, tool: &str, parameters: Value) -> Result<Answer, Failure> {
        let policy = Policy::default();
        let decision = decide(&policy, Call::to_editor(tool, &parameters, &policy, &NothingElse), false);
        let call = decision.allow().unwrap().into_editor_call().unwrap();
        let (project, reports) = (self.project(), Arc::clone(&self.progress_reports));
        let listener = Box::new(move |_, _| _ = reports.fetch_add(1, Ordering::Relaxed));
        let outcome = self.editor.answer(&project, &call, Some(listener));
        let result = outcome.as_ref().map_or_else(|failure| failure.details.as_ref(), |answer| Some(&answer.result));
        if let Some(result) = result {
            let faults = schema_check::faults(tool, result);
            assert!(faults.is_empty(), "the result does not fit host/gate/results.json: {faults:#?}");
        }
        outcome
    }

    #[track_caller]
    pub fn answer(&self, tool: &str, parameters: Value) -> Answer {
        self.call(tool, parameters).unwrap()
    }

    #[track_caller]
    pub fn result(&self, tool: &str, parameters: Value) -> Value {
        self.answer(tool, parameters).result
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("Game").join(file)
    }

    fn project(&self) -> Project {
        Project::open(&self.path(""), &[]).unwrap()
    }

    pub fn compare(&self, file: &str, before: Option<&[u8]>, after: Option<&[u8]>) -> FileDiff {
        self.editor.compare(&self.project(), file, before, after)
    }

    /// In a repository of its own, with all that it holds committed.
    pub fn committed(self) -> Self {
        self.git(&["init"]);
        self.commit();
        self
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", "Work"]);
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) {
        let output = self.try_git(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Runs git without this user's settings.
    pub fn try_git(&self, arguments: &[&str]) -> Output {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(arguments).current_dir(self.path(""));
        git.env("GIT_CONFIG_GLOBAL", self.path("../gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1").output().unwrap()
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    /// Writes a file with a meta, and gives its GUID.
    pub fn add(&self, file: &str, content: impl AsRef<[u8]>) -> String {
        let guid = self.add_imported(file, "");
        self.write(file, content);
        guid
    }

    /// Writes an empty file whose meta has these settings, and gives its GUID.
    pub fn add_imported(&self, file: &str, settings: &str) -> String {
        let hash = file.bytes().fold(1, |hash: u128, byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into()));
        let guid = format!("{hash:032x}");
        self.write(file, "");
        self.write(&format!("{file}.meta"), format!("fileFormatVersion: 2\nguid: {guid}\n{settings}"));
        guid
    }

    /// Forgets all that is not stored in this folder.
    pub fn restart(&mut self, index_folder: &Path) {
        self.editor = OfflineEditor::storing_in(index_folder.to_owned());
    }

    /// Replaces the first occurrence.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} does not hold {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    pub fn guid(&self, file: &str) -> String {
        self.read(&format!("{file}.meta")).lines().find_map(|line| line.strip_prefix("guid: ")).unwrap().into()
    }
}

/// One key's value from each row.
#[track_caller]
pub fn each(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}
