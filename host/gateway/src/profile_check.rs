//! What `allow check` and `doctor` say of profiles, beyond what makes a config invalid.

use std::path::Path;

use scenegate_gate::names::{self, quote};
use scenegate_gate::{ProfileSummary, ToolRule, pipeline};
use scenegate_home::Rules;
use scenegate_plugins::Listing;
use serde::{Deserialize, Serialize};

use crate::services::Services;

#[derive(Clone, Deserialize, Serialize)]
pub struct ProfileFinding {
    pub profile: String,
    pub message: String,
    pub fix: String,
}

pub fn unusable(services: &Services, rules: &Rules) -> Vec<ProfileFinding> {
    let finding = |holder: String, profile: &str| {
        // A broken config is reported once, as that.
        let fault = rules.fault_of_profile(profile).filter(|_| rules.fault.is_none())?;
        let (message, fix) = (
            format!("Every call {holder} is refused. {fault}"),
            "Define that profile in the config, or name another.".into(),
        );
        Some(ProfileFinding { profile: profile.into(), message, fix })
    };
    let of_default = rules.profiles.default_name().and_then(|name| finding("under default_profile".into(), name));
    let of_tokens = match services.tokens.list() {
        Ok(agents) => agents
            .iter()
            .filter_map(|agent| finding(format!("with the token {}", quote(&agent.name)), &agent.profile))
            .collect(),
        Err(failure) => vec![ProfileFinding {
            profile: String::new(),
            message: failure.to_string(),
            fix: "Remove the file, and create the tokens again.".into(),
        }],
    };
    of_default.into_iter().chain(of_tokens).collect()
}

pub fn idle_rules(profile: &ProfileSummary, listing: &Listing) -> Vec<ProfileFinding> {
    let tools = || listing.tools.iter().map(|tool| tool.name.as_str());
    let finding = |message, fix| ProfileFinding { profile: profile.name.clone(), message, fix };
    let of_profile = format!("of the profile {}", quote(&profile.name));
    // Unity's Pipeline commands are in no list of ours.
    let is_idle = |text: &&String| {
        !pipeline::is_allowlist_name(text)
            && ToolRule::try_from((*text).clone()).is_ok_and(|rule| rule.misses_all(tools()))
    };
    let rules = profile.deny.iter().chain(&profile.ask).chain(&profile.allow).filter(is_idle).map(|rule| {
        let nearest = names::nearest(rule, tools()).unwrap_or_default();
        finding(
            format!(
                "The rule {} {of_profile} matches no built-in tool, no plugin's, and none of a connected Editor.",
                quote(rule)
            ),
            format!(
                "Check its spelling: the nearest name is {nearest}. For a custom tool, check with its Editor open."
            ),
        )
    });
    let projects =
        profile.projects.iter().flatten().filter(|folder| !Path::new(folder).join("Assets").is_dir()).map(|folder| {
            finding(
                format!("The project {} {of_profile} is no Unity project.", quote(folder)),
                "Name the folder that holds Assets.".into(),
            )
        });
    rules.chain(projects).collect()
}
