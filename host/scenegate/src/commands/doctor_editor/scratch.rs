//! The folder and scene that the trial works in, and the proof that the project is afterwards as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use scenegate_gate::{Code, Failure};
use scenegate_system::{Stamp, new_id};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::trial::{Outcome, Trial, step};
use crate::fields::{is_true, list, text};

const WATCHED_FOLDERS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];
const MAX_NAMED_FILES: usize = 10;

pub struct Scratch {
    /// Random, and part of each object's name too, so that no call can mean anything of the user's.
    pub name: String,
    project: PathBuf,
    open_before: Value,
    files_before: BTreeMap<PathBuf, Option<Stamp>>,
}

impl Scratch {
    /// Changes nothing. Fails if the Editor is in a state that the trial would disturb.
    pub async fn beside_open_scenes(trial: &Trial, project: &Path) -> Result<Self, Failure> {
        let not_run = |why: &str| Failure::new(Code::ToolFailed, format!("Nothing was run. {why}"));
        let state = trial.read("editor.getState", json!({})).await.map_err(|why| not_run(&why))?;
        let open = trial.read("scene.listOpen", json!({})).await.map_err(|why| not_run(&why))?;
        let is_unsaved = |scene: &Value| is_true(scene, "isDirty") || text(scene, "path").is_empty();
        let obstacles = [
            (is_true(&state, "isPlaying"), "Leave Play mode."),
            (open.get("prefabMode").is_some_and(Value::is_object), "Leave Prefab Mode."),
            (list(&open, "scenes").iter().any(is_unsaved), "Save the open scenes."),
        ];
        let advice = Vec::from_iter(obstacles.into_iter().filter_map(|(holds, advice)| holds.then_some(advice)));
        if !advice.is_empty() {
            return Err(not_run(&advice.join(" ")));
        }
        let name = new_id("scenegate-doctor");
        Ok(Self { name, project: project.into(), open_before: open, files_before: stamps(project) })
    }

    pub fn folder(&self) -> String {
        format!("Assets/{}", self.name)
    }

    pub fn scene(&self) -> String {
        format!("{}/Trial.unity", self.folder())
    }

    /// Undoes as much as was done, however far the trial got.
    pub async fn remove(&self, trial: &mut Trial) {
        let open = trial.read("scene.listOpen", json!({})).await.unwrap_or_default();
        if open.get("prefabMode").is_some_and(|prefab| text(prefab, "path").starts_with(&self.folder())) {
            trial.take(step("prefab.close", json!({"saveChanges": false}))).await;
        }
        if list(&open, "scenes").iter().any(|scene| text(scene, "path") == self.scene()) {
            for active in list(&self.open_before, "scenes").iter().filter(|scene| is_true(scene, "isActive")) {
                trial.take(step("scene.setActive", json!({"name": text(active, "path")}))).await;
            }
            trial.take(step("scene.unload", json!({"name": self.scene(), "discardChanges": true}))).await;
        }
        if self.project.join(self.folder()).exists() {
            trial.take(step("asset.delete", json!({"path": self.folder(), "moveToTrash": false}))).await;
        }
        trial.take(step("scene.listOpen", json!({})).giving("/result", self.open_before.clone())).await;
        self.compare_files(trial);
    }

    fn compare_files(&self, trial: &mut Trial) {
        let (before, after) = (&self.files_before, stamps(&self.project));
        let all = BTreeSet::from_iter(before.keys().chain(after.keys()));
        let changed = Vec::from_iter(all.into_iter().filter(|file| before.get(*file) != after.get(*file)));
        let named = Vec::from_iter(changed.iter().take(MAX_NAMED_FILES).map(|file| file.display().to_string()));
        let (outcome, message) = match changed.len() {
            0 if before.is_empty() => (Outcome::Skipped, "The Editor's folder cannot be read from here.".into()),
            0 => (Outcome::Ok, format!("All {} are as they were.", before.len())),
            count => (Outcome::Fault, format!("{count} changed meanwhile, among them {}.", named.join(", "))),
        };
        trial.note(outcome, "the project's files", message);
    }
}

fn stamps(project: &Path) -> BTreeMap<PathBuf, Option<Stamp>> {
    let entries = WATCHED_FOLDERS.iter().flat_map(|folder| WalkDir::new(project.join(folder))).flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|file| Some((file.path().strip_prefix(project).ok()?.into(), Stamp::of(file.path())))).collect()
}
