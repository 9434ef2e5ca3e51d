//! An Editor call's way from its name to its back end, whoever makes it: a caller, a plugin or a plan.

use std::sync::Arc;

use scenegate_bridge::Editor;
use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Allowed, Answer, Call, Command, Consent, EditorCall, Failure, PlannedCall, Touches, decide};
use scenegate_home::config::HistoryMode;
use serde_json::json;

use crate::backends::{Backend, Step, TextFiles};
use crate::choose::Chooser;
use crate::clear::{Clearance, Cleared, clear};
use crate::context::Context;
use crate::destination::Source;
use crate::history::ObjectCommands;
use crate::record::Entry;
use crate::resolve::EditorTool;

/// A call that the gate has allowed, and the back end that it was normalised for.
pub struct Addressed {
    pub call: EditorCall,
    backend: Arc<dyn Backend>,
    script: Option<String>,
}

pub enum Next {
    Send(Addressed),
    /// A change that may only be shown.
    Plan(PlannedCall),
}

/// A call that nothing stands in the way of any more.
pub struct Ready {
    cleared: Cleared<EditorCall>,
    backend: Arc<dyn Backend>,
}

/// Normalises a call, passes it to `allow`, and chooses its back end.
pub async fn address(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    tool: &EditorTool<'_>,
    allow: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
) -> Result<Next, Failure> {
    let mut pass_gate = |call: Call| {
        entry.note_call(&call);
        allow(call.for_script(tool.script)).inspect(|allowed| entry.note_allowed(allowed))
    };
    // The gate speaks before an Editor is chosen, since choosing may ask one where its project is.
    let (call, needs) = chooser.normalise(tool.name, &tool.parameters, None);
    let is_batch = call.tool() == BATCH;
    let mut allowed = pass_gate(call)?;
    let needs_folder = needs.folder || context.policy.names_projects() || history_needs_folder(context, &allowed);
    let mut backend = chooser.backend_for(tool.name, needs_folder).await?;
    if tool.script.is_some() && backend.destination().is_stock() {
        let message =
            "Nothing was sent: the stock add-on cannot compile a script plugin's C#. Run `scenegate setup unity`.";
        return Err(Failure::invalid(message));
    }
    if needs.folder || needs.custom_tools || context.policy.has_profiles() {
        let normalise = || chooser.normalise(tool.name, &tool.parameters, Some(backend.destination())).0;
        // A batch can have thousands of paths to look up.
        allowed = pass_gate(if is_batch { tokio::task::block_in_place(normalise) } else { normalise() })?;
    }
    if let (Allowed::Editor(call), Some(folder)) = (&allowed, &backend.destination().folder)
        && TextFiles::takes(call.command(), backend.destination())
        && !chooser.is_replaying()
    {
        backend = Arc::new(TextFiles::new(context.open_project(folder)?, backend.destination()));
    }
    match allowed {
        Allowed::Planned(call) => Ok(Next::Plan(call)),
        allowed => Ok(Next::Send(Addressed {
            call: allowed.into_editor_call()?,
            backend,
            script: tool.script.map(str::to_owned),
        })),
    }
}

/// The stock add-on says where its project is only when it is asked.
fn history_needs_folder(context: &Context<'_>, allowed: &Allowed) -> bool {
    let touches_files = |command: Command<'_>| !Touches::of([command]).is_empty();
    context.rules.config.history != HistoryMode::Off
        && match allowed {
            Allowed::Editor(call) => call.is_change() && touches_files(call.command()),
            Allowed::Planned(call) => touches_files(call.command()),
            Allowed::Plugin(_) => false,
        }
}

/// The whole way, for a call that is no plugin's.
pub async fn send(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    (tool, consent): (&EditorTool<'_>, Consent),
    part_of: Option<&Clearance>,
) -> Result<Answer, Failure> {
    let allow = &mut |call| decide(&context.policy, call, consent).allow();
    match address(context, chooser, entry, tool, allow).await? {
        Next::Send(addressed) => addressed.clear(context, chooser, entry, part_of).await?.deliver(context, None).await,
        Next::Plan(_) => Err(Failure::invalid("A planned change cannot be sent to an Editor.")),
    }
}

impl Addressed {
    pub async fn clear(
        self,
        context: &Context<'_>,
        chooser: &Chooser<'_>,
        entry: &mut Entry,
        part_of: Option<&Clearance>,
    ) -> Result<Ready, Failure> {
        let Self { call, backend, script } = self;
        entry.note_destination(backend.destination());
        backend.check(&call)?;
        let cleared = clear(context, entry, call, backend.destination(), part_of).await?;
        if entry.was_approved() {
            // A link may have been redirected while the person made up their mind.
            let command = cleared.work().command();
            let normalise =
                || chooser.normalise(command.tool, &json!(command.parameters), Some(backend.destination())).0;
            let again = tokio::task::block_in_place(normalise).for_script(script.as_deref());
            decide(&context.policy, again, Consent::Confirmed).allow()?;
        }
        Ok(Ready { cleared, backend })
    }
}

impl Ready {
    /// The Editor that this would change, if it is one with our add-on.
    pub fn changed_editor(&self) -> Option<&Editor> {
        let destination = self.backend.destination();
        let is_ours = destination.source == Source::Editor && !destination.is_stock();
        destination.editor.as_ref().filter(|_| is_ours && self.cleared.work().is_change())
    }

    pub async fn deliver(mut self, context: &Context<'_>, step: Option<Step>) -> Result<Answer, Failure> {
        let (objects, followed) = (ObjectCommands::of(self.cleared.work().command()), self.cleared.take_followed());
        let mut outcome = self.backend.deliver(context, self.cleared, step).await;
        let objects = objects.take_from(&mut outcome);
        if let Some((followed, _turn)) = followed {
            followed.end(context, objects, &mut outcome).await;
        }
        outcome
    }
}
