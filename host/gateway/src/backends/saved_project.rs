//! A project's saved files.

use scenegate_gate::{Code, EditorCall, Failure, Progress, warnings_of};
use scenegate_project::{Listener, OfflineEditor, Project};

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::{Destination, Source};

const UNSAVED: &str = "This was read from the saved files, so changes that Unity has not saved are not seen.";

pub struct SavedProject {
    project: Project,
    destination: Destination,
    is_open_in_unity: bool,
}

impl SavedProject {
    pub fn new(project: Project) -> Self {
        let folder = Some(project.root().to_owned());
        let destination = Destination { source: Source::Offline, folder, ..Destination::default() };
        Self { project, destination, is_open_in_unity: false }
    }

    /// For the tools that read saved files even while an Editor has the project open.
    pub fn beside_editor(project: Project) -> Self {
        Self { is_open_in_unity: true, ..Self::new(project) }
    }
}

impl Backend for SavedProject {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn check(&self, call: &EditorCall) -> Result<(), Failure> {
        OfflineEditor::check(call)
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, _: Option<Step>) -> Delivery<'a> {
        let (offline, project) = (context.services.offline.clone(), self.project.clone());
        let listener = context.progress.clone().map(|sender| -> Listener {
            Box::new(move |done, total| {
                let (done, total) = (Some(done as u64), Some(total as u64));
                sender.send_replace(Progress { done, total, ..Progress::saying("Indexing the project") });
            })
        });
        Box::pin(async move {
            let answered = tokio::task::spawn_blocking(move || offline.answer(&project, call.work(), listener)).await;
            let mut outcome = answered
                .map_err(|error| Failure::new(Code::ToolFailed, format!("The offline Editor failed: {error}")))?;
            warnings_of(&mut outcome).extend(self.is_open_in_unity.then(|| UNSAVED.to_owned()));
            outcome
        })
    }
}
