//! One entry of a profile's `deny`, `ask` or `allow`: a tool's name, a glob of names, or an effect.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::names::{self, quote};
use crate::{Effect, Risk, catalogue};

/// Before a name that only looks like a misspelt built-in one.
const CUSTOM: &str = "custom:";

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub struct ToolRule {
    text: String,
    pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
enum Pattern {
    Effect(Effect),
    /// Folded.
    Name(WildMatch),
}

impl TryFrom<String> for ToolRule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let folded = names::fold(&text);
        let pattern = match (folded.strip_prefix('@'), folded.strip_prefix(CUSTOM)) {
            (Some(name), _) => effect(name).map(Pattern::Effect),
            (_, Some(name)) => glob(name.trim()).map(Pattern::Name),
            _ => glob(&folded).and_then(|glob| check_spelling(&folded, &glob).map(|()| Pattern::Name(glob))),
        };
        let pattern = pattern.map_err(|advice| format!("the rule {} can match no tool. {advice}", quote(&text)))?;
        Ok(Self { text: text.trim().into(), pattern })
    }
}

impl ToolRule {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `names` are folded.
    pub(crate) fn matches(&self, names: &[String], effects: &[Effect]) -> bool {
        match &self.pattern {
            Pattern::Effect(effect) => effects.contains(effect),
            Pattern::Name(glob) => names.iter().any(|name| glob.matches(name)),
        }
    }

    /// Whether it names tools, and none of these.
    pub fn misses_all<'a>(&self, mut tools: impl Iterator<Item = &'a str>) -> bool {
        matches!(self.pattern, Pattern::Name(_)) && !tools.any(|tool| self.matches(&catalogue::spellings(tool), &[]))
    }

    /// Whether it keeps to a built-in family, and matches no change there.
    pub(crate) fn names_only_reads(&self) -> bool {
        let changes = catalogue::tools().iter().filter(|tool| tool.risk == Risk::ProjectChanging);
        names::family(&self.text).is_some_and(|family| catalogue::is_family(&family))
            && self.misses_all(changes.map(|tool| tool.name.as_str()))
    }
}

fn effect(name: &str) -> Result<Effect, String> {
    Effect::ALL.into_iter().find(|effect| names::word(effect) == name).ok_or_else(|| {
        let known = Effect::ALL.map(|effect| names::word(&effect));
        let meant = names::nearest(name, known.iter().map(String::as_str)).unwrap_or_default();
        format!("Did you mean @{meant}? The effects are @{}.", known.join(", @"))
    })
}

fn glob(folded: &str) -> Result<WildMatch, String> {
    if names::check_tool_name(folded).is_err() || folded.contains(['[', ']', '{', '}', ',', '|', '/']) {
        return Err("Give each tool its own entry. The only wildcards are * and ?.".into());
    }
    Ok(WildMatch::new(folded))
}

/// Plugins and Editors come and go, so a strange name passes, unless it looks like a slip for a built-in one.
fn check_spelling(folded: &str, glob: &WildMatch) -> Result<(), String> {
    let built_in = || catalogue::tools().iter().map(|tool| tool.name.as_str());
    if built_in().flat_map(catalogue::spellings).any(|name| glob.matches(&name)) {
        return Ok(());
    }
    let (first, rest) = folded.split_once('.').unwrap_or((folded, "*"));
    let is_near = |family: &String| strsim::osa_distance(first, family) <= if family.len() < 7 { 1 } else { 2 };
    let in_near_family = built_in().filter_map(names::family).filter(is_near).map(|family| format!("{family}.{rest}"));
    let matches_a_tool = |rule: &String| built_in().any(|tool| WildMatch::new(rule).matches(&names::fold(tool)));
    let meant = effect(folded).ok().map(|_| format!("@{folded}"));
    let meant = meant.or_else(|| catalogue::suggest(folded).map(str::to_owned));
    match meant.or_else(|| in_near_family.into_iter().find(matches_a_tool)) {
        Some(meant) => {
            Err(format!("Did you mean {meant}? For a plugin's or a custom tool, write \"{CUSTOM}{folded}\"."))
        }
        None => Ok(()),
    }
}
