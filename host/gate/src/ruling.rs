//! What a caller's profiles say to a call. Each judges each command, and the strictest word holds.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::call::Member;
use crate::footprint::Touched;
use crate::names::quote;
use crate::surroundings::{Addon, Site};
use crate::{Effect, Permission, Profile, Reach, ToolRule, WritePath, catalogue, pipeline};

/// The rule that decides a call.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Ruling {
    pub decision: Permission,
    pub profile: String,
    /// An entry of `deny`, `ask` or `allow`, or else the key that decided.
    pub rule: String,
    /// The same, in a sentence.
    pub why: String,
}

/// What our add-on must hold a change to, for one profile.
#[derive(Clone, Debug, Serialize)]
pub struct Confinement {
    paths: Vec<String>,
    /// The call's tools to which the paths do not apply.
    exempt: Vec<String>,
    #[serde(skip)]
    pub(crate) profile: String,
}

/// A command, and whether it counts as a change.
pub(crate) type Classified<'a> = (&'a Member, bool);

/// `None` for a caller without profiles.
pub(crate) fn rule_on(profiles: &[Arc<Profile>], commands: &[Classified<'_>], site: Option<&Site>) -> Option<Ruling> {
    let pairs = profiles.iter().flat_map(|profile| commands.iter().map(move |command| (profile, command)));
    let words = pairs
        .map(|(profile, &(member, is_change))| (profile, member, is_change, judge(profile, member, is_change, site)));
    // Of equally strict ones the first holds, and a change says more than the read or the batch beside it.
    let (profile, member, _, word) =
        words.min_by_key(|(.., is_change, word)| std::cmp::Reverse((word.decision, *is_change)))?;
    let (name, tool) = (quote(&profile.name), &member.name);
    let why = match (&profile.fault, word.decision) {
        (Some(fault), _) => fault.clone(),
        (None, Permission::Allow) => format!("The profile {name} allows {tool}{}.", word.because),
        (None, Permission::Ask) => format!("The profile {name} asks a person about {tool}{}.", word.because),
        (None, Permission::Deny) => format!("The profile {name} denies {tool}{}.", word.because),
    };
    Some(Ruling { decision: word.decision, profile: profile.name.clone(), rule: word.rule.into(), why })
}

pub(crate) fn confinements(profiles: &[Arc<Profile>], commands: &[Classified<'_>]) -> Vec<Confinement> {
    let confine = |profile: &Arc<Profile>| {
        let paths = profile.write_paths.as_ref()?.iter().map(|path| path.folded().to_owned()).collect();
        let is_bound =
            |(member, is_change): &Classified<'_>| *is_change && first_match(&profile.allow, member).is_none();
        let (bound, free): (Vec<Classified<'_>>, Vec<_>) = commands.iter().copied().partition(is_bound);
        let names = |commands: Vec<Classified<'_>>| -> std::collections::BTreeSet<String> {
            commands.into_iter().map(|(member, _)| member.name.clone()).collect()
        };
        let (bound, free) = (names(bound), names(free));
        let exempt = free.difference(&bound).filter(|name| *name != catalogue::BATCH).cloned().collect();
        (!bound.is_empty()).then(|| Confinement { paths, exempt, profile: profile.name.clone() })
    };
    profiles.iter().filter_map(confine).collect()
}

/// One profile's word on one command.
struct Word<'a> {
    decision: Permission,
    rule: &'a str,
    /// Continues "The profile denies TOOL".
    because: String,
}

fn judge<'a>(profile: &'a Profile, member: &Member, is_change: bool, site: Option<&Site>) -> Word<'a> {
    let word = |decision, rule, because| Word { decision, rule, because };
    let by_entry = |decision, key: &str, rule: &'a ToolRule| {
        word(decision, rule.text(), format!(", by {} in {key}", quote(rule.text())))
    };
    if profile.fault.is_some() {
        return word(Permission::Deny, "profile", String::new());
    }
    if let Some(rule) = first_match(&profile.deny, member) {
        return by_entry(Permission::Deny, "deny", rule);
    }
    if let Some(why) = outside_projects(profile, member, site) {
        return word(Permission::Deny, "projects", format!(", by projects: {why}"));
    }
    if !is_change {
        return word(Permission::Allow, "deny", ", which only reads and is not in deny".into());
    }
    if profile.changes == Permission::Deny {
        return word(Permission::Deny, "changes", ", as it does every change".into());
    }
    let exemption = first_match(&profile.allow, member);
    let write_paths = profile.write_paths.as_deref();
    if let Some((paths, why)) =
        write_paths.filter(|_| exemption.is_none()).and_then(|paths| Some((paths, beyond(paths, member, site)?)))
    {
        let paths: Vec<&str> = paths.iter().map(WritePath::text).collect();
        return word(Permission::Deny, "write_paths", format!(", by write_paths = {paths:?}: {why}"));
    }
    match (first_match(&profile.ask, member), profile.changes, write_paths, exemption) {
        (Some(rule), ..) => by_entry(Permission::Ask, "ask", rule),
        (None, Permission::Ask, ..) => word(Permission::Ask, "changes", ", as about every change".into()),
        (None, _, Some(_), Some(rule)) => by_entry(Permission::Allow, "allow", rule),
        (None, _, Some(_), None) => word(Permission::Allow, "write_paths", ", within its write_paths".into()),
        (None, _, None, _) => word(Permission::Allow, "changes", ", since no rule names it".into()),
    }
}

