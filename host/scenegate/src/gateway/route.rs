//! A request's way to its one Editor, live or offline.

use std::path::{Path, PathBuf};

use scenegate_bridge::{Commitment, Editor, Target};
use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Answer, Approved, Call, Code, EditorCall, Failure};
use scenegate_project::Project;
use scenegate_sandbox::{Mount, Origin};
use serde_json::Value;

use super::hold::Hold;
use super::planning::Planned;
use super::run::Recording;
use super::view::View;
use super::{Gateway, ProgressSender, Request};
use crate::audit::Entry;
use crate::settings::Rules;

/// The Editor is chosen when first needed, and then kept.
pub struct Route<'a> {
    pub gateway: &'a Gateway,
    pub rules: &'a Rules,
    pub request: &'a Request,
    pub commitment: Commitment,
    pub progress: ProgressSender,
    /// While the request has its Editor's changes to itself.
    pub hold: Option<Hold>,
    pub planned: Planned,
    pub recording: Option<Recording>,
    /// Whether the request names a script plugin's command.
    pub is_script: bool,
    /// The request's `project`, or the one that Unity's CLI was aimed at. Canonical.
    pub project: Option<PathBuf>,
    pub has_used_cli: bool,
    backend: Option<Backend>,
}

#[derive(Clone)]
pub enum Backend {
    Live(Editor),
    Offline(Project),
}

impl<'a> Route<'a> {
    pub fn new(
        gateway: &'a Gateway,
        rules: &'a Rules,
        request: &'a Request,
        commitment: Commitment,
        progress: ProgressSender,
    ) -> Result<Self, Failure> {
        let project = request.project.as_deref().map(canonical_folder).transpose()?;
        let (hold, planned, is_script, backend, has_used_cli) = Default::default();
        let recording = request.record.then(Recording::default);
        Ok(Self {
            gateway,
            rules,
            request,
            commitment,
            progress,
            hold,
            planned,
            recording,
            is_script,
            project,
            backend,
            has_used_cli,
        })
    }

