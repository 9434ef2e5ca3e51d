//! The Editor of a test case: it answers from the case, or else from the saved project.

use parking_lot::Mutex;
use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Answer, Code, EditorCall, Failure};
use scenegate_plugins::authoring::ExpectedCall;
use scenegate_project::Project;

use super::{Backend, Delivery, SavedProject, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::Destination;

pub struct Replay {
    expected: Vec<ExpectedCall>,
    saved: Option<SavedProject>,
    nowhere: Destination,
    /// The number of each call that got here, and whether anything answered it.
    received: Mutex<Vec<(usize, bool)>>,
}

impl Replay {
    pub fn new(expected: Vec<ExpectedCall>, project: Option<Project>) -> Self {
        Self {
            expected,
            saved: project.map(SavedProject::new),
            nowhere: Destination::default(),
            received: Mutex::default(),
        }
    }

    /// `None` for a call that the gate stopped.
    pub fn has_answered(&self, number: usize) -> Option<bool> {
        self.received.lock().iter().find(|(own, _)| *own == number).map(|(_, was_answered)| *was_answered)
    }
}

impl Backend for Replay {
    fn destination(&self) -> &Destination {
        self.saved.as_ref().map_or(&self.nowhere, Backend::destination)
    }

    fn recorded_reply(&self, number: usize) -> Option<Result<Answer, Failure>> {
        let recorded = self.expected.get(number - 1).and_then(ExpectedCall::reply);
        self.received.lock().push((number, recorded.is_some()));
        recorded
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, step: Option<Step>) -> Delivery<'a> {
        let number = step.map_or(1, |step| step.number);
        let recorded = self.expected.get(number - 1).and_then(|expected| {
            let is_batch = |tool: &str| catalogue::find(tool).is_some_and(|tool| tool.name == BATCH);
            let earlier_reads = self.received.lock().iter().filter(|(own, _)| *own == number).count();
            let is_read_of_batch = is_batch(&expected.tool) && !is_batch(call.work().command().tool);
            if is_read_of_batch { expected.reply_to_read(earlier_reads) } else { expected.reply() }
        });
        self.received.lock().push((number, recorded.is_some() || self.saved.is_some()));
        match (recorded, &self.saved) {
            (Some(reply), _) => Box::pin(async { reply }),
            (None, Some(saved)) => saved.deliver(context, call, None),
            (None, None) => {
                Box::pin(async { Err(Failure::new(Code::NoEditor, "The case has no answer to this call.")) })
            }
        }
    }
}
