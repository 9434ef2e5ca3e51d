//! Unity's own command line, which knows an Editor by its folder alone.

use scenegate_gate::{Code, EditorCall, Failure};

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::Destination;
use crate::editor_launch;

pub struct UnityCli {
    pub destination: Destination,
    pub may_open_editor: bool,
}

impl Backend for UnityCli {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn check(&self, call: &EditorCall) -> Result<(), Failure> {
        if self.may_open_editor { Ok(()) } else { editor_launch::refuse(call.command()) }
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, _: Option<Step>) -> Delivery<'a> {
        Box::pin(async move {
            if !context.deliveries.try_add() {
                return Err(Failure::new(Code::Timeout, "The caller left before the call was sent."));
            }
            let (settings, limits) = (&context.rules.config.unity_cli, &context.rules.policy.limits);
            context.services.unity_cli.run(settings, limits, self.destination.folder.as_deref(), call.work()).await
        })
    }
}
