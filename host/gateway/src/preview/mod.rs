//! Works out what a change would do, for a plan and for the person who is asked about it. It changes nothing.

mod assets;
mod facts;
mod fetch;
mod files;
mod objects;
mod summary;
mod values;

use std::collections::BTreeSet;

use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Call, Caution, Command, Effect, Policy, Preview, Risk, StepPreview, stock};
use serde_json::json;
use tokio::task::block_in_place;

use crate::context::Context;
use crate::destination::Destination;
use assets::Assets;
use facts::Facts;
use fetch::Fetcher;
use files::Files;
use objects::Objects;

/// One read can lead to another: an object, then its scene, then its overrides there.
const READ_ROUNDS: usize = 3;

/// It holds only what `policy` lets a caller read.
pub async fn preview(
    context: &Context<'_>,
    policy: &Policy,
    destination: &Destination,
    commands: &[Command<'_>],
) -> Preview {
    let fetcher = Fetcher::new(context, policy, destination);
    let mut facts = Facts::default();
    let cautions_of = |command: &Command<'_>| cautions(&fetcher.normalise(command.tool, &json!(command.parameters)));
    let cautions: Vec<Vec<Caution>> = block_in_place(|| commands.iter().map(cautions_of).collect());
    let mut warnings = BTreeSet::new();
    // A trial pass notes what the steps want to know, so that it can all be read at once.
    for _ in 0..READ_ROUNDS {
        block_in_place(|| {
            // If there is too much to read, the deletes are served first.
            let deletes = commands.iter().zip(&cautions).filter(|(_, cautions)| cautions.contains(&Caution::Deletes));
            describe(deletes.map(|(command, _)| command), &fetcher, &mut facts);
            describe(commands, &fetcher, &mut facts);
        });
        warnings.extend(fetcher.fetch(&mut facts).await);
    }
    let steps = block_in_place(|| describe(commands, &fetcher, &mut facts));
    let steps: Vec<_> =
        steps.into_iter().zip(cautions).map(|(step, cautions)| StepPreview { cautions, ..step }).collect();

    if destination.is_stock() {
        let for_addon = commands.iter().filter(|command| !catalogue::is_cli_tool(command.tool));
        warnings.extend(for_addon.copied().flat_map(stock::warnings));
    }
    Preview {
        project: destination.project().or_else(|| product_name(context, destination)),
        agent: context.identity.name().or_else(|| context.request.agent_id.clone()),
        warnings: warnings.into_iter().collect(),
        summary: summary::of(commands, &steps),
        steps,
    }
}

/// All that is known of a stock add-on's project until a call needs its folder.
fn product_name(context: &Context<'_>, destination: &Destination) -> Option<String> {
    let mut editors = context.services.bridge.status().sessions.into_iter();
    editors.find(|editor| Some(editor.session_id.as_str()) == destination.session_id()).map(|editor| editor.project)
}

/// In order, since a step finds things as the earlier ones leave them.
fn describe<'a>(
    commands: impl IntoIterator<Item = &'a Command<'a>>,
    fetcher: &Fetcher<'_>,
    facts: &mut Facts,
) -> Vec<StepPreview> {
    let (mut objects, mut assets) = (Objects::default(), Assets::default());
    let mut files = Files::new(fetcher.project.as_ref(), &fetcher.context.services.offline);
    let describe = |&command: &Command<'_>| {
        let mut step = StepPreview::default();
        if catalogue::find(command.tool).is_some_and(|tool| tool.risk == Risk::ProjectChanging) {
            objects.describe(command, facts, &mut step);
            files.describe(command, facts, &mut step);
            assets.describe(command, facts, &mut step);
        }
        step.notes.dedup();
        step
    };
    commands.into_iter().map(describe).collect()
}

fn cautions(call: &Call) -> Vec<Caution> {
    let tool = catalogue::find(call.tool());
    // A nested batch's commands are steps of their own.
    if tool.is_some_and(|tool| tool.name == BATCH || tool.risk == Risk::ReadOnly) {
        return Vec::new();
    }
    let cautions = [
        (Caution::Deletes, call.has_effect(Effect::Delete)),
        (Caution::Code, call.has_effect(Effect::Code)),
        (Caution::NoUndo, !tool.is_some_and(|tool| tool.undoable)),
    ];
    cautions.into_iter().filter_map(|(caution, holds)| holds.then_some(caution)).collect()
}
