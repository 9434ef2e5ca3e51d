//! An operator's revert. The history writes the files; here it is logged, and squared with an Editor that has them open.

use std::path::Path;
use std::sync::Arc;

use scenegate_bridge::{Deliveries, Editor, Target};
use scenegate_gate::{Answer, Approver, Caller, Code, EditorCall, Failure, RevertCall};
use scenegate_home::audit::{Line, Outcome, Parameters, Retention, Written};
use scenegate_home::history::{FileChange, Filter, Revert, RevertRequest};
use serde::Deserialize;
use serde_json::json;
use tokio::task::block_in_place;
use tokio::time::timeout;

use crate::services::Services;

/// It is there while an Editor has the project open, and after one has crashed.
const UNITYS_LOCK: &str = "Temp/UnityLockfile";
const UNASKED: &str = "Unity seems to have the project open, and cannot be asked what is unsaved. It sees the files at its \
                       next refresh, and may then ask whether to reload a scene.";

/// The result of `scene.listOpen`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OpenFiles {
    scenes: Vec<OpenFile>,
    prefab_mode: Option<OpenFile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OpenFile {
    path: String,
    is_dirty: bool,
}

/// Without `by`, it is only shown.
pub async fn run(services: Arc<Services>, request: RevertRequest, by: Option<Approver>) -> Result<Revert, Failure> {
    let task = tokio::spawn(async move { revert(&services, request, by).await });
    task.await
        .unwrap_or_else(|error| Err(Failure::new(Code::OutcomeUnknown, format!("The revert was cut off: {error}."))))
}

async fn revert(services: &Services, request: RevertRequest, by: Option<Approver>) -> Result<Revert, Failure> {
    let rules = services.rules();
    let mut preview = block_in_place(|| services.history.revert(&request, &rules.config, None))?;
    let Some(project) = preview.project.clone().filter(|_| !preview.files.is_empty()) else { return Ok(preview) };
    let editor = editor_of(services, project.as_ref());
    let _turn = match editor.as_ref().filter(|_| by.is_some()) {
        Some(editor) => {
            Some(timeout(rules.policy.limits.command_timeout(), editor.turn.write()).await.map_err(|_| {
                Failure::new(
                    Code::Busy,
                    "Nothing was reverted, because a call is still changing this Editor. Try again.",
                )
            })?)
        }
        None => None,
    };
    let ours = editor.as_ref().filter(|editor| editor.offers(RevertCall::ListOpen.tool()));
    match ours {
        Some(editor) => preview.obstacles.extend(obstacles_in(services, editor, &preview).await?),
        None if editor.is_some() || Path::new(&project).join(UNITYS_LOCK).exists() => {
            preview.warnings.push(UNASKED.into());
        }
        None => {}
    }
    let Some(by) = by.filter(|_| preview.obstacles.is_empty()) else { return Ok(preview) };

    let _admission = services.in_flight.admit()?;
    // No more is reverted than the Editor was asked about.
    let request = RevertRequest { filter: Filter { ids: preview.changes.clone(), ..Filter::default() }, ..request };
    let mut done = block_in_place(|| {
        let id = services.recorder.log.new_id();
        let log = |outcome| log(services, &id, by, &preview, outcome);
        log(Outcome::Sending);
        let done = services.history.revert(&request, &rules.config, Some(&id));
        log(match &done {
            Ok(Revert { id: Some(_), .. }) => Outcome::Done,
            Ok(_) => Outcome::Failed(Code::Refused),
            Err(failure) => Outcome::Failed(failure.code),
        });
        done
    })?;
    done.warnings = preview.warnings;
    services.news.send_replace(());
    if let Some(editor) = ours.filter(|_| done.id.is_some()) {
        match ask(services, editor, RevertCall::Refresh).await {
            Ok(answer) => done.warnings.extend(answer.warnings),
            Err(failure) => done.warnings.push(format!("The files are back, and Unity's refresh failed. {failure}")),
        }
    }
    Ok(done)
}

/// Asks no Editor for its folder: ours says it when it registers.
fn editor_of(services: &Services, project: &Path) -> Option<Editor> {
    let sessions = services.bridge.status().sessions;
    let session = sessions.iter().find(|session| session.project_path.as_deref().map(Path::new) == Some(project))?;
    let session_id = Some(session.session_id.as_str());
    services.bridge.peek(Target { session_id, folder: None, product_name: &|| None, needs_folder: false })
}

