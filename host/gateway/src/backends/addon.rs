//! A running Editor, through the bridge to its add-on.

use scenegate_bridge::Editor;
use scenegate_gate::catalogue::IMPORT_PACKAGE;
use scenegate_gate::{Code, EditorCall, Failure};
use scenegate_project::unitypackage;

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::Destination;

pub struct Addon {
    editor: Editor,
    destination: Destination,
}

impl Addon {
    pub fn new(editor: Editor) -> Self {
        Self { destination: Destination::of_editor(editor.clone()), editor }
    }

    /// Unity is given only a package that `asset.inspectPackage` would accept.
    async fn check_packages(&self, context: &Context<'_>, call: &EditorCall) -> Result<(), Failure> {
        let imports = call.command().flatten().into_iter().filter(|command| command.tool == IMPORT_PACKAGE);
        let paths: Vec<String> =
            imports.filter_map(|import| Some(import.parameters.get("path")?.as_str()?.into())).collect();
        for path in paths {
            let unknown = || Failure::new(Code::NoEditor, "The Editor did not say where its project is.");
            let project = context.open_project(self.destination.folder.as_deref().ok_or_else(unknown)?)?;
            let read = tokio::task::spawn_blocking(move || unitypackage::read(&project, &path)).await;
            read.map_err(|error| Failure::new(Code::ToolFailed, format!("The package was not read: {error}")))??;
        }
        Ok(())
    }
}

impl Backend for Addon {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn check(&self, call: &EditorCall) -> Result<(), Failure> {
        self.editor.check(call).map(drop)
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, step: Option<Step>) -> Delivery<'a> {
        let mark = step.and_then(|step| step.mark);
        Box::pin(async move {
            self.check_packages(context, call.work()).await?;
            let mut outcome =
                context.services.bridge.send(&self.editor, call.work(), mark.as_ref(), &context.deliveries).await;
            if let Err(failure) = &mut outcome {
                call.work().explain_confinement(failure);
            }
            outcome
        })
    }
}
