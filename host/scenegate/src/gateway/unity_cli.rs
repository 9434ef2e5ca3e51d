//! A request's way to Unity's CLI, which knows an Editor by its folder alone.

use scenegate_gate::{Answer, Code, EditorCall, Failure};

use super::route::Route;
use crate::audit::Entry;

impl Route<'_> {
    /// Settles the project, which then binds the request's plan, its approval and its other calls.
    pub async fn aim_cli(&mut self) -> Result<(), Failure> {
        if self.pinned_session().is_some() && self.connect(true).await?.folder().is_none() {
            return Err(Failure::new(Code::NoEditor, "The Editor did not say where its project is. Name the project."));
        }
        if self.folder().is_none() {
            let default = self.rules.config.unity_cli.project_path().or(self.gateway.settings.project.as_deref());
            self.project = default.map(|folder| dunce::canonicalize(folder).unwrap_or_else(|_| folder.into()));
        }
        Ok(())
    }

    pub async fn send_to_cli(&mut self, entry: &mut Entry, call: &EditorCall) -> Result<Answer, Failure> {
        self.has_used_cli = true;
        self.note_editor(entry);
        let _shared_turn = match self.peek() {
            Some(editor) => self.take_turn(&editor, call).await?,
            None => None,
        };
        if call.is_change() {
            entry.announce(&self.commitment).await?;
        }
        if !self.commitment.commit() {
            return Err(Failure::new(Code::Timeout, "The caller left before the call was sent."));
        }
        self.gateway.unity_cli.run(&self.rules.config.unity_cli, &self.rules.policy.limits, self.folder(), call).await
    }
}
