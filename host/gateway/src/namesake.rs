//! Warns a caller whose call went to the saved files, though its Editor seems to be connected.

use crate::context::Context;
use crate::destination::{Destination, Source};

pub fn warning(context: &Context<'_>, destination: &Destination) -> Option<String> {
    let folder = destination.folder.as_deref().filter(|_| destination.source == Source::Offline)?;
    let product_name = || context.open_project(folder).ok()?.product_name();
    let namesake = context.services.bridge.status().namesake(folder, product_name)?;
    let advice = (!namesake.is_a_copy()).then(|| format!(" {}", namesake.advice(folder)));
    Some(namesake.message() + &advice.unwrap_or_default())
}
