//! What an allowlist entry should be, and whether those in force hold. Both are read from a gateway's listing.

use scenegate_gate::names::{self, quote};
use scenegate_gate::{AllowlistEntry, Build, Digest, Failure, Lapse, Risk, pipeline};
use serde::Serialize;

use crate::listing::{Listing, PluginEntry, ToolEntry, ToolSource};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    /// Pinned to other bytes, or given to a publisher for another kind of build.
    Stale,
    /// No digest would make it hold.
    Ignored,
    Unmatched,
    /// A Pipeline command, which only a running Unity can list, or a tool of another project's plugin.
    Unchecked,
}

/// The state of one entry.
#[derive(Serialize)]
pub struct Finding {
    pub tool: String,
    pub sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    pub state: State,
    pub message: String,
    /// Only an entry that is at fault has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// False when the entry may be for an Editor that is closed.
    #[serde(rename = "certain")]
    pub is_certain: bool,
}

/// The entries for a tool, or for every tool of a plugin that can have one. A plugin's are pinned.
pub fn entries_for(name: &str, listing: &Listing) -> Result<Vec<AllowlistEntry>, Failure> {
    let name = name.trim();
    let is_of_plugin = |tool: &&ToolEntry| tool.source == ToolSource::Plugin && tool.family() == names::fold(name);
    let tools: Vec<&ToolEntry> = listing.tools.iter().filter(is_of_plugin).collect();
    if !tools.is_empty() {
        let entries: Vec<_> = tools.iter().filter_map(|tool| entry_for(&tool.name, listing).ok()).collect();
        let none = format!("No tool of {name} can be allowed. `scenegate plugin inspect {name}` says why.");
        return if entries.is_empty() { Err(Failure::invalid(none)) } else { Ok(entries) };
    }
    if let Some(plugin) = listing.plugin(&names::fold(name)).filter(|_| listing.tool(name).is_none()) {
        return Err(cannot_be_allowed(name, &why_unserved(plugin, name)));
    }
    Ok(vec![entry_for(name, listing)?])
}

fn entry_for(name: &str, listing: &Listing) -> Result<AllowlistEntry, Failure> {
    names::check_tool_name(name).map_err(Failure::invalid)?;
    let tool = listing.tool(name);
    let unserved = || Some(why_unserved(owner(name, listing).filter(|_| tool.is_none())?, name));
    if let Some(why) = why_ignored(name, listing).or_else(unserved) {
        return Err(cannot_be_allowed(name, &why));
    }
    let named = AllowlistEntry::named(tool.map_or(name, |tool| &tool.name));
    Ok(AllowlistEntry { sha256: tool.and_then(|tool| tool.sha256), ..named })
}

/// The same entry for the publisher of the build that it is pinned to, with what that build asks for.
pub fn by_publisher(pinned: &AllowlistEntry, listing: &Listing) -> Result<AllowlistEntry, Failure> {
    let signed = pinned.sha256.and_then(|build| Some((listing.signer(build)?, listing.asks(build))));
    let why = "no known publisher has signed it. `scenegate publisher list` shows the known ones. Without --publisher, \
               the entry is pinned to the present bytes.";
    let (signer, asks) = signed.ok_or_else(|| cannot_be_allowed(&pinned.tool, why))?;
    Ok(AllowlistEntry {
        publisher: Some(signer.publisher.clone()),
        asks: Some(asks),
        ..AllowlistEntry::named(&pinned.tool)
    })
}

fn cannot_be_allowed(name: &str, why: &str) -> Failure {
    Failure::invalid(format!("{} cannot be allowed: {why}", quote(name)))
}

