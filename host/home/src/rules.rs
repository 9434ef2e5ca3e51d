//! All that decides what a call may do.

use std::path::PathBuf;
use std::sync::Arc;

use scenegate_gate::{Digest, Policy, Profile, names};

use crate::config::{Approval, Config};
use crate::profiles::Profiles;
use crate::publishers::Publisher;
use crate::studio::{Reached, Studios};
use crate::tokens::Agent;

/// A call keeps the rules that it began with. The default allows nothing but the catalogue's reads.
#[derive(Clone, Default)]
pub struct Rules {
    /// Without any caller's profiles. A call is decided under [`Self::policy_for`].
    pub policy: Policy,
    /// Its allowlist, limits and profiles count only through the other fields.
    pub config: Config,
    pub profiles: Profiles,
    /// Those of the gateways that this one took over from, which bind each caller too.
    pub inherited_profiles: Vec<Profiles>,
    /// Those that a takeover or an emptied config has left out. They vouch for nothing, but a signature of theirs that
    /// does not match is still an error.
    pub lapsed_publishers: Vec<Publisher>,
    /// They count only through [`Self::policy_in`], and where plugins are looked for.
    pub studios: Studios,
    /// Those that `--plugins` named.
    pub plugin_folders: Vec<PathBuf>,
    /// Whether the bridge does without tokens.
    pub is_legacy: bool,
    /// Why the config's present text is not in force.
    pub fault: Option<String>,
    /// Why the rules are stricter than this gateway's own settings.
    pub notice: Option<String>,
}

impl Rules {
    /// For a call that reaches no project.
    pub fn policy_for(&self, agent: Option<&Agent>, asked_for: Option<&str>) -> Policy {
        self.policy_in(&Reached::NoProject, agent, asked_for)
    }

    /// With the profiles that bind a caller: its token's or else the default one, and the one that it asked for. A
    /// project's studio file adds its own profiles, even under the same names, and its allowlist.
    pub fn policy_in(&self, reached: &Reached, agent: Option<&Agent>, asked_for: Option<&str>) -> Policy {
        let own_studio = if let Reached::Project(project) = reached { self.studios.of(project) } else { None };
        let studios = own_studio.into_iter().chain(self.studios.iter().filter(|_| *reached == Reached::Unknown));
        let studios = Vec::from_iter(studios.map(|studio| &studio.profiles));
        let configs = Vec::from_iter([&self.profiles].into_iter().chain(&self.inherited_profiles));

        let mut binding =
            Vec::from_iter(self.studios.fault.clone().map(|why| Arc::new(Profile::unusable("studio", why))));
        for profiles in &configs {
            let given = agent.map_or(profiles.default_name(), |agent| Some(&agent.profile));
            for name in given.into_iter().chain(asked_for) {
                let is_the_studios = profiles.lacks(name) && own_studio.is_some_and(|own| !own.profiles.lacks(name));
                binding.extend(if is_the_studios { Vec::new() } else { profiles.named(name) });
                binding.extend(defined(&studios, name));
            }
        }
        for name in studios.iter().filter_map(|profiles| profiles.default_name()).filter(|_| agent.is_none()) {
            binding.extend(defined(&studios, name).chain(defined(&configs, name)));
        }

        let mut policy = self.policy.clone();
        for profile in binding {
            if !policy.profiles.contains(&profile) {
                policy.profiles.push(profile);
            }
        }
        if let Some(studio) = own_studio {
            policy.allowlist = policy.allowlist.with(studio.read_only.iter().cloned());
        }
        policy
    }

    /// Why a profile's name would refuse every call in every project, if it would.
    pub fn fault_of_profile(&self, name: &str) -> Option<String> {
        let is_a_studios = self.profiles.lacks(name) && self.studios.iter().any(|studio| !studio.profiles.lacks(name));
        self.profiles.fault_of(name).filter(|_| !is_a_studios)
    }

    pub fn trusts(&self, plugin: &str, digest: Digest) -> bool {
        self.trusted_digests(plugin).any(|trusted| trusted == digest)
    }

    pub fn trusted_digests(&self, plugin: &str) -> impl Iterator<Item = Digest> {
        let plugin = names::fold(plugin);
        self.config.trusted.iter().filter(move |entry| names::fold(&entry.plugin) == plugin).map(|entry| entry.sha256)
    }

    pub fn asks_a_person(&self) -> bool {
        self.config.approval == Approval::Ask
    }

