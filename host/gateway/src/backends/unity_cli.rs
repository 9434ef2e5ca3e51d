//! Unity's own command line, which knows an Editor by its folder alone.

use scenegate_gate::{Code, EditorCall, Failure};

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::Destination;

pub struct UnityCli(pub Destination);

impl Backend for UnityCli {
    fn destination(&self) -> &Destination {
        &self.0
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, _: Option<Step>) -> Delivery<'a> {
        Box::pin(async move {
            if !context.deliveries.try_add() {
                return Err(Failure::new(Code::Timeout, "The caller left before the call was sent."));
            }
            let (settings, limits) = (&context.rules.config.unity_cli, &context.rules.policy.limits);
            context.services.unity_cli.run(settings, limits, self.0.folder.as_deref(), call.work()).await
        })
    }
}
