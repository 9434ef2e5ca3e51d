//! What a call needs of our add-on beyond what its first release had. The add-on lists these when it registers.

use scenegate_gate::{Command, EditorCall, Failure, catalogue, placeholder};

pub(crate) const WRITE_PATHS: &str = "writePaths";

/// A newer tool goes by its name, and an old tool's newer parameter by `tool.parameter`.
pub(crate) fn needed_by(call: &EditorCall) -> Vec<String> {
    let of_command = |Command { tool, parameters }: Command<'_>| {
        let Some(entry) = catalogue::find(tool) else { return Vec::new() };
        let is_announced = |name: &&String| entry.signature.params.get(*name).is_some_and(|param| param.announced);
        let parameters = parameters.keys().filter(is_announced).map(|name| format!("{tool}.{name}"));
        entry.announced.then(|| tool.to_owned()).into_iter().chain(parameters).collect()
    };
    let placeholders = placeholder::first_in(call.command().parameters).map(|_| placeholder::FEATURE.into());
    call.command().flatten().into_iter().flat_map(of_command).chain(placeholders).collect()
}

pub(crate) fn check(call: &EditorCall, offered: &[String]) -> Result<(), Failure> {
    match needed_by(call).iter().find(|feature| !offered.contains(feature)) {
        Some(missing) => Err(Failure::invalid(format!(
            "Nothing was sent: this Editor's add-on lacks {missing}. Run `scenegate setup unity` to install the present one."
        ))),
        None => Ok(()),
    }
}