    /// Takes away whatever `other` does not allow too.
    pub(crate) fn narrow_to(&mut self, other: &Self) {
        self.policy.allow_changes &= other.policy.allow_changes;
        self.policy.allowlist.narrow_to(&other.policy.allowlist);
        self.policy.limits = self.policy.limits.stricter(other.policy.limits);
        self.plugin_folders.retain(|folder| other.plugin_folders.contains(folder));
        self.is_legacy &= other.is_legacy;
        let is_known = |profiles: &Profiles| {
            [&self.profiles, &Profiles::default()].contains(&profiles) || self.inherited_profiles.contains(profiles)
        };
        self.inherited_profiles.extend((!is_known(&other.profiles)).then(|| other.profiles.clone()));
        self.studios.narrow_to(&other.studios);
        self.narrow_publishers(other);

        let (own, theirs) = (&mut self.config, &other.config);
        if other.asks_a_person() {
            own.approval = Approval::Ask;
            own.approval_by_elicitation &= theirs.approval_by_elicitation;
        }
        own.trusted.retain(|entry| other.trusts(&entry.plugin, entry.sha256));
        own.require_signatures |= theirs.require_signatures;
        own.linked_folders.retain(|folder| theirs.linked_folders.iter().any(|theirs| folder.starts_with(theirs)));
        own.allowed_hosts.retain(|host| theirs.allowed_hosts.contains(host));
        own.socket.take_if(|socket| theirs.socket.as_ref() != Some(socket));
        own.path_map.narrow_to(&theirs.path_map);
        own.audit.keep_days = own.audit.keep_days.max(theirs.audit.keep_days);
        own.history = own.history.max(theirs.history);
        own.history_keep_days = own.history_keep_days.max(theirs.history_keep_days);
        own.history_max_mib = own.history_max_mib.max(theirs.history_max_mib);
        // Neither of two programs is the stricter, so the one that was in use stays.
        own.unity_cli = theirs.unity_cli.clone();
    }

    fn narrow_publishers(&mut self, other: &Self) {
        let known = [&self.config.publishers, &other.config.publishers, &other.lapsed_publishers];
        let known: Vec<Publisher> = known.into_iter().flatten().cloned().collect();
        self.config.publishers.retain_mut(|own| {
            let theirs =
                other.config.publishers.iter().find(|theirs| theirs.key == own.key && theirs.is_named(&own.name));
            own.studio &= theirs.is_some_and(|theirs| theirs.studio);
            theirs.is_some()
        });
        for publisher in known {
            if !self.config.publishers.iter().chain(&self.lapsed_publishers).any(|kept| kept.key == publisher.key) {
                self.lapsed_publishers.push(publisher);
            }
        }
    }

    /// In words, what is stricter here than in `own`, the rules that these were narrowed from.
    pub(crate) fn stricter_than(&self, own: &Self) -> Vec<&'static str> {
        let (policy, config) = (&self.policy, &self.config);
        let differences = [
            (policy.allow_changes != own.policy.allow_changes, "changes stay blocked"),
            (config.approval != own.config.approval, "changes wait for a person"),
            (config.approval_by_elicitation != own.config.approval_by_elicitation, "elicitation cannot approve"),
            (policy.allowlist != own.policy.allowlist, "the allowlist is shorter"),
            (self.inherited_profiles != own.inherited_profiles, "the earlier profiles hold too"),
            (config.trusted != own.config.trusted, "fewer plugins are trusted"),
            (config.publishers != own.config.publishers, "fewer publishers are trusted"),
            (self.lapsed_publishers != own.lapsed_publishers, "more signatures are checked"),
            (config.require_signatures != own.config.require_signatures, "plugins must be signed"),
            (self.studios != own.studios, "studio files grant less"),
            (self.plugin_folders != own.plugin_folders, "fewer plugin folders are used"),
            (config.linked_folders != own.config.linked_folders, "fewer linked folders are used"),
            (config.allowed_hosts != own.config.allowed_hosts, "fewer host names are allowed"),
            (config.socket != own.config.socket, "the socket stays closed"),
            (config.path_map != own.config.path_map, "fewer paths are mapped"),
            (policy.limits != own.policy.limits, "some limits are tighter"),
            (config.audit != own.config.audit, "the record of changes is kept longer"),
            (config.history != own.config.history, "the history stays on, or required"),
            (config.history_keep_days != own.config.history_keep_days, "the history is kept longer"),
            (config.history_max_mib != own.config.history_max_mib, "the history has more room"),
            (config.unity_cli != own.config.unity_cli, "Unity's CLI keeps its settings"),
            (self.is_legacy != own.is_legacy, "the bridge needs its token"),
        ];
        differences.into_iter().filter_map(|(differs, words)| differs.then_some(words)).collect()
    }
}

/// The profiles of this name, from those of `sets` that have one.
fn defined(sets: &[&Profiles], name: &str) -> impl Iterator<Item = Arc<Profile>> {
    sets.iter().filter(move |profiles| !profiles.lacks(name)).flat_map(move |profiles| profiles.named(name))
}
