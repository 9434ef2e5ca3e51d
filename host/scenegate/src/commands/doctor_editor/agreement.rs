//! Asks the Editor and the saved files the same questions about the project's own scenes.

use std::path::Path;

use scenegate_gate::Caller;
use scenegate_gateway::Request;
use scenegate_plugins::authoring::difference;
use serde_json::{Value, json};

use super::trial::{Outcome, Trial, result_of};
use crate::access::Access;
use crate::fields::{is_true, list, text};

const MAX_SCENES: usize = 5;
const MAX_ROOTS: usize = 200;
const MAX_COMPONENTS: usize = 40;
const MAX_NAMED_DIFFERENCES: usize = 5;
/// Unity computes in single precision.
const TOLERANCE: f64 = 1e-3;

struct Sources<'a> {
    editor: &'a Trial,
    saved: &'a Access,
    project: &'a Path,
}

pub async fn compare(trial: &mut Trial, saved: &Access, project: &Path) {
    let open = trial.read("scene.listOpen", json!({})).await.unwrap_or_default();
    let built = trial.read("scene.list", json!({})).await.unwrap_or_default();
    let mut scenes: Vec<&str> = Vec::new();
    for path in list(&open, "scenes").iter().chain(built.as_array().into_iter().flatten()).map(|row| text(row, "path"))
    {
        scenes.extend((!path.is_empty() && !scenes.contains(&path)).then_some(path));
    }
    for scene in scenes.iter().take(MAX_SCENES) {
        let (outcome, message) = match (Sources { editor: trial, saved, project }).scene(scene).await {
            Err(why) => (Outcome::Skipped, format!("It was not compared. {why}")),
            Ok((scope, found)) if found.is_empty() => (Outcome::Ok, format!("The saved file agrees, on {scope}.")),
            Ok((scope, found)) => {
                let named = Vec::from_iter(found.iter().take(MAX_NAMED_DIFFERENCES).map(String::as_str));
                (Outcome::Fault, format!("Differences on {scope}: {}. {}", found.len(), named.join("; ")))
            }
        };
        trial.note(outcome, scene, message);
    }
    if scenes.len() > MAX_SCENES {
        let message = format!("The first {MAX_SCENES} of {} open and built scenes were compared.", scenes.len());
        trial.note(Outcome::Ok, "scenes", message);
    }
}

impl Sources<'_> {
    /// What was compared, and the differences.
    async fn scene(&self, scene: &str) -> Result<(String, Vec<String>), String> {
        let (live, saved) = self.ask("scene.getData", json!({"name": scene, "depth": 10, "limit": MAX_ROOTS})).await?;
        let mut found = Vec::new();
        differences("", &live, &saved, &mut found);
        let mut components = Vec::new();
        list(&saved, "rootObjects").iter().for_each(|root| first_of_each_type(root, &mut components));
        components.truncate(MAX_COMPONENTS);
        for (object, kind) in &components {
            let parameters = json!({"scene": scene, "gameObject": format!("/{object}"), "type": kind, "index": 0});
            match self.ask("component.get", parameters).await {
                Ok((live, saved)) => differences(&format!("{object}.{kind}"), &live, &saved, &mut found),
                Err(why) => found.push(format!("{object}.{kind}: {why}")),
            }
        }
        let roots = list(&live, "rootObjects").len();
        let total = live.get("total").unwrap_or(&Value::Null);
        Ok((format!("{roots} of {total} root objects and {} components", components.len()), found))
    }

    async fn ask(&self, tool: &str, parameters: Value) -> Result<(Value, Value), String> {
        let live = self.editor.read(tool, parameters.clone()).await.map_err(|why| format!("The Editor: {why}"))?;
        let request =
            Request { project: Some(self.project.into()), caller: Caller::Cli, ..Request::new(tool, parameters) };
        let saved = result_of(self.saved.execute(request, None).await).map_err(|why| format!("The file: {why}"))?;
        Ok((live, saved))
    }
}

/// Adds (object, type). A type in brackets stands for a script that is missing or not known.
fn first_of_each_type<'a>(object: &'a Value, found: &mut Vec<(&'a str, &'a str)>) {
    for kind in list(object, "components").iter().filter_map(Value::as_str).filter(|kind| !kind.starts_with('(')) {
        if !is_true(object, "partial") && found.iter().all(|(_, known)| *known != kind) {
            found.push((text(object, "path"), kind));
        }
    }
    list(object, "children").iter().for_each(|child| first_of_each_type(child, found));
}

/// Leaves out what docs/saved-projects.md says that the saved files cannot know.
fn differences(place: &str, live: &Value, saved: &Value, found: &mut Vec<String>) {
    match (live, saved) {
        (Value::Object(fields), Value::Object(_)) if !is_true(saved, "partial") => {
            let place = fields.get("components").map_or(place, |_| text(live, "path"));
            let is_laid_out = list(live, "components").contains(&json!("RectTransform"));
            let is_known =
                |key: &str| key != "id" && !(is_laid_out && ["position", "rotation", "scale"].contains(&key));
            for (key, live) in fields.iter().filter(|(key, _)| is_known(key)) {
                if let Some(saved) = saved.get(key) {
                    differences(&format!("{place}.{key}"), live, saved, found);
                }
            }
        }
        (Value::Object(_), Value::Object(_)) => {}
        (Value::Array(live), Value::Array(saved)) if live.len() == saved.len() => {
            for (index, (live, saved)) in live.iter().zip(saved).enumerate() {
                differences(&format!("{place}[{index}]"), live, saved, found);
            }
        }
        (Value::Array(live), Value::Array(saved)) => {
            found.push(format!("{place} has {} items in the Editor, and {} in the file", live.len(), saved.len()));
        }
        _ if agree(place, live, saved) => {}
        _ => {
            let (live, saved) = (difference::show(Some(live)), difference::show(Some(saved)));
            found.push(format!("{place} is {live} in the Editor, and {saved} in the file"));
        }
    }
}

fn agree(place: &str, live: &Value, saved: &Value) -> bool {
    match (live, saved.as_f64()) {
        (Value::Number(live), Some(saved)) => {
            let apart = (live.as_f64().unwrap_or(f64::NAN) - saved).abs();
            let apart = if place.contains(".rotation.") { apart.min((apart - 360.0).abs()) } else { apart };
            apart <= TOLERANCE * saved.abs().max(1.0)
        }
        (Value::Bool(live), Some(saved)) => *live == (saved != 0.0),
        // An enum, which a file holds as a number.
        (Value::String(_), Some(_)) => true,
        _ => live == saved || saved == "(unknown script)",
    }
}
