//! A request's way to its one Editor, live or offline.

use std::path::{Path, PathBuf};

use scenegate_bridge::{Commitment, Editor, Target};
use scenegate_gate::{Answer, Call, Code, EditorCall, Failure};
use scenegate_project::Project;
use scenegate_sandbox::{EditorPort, Mount};
use serde_json::Value;

use super::view::View;
use super::{Gateway, Request};

/// The Editor is chosen when first needed, and then kept.
pub struct Route<'a> {
    gateway: &'a Gateway,
    session_id: Option<&'a str>,
    /// The request's `project`, canonical.
    folder: Option<PathBuf>,
    backend: Option<Backend>,
    commitment: Commitment,
}

#[derive(Clone)]
enum Backend {
    Live(Editor),
    Offline(Project),
}

impl Gateway {
    pub(super) fn open_project(&self, folder: &Path) -> Result<Project, Failure> {
        Project::open(folder, &self.settings.linked_folders).map_err(|error| Failure::invalid(error.to_string()))
    }
}

impl<'a> Route<'a> {
    pub fn new(gateway: &'a Gateway, request: &'a Request, commitment: Commitment) -> Result<Self, Failure> {
        let folder = request.project.as_deref().map(canonical_folder).transpose()?;
        Ok(Self { gateway, session_id: request.session_id.as_deref(), folder, backend: None, commitment })
    }

    /// A reply's `source`.
    pub fn source(&self) -> &'static str {
        match self.backend {
            Some(Backend::Live(_)) => "editor",
            Some(Backend::Offline(_)) => "offline",
            None => "sandbox",
        }
    }

    /// Normalises a call as well as can be done without asking any Editor.
    pub fn preview(&self, tool: &str, parameters: &Value) -> (Call, Option<Editor>) {
        let editor = self.gateway.bridge.peek(self.target(self.session_id, false, &|| None));
        let view = match &editor {
            Some(editor) => View::new(self.gateway, Some(&editor.session_id), editor.folder.as_deref()),
            None => View::new(self.gateway, self.session_id, self.saved_project()),
        };
        (view.normalise(tool, parameters).0, editor)
    }

    /// The folders of this Editor's project that a guest may read, and warnings about those that it may not.
    pub async fn mounts(&mut self) -> Result<(Vec<Mount>, Vec<String>), Failure> {
        let project = match self.connect(true).await? {
            Backend::Offline(project) => project,
            Backend::Live(Editor { folder: Some(folder), .. }) => {
                self.gateway.open_project(&folder).map_err(|why| {
                    Failure::new(Code::NoEditor, format!("This tool reads the files of the Editor's project. {why}"))
                })?
            }
            Backend::Live(_) => {
                let message = "This tool reads the project's files, and the Editor did not say where they are.";
                return Err(Failure::new(Code::NoEditor, message));
            }
        };
        let mounts = project.mounts();
        let folders = mounts.folders.into_iter().map(|(folder, guest_path)| Mount { folder, guest_path });
        Ok((folders.collect(), mounts.warnings))
    }

    async fn connect(&mut self, needs_folder: bool) -> Result<Backend, Failure> {
        let suffices = |backend: &&Backend| !needs_folder || backend.folder().is_some();
        if let Some(backend) = self.backend.as_ref().filter(suffices) {
            return Ok(backend.clone());
        }
        let product_name = || self.gateway.open_project(self.folder.as_deref()?).ok()?.product_name();
        let target = self.target(self.pinned_session(), needs_folder, &product_name);
        let backend = match (self.gateway.bridge.select(target).await?, self.saved_project()) {
            (Some(editor), _) => Backend::Live(editor),
            (None, Some(folder)) => Backend::Offline(self.gateway.open_project(folder)?),
            (None, None) => {
                let message = "No Editor is connected, and no project was named. Open the project in Unity while \
                               `scenegate serve` runs, or name its folder with project (--project) to read its files.";
                return Err(Failure::new(Code::NoEditor, message));
            }
        };
        Ok(self.backend.insert(backend).clone())
    }

    fn target<'t>(
        &'t self,
        session_id: Option<&'t str>,
        needs_folder: bool,
        product_name: &'t (dyn Fn() -> Option<String> + Sync),
    ) -> Target<'t> {
        Target { session_id, folder: self.folder.as_deref(), product_name, needs_folder }
    }

    fn pinned_session(&self) -> Option<&str> {
        match &self.backend {
            Some(Backend::Live(editor)) => Some(&editor.session_id),
            _ => self.session_id,
        }
    }

    fn saved_project(&self) -> Option<&Path> {
        self.folder.as_deref().or(self.gateway.settings.project.as_deref())
    }
}

impl EditorPort for Route<'_> {
    async fn call(
        &mut self,
        tool: &str,
        parameters: &Value,
        approve: &mut (impl FnMut(Call) -> Result<EditorCall, Failure> + Send),
    ) -> Result<Answer, Failure> {
        // The gate speaks before an Editor is chosen, since choosing may ask one where its project is.
        let (call, needs) = View::new(self.gateway, self.pinned_session(), None).normalise(tool, parameters);
        let mut approved = approve(call)?;
        let backend = self.connect(needs.folder).await?;
        if needs.folder || needs.custom_tools {
            let call = View::new(self.gateway, self.pinned_session(), backend.folder()).normalise(tool, parameters).0;
            approved = approve(call)?;
        }
        match backend {
            Backend::Live(editor) => self.gateway.bridge.send(&editor, &approved, &self.commitment).await,
            Backend::Offline(project) => {
                let offline = self.gateway.offline.clone();
                let answered = tokio::task::spawn_blocking(move || offline.answer(&project, &approved)).await;
                answered
                    .map_err(|error| Failure::new(Code::ToolFailed, format!("The offline Editor failed: {error}")))?
            }
        }
    }
}

impl Backend {
    fn folder(&self) -> Option<&Path> {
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