    /// A reply's `source`.
    pub fn source(&self) -> &'static str {
        match self.backend {
            Some(Backend::Live(_)) => "editor",
            Some(Backend::Offline(_)) => "offline",
            None if self.has_used_cli => "unity-cli",
            None => "sandbox",
        }
    }

    pub fn editor(&self) -> Option<&Editor> {
        match &self.backend {
            Some(Backend::Live(editor)) => Some(editor),
            _ => None,
        }
    }

    pub fn is_stock(&self) -> bool {
        self.editor().is_some_and(|editor| editor.is_stock)
    }

    /// The folder of the project that answers, as far as it is known.
    pub fn folder(&self) -> Option<&Path> {
        self.backend.as_ref().and_then(Backend::folder).or(self.project.as_deref())
    }

    pub fn note_editor(&self, entry: &mut Entry) {
        entry.note_editor(self.editor().map(|editor| editor.session_id.as_str()), self.folder());
    }

    /// The project whose own plugins count.
    pub fn plugin_project(&self) -> Option<PathBuf> {
        let editors = || self.peek()?.folder;
        self.project.clone().or_else(editors).or_else(|| self.gateway.settings.project.clone())
    }

    pub fn find_plugin(&self, name: &str) -> Option<Origin> {
        let project = if self.rules.config.trusted.is_empty() { None } else { self.plugin_project() };
        self.gateway.sandbox.find(name, project.map(|folder| self.rules.project_plugins(&folder)).as_ref())
    }

    /// Normalises a call as well as can be done without asking any Editor.
    pub fn preview(&self, tool: &str, parameters: &Value) -> (Call, Option<Editor>) {
        let editor = self.peek().filter(|_| !catalogue::is_cli_tool(tool));
        let view = match &editor {
            Some(editor) => self.view(Some(&editor.session_id), editor.folder.as_deref().or(self.project.as_deref())),
            None => self.view(self.pinned_session(), self.saved_project()),
        };
        let call = view.normalise(tool, parameters).0;
        drop(view);
        (call, editor)
    }

    /// Normalises a call, passes it to `approve`, and chooses its Editor.
    pub async fn prepare(
        &mut self,
        entry: &mut Entry,
        tool: &str,
        parameters: &Value,
        approve: &mut (impl FnMut(Call) -> Result<Approved, Failure> + Send),
    ) -> Result<Approved, Failure> {
        let mut pass = |call: Call, entry: &mut Entry| {
            entry.note_call(&call);
            approve(call).inspect(|approved| entry.note_approved(approved))
        };
        // The gate speaks before an Editor is chosen, since choosing may ask one where its project is.
        let (call, needs) = self.view(self.pinned_session(), None).normalise(tool, parameters);
        let is_batch = call.tool() == BATCH;
        let approved = pass(call, entry)?;
        if catalogue::is_cli_tool(tool) {
            return self.aim_cli().await.map(|()| approved);
        }
        let backend = self.connect(needs.folder).await?;
        if self.is_script && self.is_stock() {
            let message =
                "Nothing was sent: the stock add-on cannot compile a script plugin's C#. Run `scenegate setup unity`.";
            return Err(Failure::invalid(message));
        }
        if !needs.folder && !needs.custom_tools {
            return Ok(approved);
        }
        let normalise = || self.view(self.pinned_session(), backend.folder()).normalise(tool, parameters).0;
        // A batch can have thousands of paths to look up.
        pass(if is_batch { tokio::task::block_in_place(normalise) } else { normalise() }, entry)
    }

    /// Whether the chosen back end could run a change at all.
    pub fn can_deliver(&self, tool: &str) -> bool {
        self.editor().is_some() || catalogue::is_cli_tool(tool)
    }

    pub async fn send(&mut self, entry: &mut Entry, call: EditorCall) -> Result<Answer, Failure> {
        if catalogue::is_cli_tool(call.command().tool) {
            return self.send_to_cli(entry, &call).await;
        }
        let backend = self.connect(false).await?;
        self.note_editor(entry);
        match backend {
            Backend::Live(editor) => self.send_live(entry, &editor, &call).await,
            Backend::Offline(project) => {
                let offline = self.gateway.offline.clone();
                let answered = tokio::task::spawn_blocking(move || offline.answer(&project, &call)).await;
                answered
                    .map_err(|error| Failure::new(Code::ToolFailed, format!("The offline Editor failed: {error}")))?
            }
        }
    }

    async fn send_live(&mut self, entry: &mut Entry, editor: &Editor, call: &EditorCall) -> Result<Answer, Failure> {
        let _shared_turn = self.take_turn(editor, call).await?;
        let mut mark = None;
        if call.is_change() {
            editor.check(call)?;
            entry.announce(&self.commitment).await?;
            mark = self.hold.as_mut().and_then(|hold| hold.mark_change(editor));
        }
        self.gateway.bridge.send(editor, call, mark.as_ref(), &self.commitment).await
    }

    /// The folders of this Editor's project that a guest may read, and warnings about those that it may not.
    pub async fn mounts(&mut self) -> Result<(Vec<Mount>, Vec<String>), Failure> {
        let project = match self.connect(true).await? {
            Backend::Offline(project) => project,
            Backend::Live(Editor { folder: Some(folder), .. }) => self.open_project(&folder).map_err(|why| {
                Failure::new(Code::NoEditor, format!("This tool reads the files of the Editor's project. {why}"))
            })?,
            Backend::Live(_) => {
                let message = "This tool reads the project's files, and the Editor did not say where they are.";
                return Err(Failure::new(Code::NoEditor, message));
            }
        };
        let mounts = project.mounts();
        let folders = mounts.folders.into_iter().map(|(folder, guest_path)| Mount { folder, guest_path });
        Ok((folders.collect(), mounts.warnings))
    }

    pub async fn connect(&mut self, needs_folder: bool) -> Result<Backend, Failure> {
        let suffices = |backend: &&Backend| !needs_folder || backend.folder().is_some();
        if let Some(backend) = self.backend.as_ref().filter(suffices) {
            return Ok(backend.clone());
        }
        let product_name = || self.open_project(self.project.as_deref()?).ok()?.product_name();
        let target = self.target(needs_folder, &product_name);
        let backend = match (self.gateway.bridge.select(target).await?, self.saved_project()) {
            (Some(editor), _) => Backend::Live(editor),
            (None, Some(folder)) => Backend::Offline(self.open_project(folder)?),
            (None, None) => {
                let message = "No Editor is connected, and no project was named. Open the project in Unity while \
                               `scenegate serve` runs, or name its folder with project (--project) to read its files.";
                return Err(Failure::new(Code::NoEditor, message));
            }
        };
        Ok(self.backend.insert(backend).clone())
    }

    pub fn peek(&self) -> Option<Editor> {
        self.gateway.bridge.peek(self.target(false, &|| None))
    }

    fn view<'v>(&'v self, session_id: Option<&'v str>, folder: Option<&'v Path>) -> View<'v> {
        View::new(self.gateway, self.rules, session_id, folder, Box::new(|name| self.find_plugin(name).is_some()))
    }

    fn open_project(&self, folder: &Path) -> Result<Project, Failure> {
        Project::open(folder, &self.rules.config.linked_folders).map_err(|error| Failure::invalid(error.to_string()))
    }

    fn target<'t>(&'t self, needs_folder: bool, product_name: &'t (dyn Fn() -> Option<String> + Sync)) -> Target<'t> {
        Target { session_id: self.pinned_session(), folder: self.project.as_deref(), product_name, needs_folder }
    }

    pub fn pinned_session(&self) -> Option<&str> {
        self.editor().map(|editor| editor.session_id.as_str()).or(self.request.session_id.as_deref())
    }

    fn saved_project(&self) -> Option<&Path> {
        self.project.as_deref().or(self.gateway.settings.project.as_deref())
    }
}

impl Backend {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Live(editor) => editor.folder.as_deref(),
            Self::Offline(project) => Some(project.root()),
        }
    }
}

fn canonical_folder(folder: &Path) -> Result<PathBuf, Failure> {
    let unusable = |why: String| Failure::invalid(format!("The project {folder:?} cannot be used: {why}."));
    if !folder.is_absolute() {
        return Err(unusable("give the absolute path of the folder that holds Assets".into()));
    }
    dunce::canonicalize(folder).map_err(|error| unusable(error.to_string()))
}
