//! A running Editor, through the bridge to its add-on.

use scenegate_bridge::Editor;
use scenegate_gate::{EditorCall, Failure};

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
            let mut outcome =
                context.services.bridge.send(&self.editor, call.work(), mark.as_ref(), &context.deliveries).await;
            if let Err(failure) = &mut outcome {
                call.work().explain_confinement(failure);
            }
            outcome
        })
    }
}