fn first_match<'a>(rules: &'a [ToolRule], member: &Member) -> Option<&'a ToolRule> {
    let names = if rules.is_empty() { Vec::new() } else { member.spellings() };
    rules.iter().find(|rule| rule.matches(&names, &member.footprint.effects))
}

fn outside_projects(profile: &Profile, member: &Member, site: Option<&Site>) -> Option<String> {
    let projects = profile.projects.as_ref()?;
    if member.name == pipeline::CLI {
        return Some("its arguments can name any project".into());
    }
    match &site?.project {
        Some(project) if projects.contains(project) => None,
        Some(project) => {
            Some(format!("it would reach {project:?}, and only {projects:?} may be named (project, --project)"))
        }
        None => {
            Some(format!("it is not known which project it would reach. Name one of {projects:?} (project, --project)"))
        }
    }
}

/// Why a change may touch a file that `paths` do not cover.
fn beyond(paths: &[WritePath], member: &Member, site: Option<&Site>) -> Option<String> {
    const NEEDS_ADDON: &str = "and this add-on cannot check that. Run `scenegate setup unity`";
    let footprint = &member.footprint;
    // With no add-on nothing is sent, and a plan is judged again when it is applied.
    let is_checked_later = site.is_none_or(|site| matches!(site.addon, Addon::Confining | Addon::None));
    let outside = |file: &Touched| {
        let is_covered = |path: &str| paths.iter().any(|glob| glob.covers(path, file.may_be_folder));
        let whole = if file.may_be_folder { ", with all that is below it," } else { "" };
        match &file.real_path {
            _ if !is_covered(&file.path) => Some(format!("{}{whole} is not within them", quote(&file.path))),
            Some(real) if !is_covered(real) => {
                Some(format!("a link leads from {} to {}", quote(&file.path), quote(real)))
            }
            None if !is_checked_later => {
                Some(format!("the gateway cannot see where {} leads, {NEEDS_ADDON}", quote(&file.path)))
            }
            _ => None,
        }
    };
    let certain = footprint.files.iter().filter(|file| !(file.is_guess && is_checked_later));
    certain.into_iter().find_map(outside).or_else(|| match footprint.reach {
        _ if footprint.effects.contains(&Effect::Code) => {
            Some("it is @code, which can reach any file, and is not in allow".into())
        }
        Reach::Unknown => Some("nobody can tell which files it touches, and it is not in allow".into()),
        Reach::Editor if !is_checked_later => {
            Some(format!("only the Editor knows which file it touches, {NEEDS_ADDON}"))
        }
        Reach::None | Reach::Paths | Reach::Editor => None,
    })
}
