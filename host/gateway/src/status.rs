//! What a gateway allows, and who is connected to it.

use scenegate_bridge::BridgeStatus;
use scenegate_gate::{AllowlistEntry, Digest, Object, ProfileSummary, names};
use scenegate_home::Rules;
use scenegate_home::config::Approval;
use scenegate_home::history::BaselineProgress;
use scenegate_plugins::Listing;
use scenegate_plugins::allowlist::{self, Finding};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::profile_check::{self, ProfileFinding};
use crate::services::Services;

/// The body of `GET /v1/status`.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub running: bool,
    pub version: String,
    pub project: Option<String>,
    /// `None` while there is no such file.
    pub config: Option<String>,
    pub config_error: Option<String>,
    pub audit_error: Option<String>,
    /// Why the rules are stricter than the gateway's own settings.
    pub rules_notice: Option<String>,
    pub trusted_digests: Vec<Digest>,
    pub policy_digest: Digest,
    pub allowlist: Vec<AllowlistEntry>,
    pub ignored_allowlist: Vec<AllowlistEntry>,
    pub unity_cli: bool,
    /// Not the gate's own type, which would refuse a newer gateway's keys.
    pub limits: Object,
    pub approval: Approval,
    pub waiting_for_approval: usize,
    pub default_profile: Option<String>,
    /// Those that the config defines.
    #[serde(default)]
    pub profiles: Vec<ProfileSummary>,
    /// Why the default profile, or a token's, refuses every call.
    #[serde(default)]
    pub profile_faults: Vec<ProfileFinding>,
    /// Those that the history is taking just now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub baselines: Vec<BaselineProgress>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub bridge: BridgeStatus,
}

impl Status {
    pub(crate) fn of(services: &Services) -> Self {
        let (settings, rules) = (&services.settings, services.rules());
        let (allowlist, audit_error) = (&rules.policy.allowlist, services.recorder.log.fault());
        let faults = [&rules.fault, &audit_error, &rules.notice, &rules.studios.fault]
            .into_iter()
            .flatten()
            .chain(allowlist.ignored());
        let profile_faults = profile_check::unusable(services, &rules);
        let unusable = profile_faults.iter().map(|finding| finding.message.clone());
        Self {
            running: true,
            version: env!("CARGO_PKG_VERSION").into(),
            project: settings.project().map(|folder| folder.to_string_lossy().into()),
            config: Some(settings.config_file()).filter(|file| file.exists()).map(|file| file.to_string_lossy().into()),
            config_error: rules.fault.clone(),
            rules_notice: rules.notice.clone(),
            trusted_digests: rules.config.trusted.iter().map(|entry| entry.sha256).collect(),
            policy_digest: settings.launch.policy_digest(),
            allowlist: allowlist.entries().cloned().collect(),
            ignored_allowlist: allowlist.ignored_entries().to_vec(),
            unity_cli: rules.config.unity_cli.is_available(),
            limits: json!(rules.policy.limits).as_object().cloned().unwrap_or_default(),
            approval: rules.config.approval,
            waiting_for_approval: services.approvals.count(),
            warnings: faults.cloned().chain(unusable).chain(case_twins(services, &rules)).collect(),
            default_profile: rules.profiles.default_name().map(str::to_owned),
            profiles: rules.profiles.defined().map(|profile| profile.summary()).collect(),
            profile_faults,
            audit_error,
            baselines: services.history.progress(),
            bridge: services.bridge.status(),
        }
    }

    /// The state of every entry that the gateway was given, from its config, its environment and the project's studio file.
    pub fn check_allowlist(&self, listing: &Listing) -> Vec<Finding> {
        let entries = self.allowlist.iter().chain(&self.ignored_allowlist);
        let own = entries.map(|entry| allowlist::check(entry, &self.trusted_digests, listing));
        let of_studio = listing.studio_allowlist.iter();
        own.chain(of_studio.map(|entry| allowlist::check_of_studio(entry, &self.trusted_digests, listing))).collect()
    }

    /// Profiles that refuse every call, and rules that match nothing which is here now.
    pub fn check_profiles(&self, listing: &Listing) -> Vec<ProfileFinding> {
        let idle = self.profiles.iter().flat_map(|profile| profile_check::idle_rules(profile, listing));
        self.profile_faults.iter().cloned().chain(idle).collect()
    }
}

/// Allowlist entries that do not hold while an Editor has two custom tools of that name.
fn case_twins(services: &Services, rules: &Rules) -> Vec<String> {
    let announced = services.bridge.custom_tools(None);
    let has_twins =
        |name: &&String| announced.iter().filter(|(tool, _)| names::fold(tool) == names::fold(name)).count() > 1;
    let entries = rules.policy.allowlist.entries().map(|entry| &entry.tool).filter(has_twins);
    let why = "an Editor has custom tools of that name that differ only by case";
    entries.map(|name| format!("The allowlist entry {} is ignored: {why}.", names::quote(name))).collect()
}