/// `trusted_digests` are those of every project's plugins that the operator trusts.
pub fn check(entry: &AllowlistEntry, trusted_digests: &[Digest], listing: &Listing) -> Finding {
    let (name, pin) = (entry.tool.as_str(), entry.sha256);
    let finding = |state, message: &str, fix| Finding {
        tool: name.into(),
        sha256: pin,
        publisher: entry.publisher.clone(),
        state,
        message: message.into(),
        fix,
        is_certain: true,
    };
    let remove = || Some("Correct it, or take it out with `scenegate allow remove`.".to_owned());
    if let Some(why) = why_ignored(name, listing) {
        return finding(State::Ignored, &format!("It is ignored: {why}"), remove());
    }
    let Some(tool) = listing.tool(name) else {
        return match owner(name, listing) {
            Some(plugin) => {
                finding(State::Unmatched, &format!("It matches nothing: {}", why_unserved(plugin, name)), remove())
            }
            None if pin.is_some_and(|pin| trusted_digests.contains(&pin)) => {
                finding(State::Unchecked, "It is pinned to another project's trusted plugin.", None)
            }
            None if pin.is_some() => finding(State::Unmatched, "It is pinned, and no plugin has that tool.", remove()),
            None if entry.has_conditions() => {
                finding(State::Unmatched, "It is for a signed plugin, and no plugin has that tool.", remove())
            }
            None if pipeline::is_allowlist_name(name) => {
                finding(State::Unchecked, "It is for a command of Unity's Pipeline.", None)
            }
            None => Finding {
                is_certain: false,
                ..finding(State::Unmatched, "No plugin and no connected Editor has that tool.", remove())
            },
        };
    };
    let plugin = names::family(name).unwrap_or_default();
    let allow_again = |flag: &str| {
        Some(format!("Read `scenegate plugin inspect {plugin}`, then run `scenegate allow add {name}{flag}`."))
    };
    if let Some(lapse) = lapse(entry, tool, listing)
        .filter(|lapse| pin.is_none() || !matches!(lapse, Lapse::OtherBytes | Lapse::NoPlugin))
    {
        let flag = if matches!(lapse, Lapse::AsksForMore | Lapse::AsksUnknown) { " --publisher" } else { "" };
        return finding(State::Stale, &format!("It does not hold: {lapse}."), allow_again(flag));
    }
    match (pin, tool.sha256) {
        (Some(pin), _) if tool.earlier_builds.contains(&pin) && tool.risk == Risk::ReadOnly => finding(
            State::Holds,
            "It is pinned to an earlier build of the bundled plugin, and holds for this one.",
            None,
        ),
        (Some(pin), Some(present)) if pin != present => finding(
            State::Stale,
            &format!("It is pinned to other bytes: the plugin is now {present}."),
            allow_again(""),
        ),
        (Some(_), None) => finding(State::Stale, "It is pinned, and the tool is now an Editor's custom one.", remove()),
        _ if tool.risk != Risk::ReadOnly => {
            finding(State::Ignored, "It is ignored: another tool's name differs from it only by case.", remove())
        }
        (Some(_), _) => finding(State::Holds, "It is pinned to the plugin's present bytes.", None),
        (None, Some(_)) if let Some(publisher) = &entry.publisher => {
            finding(State::Holds, &format!("It holds for builds by {publisher} that ask for nothing new."), None)
        }
        (None, Some(_)) => finding(State::Holds, "It is not pinned, so it holds for any bytes of that name.", None),
        (None, None) => finding(State::Holds, "It is for an Editor custom tool, which no sandbox covers.", None),
    }
}

/// For an entry of the project's studio file, which no command of this machine can mend.
pub fn check_of_studio(entry: &AllowlistEntry, trusted_digests: &[Digest], listing: &Listing) -> Finding {
    let finding = check(entry, trusted_digests, listing);
    let fix =
        finding.fix.map(|_| "Have the studio file corrected, or add its publisher. Then run `scenegate sync`.".into());
    Finding { message: format!("From the studio file. {}", finding.message), fix, ..finding }
}

fn lapse(entry: &AllowlistEntry, tool: &ToolEntry, listing: &Listing) -> Option<Lapse> {
    let Some(digest) = tool.sha256 else { return entry.lapse(None) };
    let (signer, asks) = (listing.signer(digest), &listing.asks(digest));
    entry.lapse(Some(Build { digest, earlier_builds: &tool.earlier_builds, signer, asks }))
}

fn why_ignored(name: &str, listing: &Listing) -> Option<String> {
    if name.is_empty() || name.contains(['*', '?']) {
        return Some("entries are exact names, without wildcards.".into());
    }
    match listing.tool(name).map(|tool| (tool.source, tool.declared_access)) {
        Some((ToolSource::Script, _)) => {
            Some("a script plugin runs through script.execute, and is never exempt.".into())
        }
        Some((_, Some(Risk::ProjectChanging))) => Some("the tool declares project-changing.".into()),
        _ => names::never_exempt(name).map(|why| why + "."),
    }
}

fn why_unserved(plugin: &PluginEntry, name: &str) -> String {
    let owner = &plugin.name;
    match &plugin.error {
        None => {
            format!("the plugin {owner} has no tool {}. `scenegate plugin inspect {owner}` lists them.", quote(name))
        }
        Some(error) => format!("the plugin {owner} is {}. {error}", names::word(&plugin.state)),
    }
}

fn owner<'a>(tool: &str, listing: &'a Listing) -> Option<&'a PluginEntry> {
    listing.plugin(&names::family(tool)?)
}