/// What would lose unsaved work, or keep Unity from reloading without a dialog.
async fn obstacles_in(services: &Services, editor: &Editor, revert: &Revert) -> Result<Vec<String>, Failure> {
    if !touches_scenes(revert) {
        return Ok(Vec::new());
    }
    let unanswered = |code, why: String| {
        Failure::new(code, format!("Nothing was reverted, because Unity did not say what is unsaved. {why}"))
    };
    let silent = |failure: Failure| unanswered(failure.code, failure.to_string());
    let listed = ask(services, editor, RevertCall::ListOpen).await.map_err(silent)?.result;
    let open = OpenFiles::deserialize(listed).map_err(|error| unanswered(Code::ToolFailed, error.to_string()))?;
    let (mut obstacles, reloads_scene) = open.obstacles_to(revert);
    if reloads_scene {
        let state = ask(services, editor, RevertCall::GetState).await.map_err(silent)?.result;
        let is_playing = state.get("isPlaying") == Some(&true.into());
        obstacles.extend(is_playing.then(|| "Unity cannot reload a scene in Play mode. Stop the game.".into()));
    }
    Ok(obstacles)
}

fn touches_scenes(revert: &Revert) -> bool {
    let mut paths = revert.files.iter().flat_map(|file| file.from.iter().chain([&file.path]));
    paths.any(|path| [".unity", ".prefab"].iter().any(|end| path.to_lowercase().ends_with(end)))
}

impl OpenFiles {
    /// Also gives whether an open scene would have to be reloaded.
    fn obstacles_to(&self, revert: &Revert) -> (Vec<String>, bool) {
        let Self { scenes, prefab_mode } = self;
        // Unity knows a file by the path that it was opened at, and the history by its real one.
        let project = revert.project.as_deref().map(Path::new).unwrap_or(Path::new(""));
        let change_to = |open: &OpenFile| {
            let real = dunce::canonicalize(project.join(&open.path)).ok();
            let is_it = |path: &String| *path == open.path || real.as_ref() == Some(&project.join(path));
            let own = revert.files.iter().find(|file| is_it(&file.path)).map(|file| file.change);
            own.or_else(|| revert.files.iter().any(|file| file.from.iter().any(is_it)).then_some(FileChange::Removed))
        };
        let reloads_scene = scenes.iter().any(|scene| change_to(scene).is_some());
        let unsaved_prefab =
            prefab_mode.iter().filter(|prefab| prefab.is_dirty && (reloads_scene || change_to(prefab).is_some()));
        let unsaved = scenes.iter().filter(|scene| scene.is_dirty && change_to(scene).is_some()).chain(unsaved_prefab);
        let mut obstacles: Vec<String> = unsaved
            .map(|file| {
                format!("{} has unsaved changes in Unity. Discard them, or save them under another name.", file.path)
            })
            .collect();
        let going = scenes.iter().filter(|scene| change_to(scene) == Some(FileChange::Removed));
        obstacles.extend(
            going.map(|scene| format!("{} is open in Unity, and its file would go. Open another scene.", scene.path)),
        );
        (obstacles, reloads_scene)
    }
}

async fn ask(services: &Services, editor: &Editor, call: RevertCall) -> Result<Answer, Failure> {
    services.bridge.send(editor, &EditorCall::for_revert(call), None, &Deliveries::default()).await
}

/// A full disk must not keep anyone from taking a change back, so `status` alone tells of a failure.
fn log(services: &Services, id: &str, by: Approver, revert: &Revert, outcome: Outcome) {
    let line = Line {
        id: id.into(),
        tool: "revert".into(),
        caller: if by == Approver::Console { Caller::Http } else { Caller::Cli },
        edited_by: Some(by),
        project: revert.project.clone(),
        outcome: Some(outcome),
        parameters: Parameters::new(&json!({"changes": revert.changes}), true),
        ..Line::default()
    };
    let log = &services.recorder.log;
    let _ = log.append(&log.render(&line), true, Retention::default()).and_then(Written::sync);
}
