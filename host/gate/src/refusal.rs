//! The words of a refusal: what was blocked, and how to allow it.

use crate::decision::Cause;
use crate::{Digest, Reason, Verdict};

/// A batch can hold thousands; the reply's `gate.tools` lists them all.
const MAX_EXPLAINED_TOOLS: usize = 5;

pub(crate) fn message(tool: &str, verdict: &Verdict, causes: &[Cause]) -> String {
    let mut lines = vec![format!("{tool} was refused, and nothing was run.")];
    if let Some(ruling) = verdict.ruling.as_ref().filter(|_| verdict.reason == Reason::ProfileDenied) {
        // A tool that only lacks its allowlist entry is worth explaining. The opt-in and `confirm` would not help.
        let unlisted = verdict
            .tools
            .iter()
            .zip(causes)
            .find(|(_, cause)| matches!(cause, Cause::Unlisted(_) | Cause::PinnedToOtherBytes(_)));
        lines.push(ruling.why.clone());
        lines.extend(unlisted.filter(|_| ruling.rule == "changes").map(|(tool, cause)| explain(tool, cause)));
        return lines.join("\n");
    }
    let explained = verdict.tools.iter().zip(causes).take(MAX_EXPLAINED_TOOLS);
    lines.extend(explained.map(|(tool, cause)| explain(tool, cause)));
    lines.push(
        if verdict.reason == Reason::OperatorOptInMissing {
            "To run a project-changing tool, the operator starts the gateway with `scenegate serve --allow-changes` \
             (or OPENCLAW_UNITY_ALLOW_DESTRUCTIVE=1), and the call carries confirm: true (--confirm)."
        } else {
            "Once the user has approved this change, repeat the call with confirm: true (--confirm)."
        }
        .into(),
    );
    lines.join("\n")
}

pub(crate) fn explain(tool: &str, cause: &Cause) -> String {
    let word = shell_word(tool);
    let why = match cause {
        Cause::Catalogued => return format!("{tool} is project-changing."),
        Cause::Declared => return format!("{tool} declares itself project-changing, which no allowlist overrides."),
        Cause::OpaqueBatch(why) => return format!("{tool} counts as project-changing, because {why}"),
        Cause::NeverExempt(why) => format!("and no allowlist changes that: {why}."),
        Cause::Unlisted(digest) => format!(
            "because it is not built in and the operator's allowlist does not name it. An operator who has checked \
             that it only reads can run `scenegate allow add {word}`, name it in OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS, or add \
             this to config.toml:\n{}",
            allowlist_entry(tool, *digest)
        ),
        Cause::PinnedToOtherBytes(Some(digest)) => format!(
            "because its allowlist entry is pinned to other bytes. An operator who has checked the new file can run \
             `scenegate allow add {word}` again, or set the entry's sha256 to \"{digest}\"."
        ),
        Cause::PinnedToOtherBytes(None) => {
            "because its allowlist entry is pinned to a plugin's bytes, and this is an Editor custom tool.".into()
        }
    };
    format!("{tool} counts as project-changing, {why}")
}

/// The caller chose the name, and the operator may paste the command. Shells quote differently, so an odd name is
/// not written out.
fn shell_word(tool: &str) -> &str {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-:".contains(letter);
    if tool.starts_with(char::is_alphanumeric) && tool.chars().all(is_plain) { tool } else { "NAME" }
}

fn allowlist_entry(tool: &str, digest: Option<Digest>) -> String {
    let pin = digest.map(|digest| format!("\n  sha256 = \"{digest}\"")).unwrap_or_default();
    format!("  [[read_only]]\n  tool = \"{tool}\"{pin}")
}
