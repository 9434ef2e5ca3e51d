//! What a run has from its start: the project's files, and its plugin's store.

use std::path::PathBuf;

use scenegate_gate::{Code, Failure, Object, PluginTool, Purpose};
use scenegate_home::StateStore;
use scenegate_sandbox::{Mount, Provisions, StateAccess, StateDraft};
use tokio::task::block_in_place;

use crate::choose::Chooser;
use crate::context::Context;

/// A run's draft of its store.
pub struct OpenState {
    pub draft: StateDraft,
    /// `None` if the run's writes are dropped however it ends.
    store: Option<StateStore>,
}

/// Also gives warnings about the folders that a guest may not read.
pub async fn provide(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    tool: &PluginTool,
    settings: Object,
) -> Result<(Provisions, Option<OpenState>, Vec<String>), Failure> {
    let (mut provisions, mut open, mut warnings) = (Provisions { settings, ..Provisions::default() }, None, Vec::new());
    if tool.declared.reads_project_files {
        (provisions.mounts, warnings) = mounts(context, chooser).await?;
    }
    if tool.declared.keeps_state {
        let plugin = tool.plugin();
        provisions.state = match context.policy.grants.why_no_state(plugin).filter(|_| context.staged.is_none()) {
            Some(why) => StateAccess::Closed(why),
            None => StateAccess::Open(open.insert(Box::pin(open_state(context, chooser, plugin)).await?).draft.clone()),
        };
    }
    Ok((provisions, open, warnings))
}

async fn mounts(context: &Context<'_>, chooser: &mut Chooser<'_>) -> Result<(Vec<Mount>, Vec<String>), Failure> {
    let purpose = "This tool reads the files of the Editor's project.";
    let project = context.open_project(&project_folder(chooser, purpose).await?);
    let mounts = project.map_err(|why| Failure::new(Code::NoEditor, format!("{purpose} {why}")))?.mounts();
    let folders = mounts.folders.into_iter().map(|(folder, guest_path)| Mount { folder, guest_path });
    Ok((folders.collect(), mounts.warnings))
}

async fn open_state(context: &Context<'_>, chooser: &mut Chooser<'_>, plugin: &str) -> Result<OpenState, Failure> {
    let max_bytes = context.policy.limits.state_bytes();
    if let Some(staged) = context.staged {
        return Ok(OpenState { draft: staged.state(max_bytes), store: None });
    }
    let project = match chooser.has_no_project() {
        true => None,
        false => Some(project_folder(chooser, "This tool keeps state for each project.").await?),
    };
    let store = StateStore::new(context.services.settings.home(), plugin, project.as_deref());
    let stored = block_in_place(|| store.read())
        .map_err(|error| Failure::new(Code::ToolFailed, format!("The state of {plugin} in {error}.")))?;
    let store = (context.request.purpose() == Purpose::Call).then_some(store);
    Ok(OpenState { draft: StateDraft::new(stored, max_bytes), store })
}

async fn project_folder(chooser: &mut Chooser<'_>, purpose: &str) -> Result<PathBuf, Failure> {
    let folder = chooser.editor(true).await?.destination().folder.clone();
    folder
        .ok_or_else(|| Failure::new(Code::NoEditor, format!("{purpose} The Editor did not say where its project is.")))
}

impl OpenState {
    /// For a run that has succeeded. It may have changed the project, so an error is only a warning.
    pub fn keep(self) -> Result<(), String> {
        let Some(store) = self.store.filter(|_| self.draft.has_writes()) else { return Ok(()) };
        block_in_place(|| store.update(|entries| self.draft.apply_to(entries)))
            .map_err(|error| format!("The tool's state was not saved. {}.", error.to_string().trim_end_matches('.')))
    }
}
