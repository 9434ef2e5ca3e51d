//! Tells callers which tools there are, and whether each would run now.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use scenegate_bridge::Target;
use scenegate_gate::{Call, Obstacle, Permission, PluginTool, Policy, Risk, Ruling, Signer, Site, catalogue, decide};
use scenegate_plugins::report::Report;
use scenegate_plugins::{
    Found, Listing, PluginEntry, PluginState, Scope, Search, ToolEntry, ToolSource, third_party_text,
};
use scenegate_sandbox::Loaded;
use serde_json::Value;

use crate::availability::{Availability, is_answered_offline};
use crate::destination::Destination;
use crate::identity::Identity;
use crate::normalise::Normaliser;
use crate::services::{Services, SignedPlugin};

/// Each compile is a process that uses every core.
const MAX_LOADS_AT_ONCE: usize = 4;

/// Describes tools as they stand under some rules, with what is connected now.
#[derive(Clone, Copy)]
struct Describer<'a> {
    policy: &'a Policy,
    /// Where a call would go, if that is clear.
    site: Option<&'a Site>,
    availability: Availability,
}

pub async fn listing(services: &Services, project: Option<&Path>, identity: &Identity) -> Listing {
    let rules = &*services.rules();
    let project = project.map(|named| rules.config.path_map.apply(named));
    let project = project.map(|mapped| dunce::canonicalize(&mapped).unwrap_or(mapped));
    let project = project.as_deref();
    let site = likely_site(services, project);
    // As for a call, an Editor's project comes before the gateway's own.
    let editors = site.as_ref().and_then(|site| site.project.as_deref());
    let reached = project.or(editors).or(services.settings.project());
    let policy = &identity.policy(rules, &reached.into());
    let has_studio = |project: &&Path| rules.studios.of(project).is_some();
    let own_project = services.settings.project().filter(|own| reached == Some(*own) || !has_studio(own));
    let search = services.finder.search(rules, project.or(reached.filter(has_studio)).or(own_project));
    let (components, untrusted) = load_components(services, search).await;
    let describer =
        Describer { policy, site: site.as_ref(), availability: Availability::now(services, rules, project) };

    let mut listing =
        Listing { profiles: policy.profiles.iter().map(|profile| profile.summary()).collect(), ..Listing::default() };
    listing.studio_allowlist.extend(search.studio().into_iter().flat_map(|studio| studio.read_only.clone()));
    listing.tools.extend(catalogue::tools().iter().map(|tool| describer.catalogued(tool)));
    let mut reserved = HashSet::new();
    for (found, loaded) in components {
        let entry = match loaded {
            Ok((loaded, signer)) => {
                let tools = loaded.plugin.tools.iter().map(|tool| tool.signed_by(signer.as_ref()));
                listing.tools.extend(tools.map(|tool| describer.sandboxed(&tool, found.scope != Scope::Bundled)));
                PluginEntry { signer, ..PluginEntry::loaded(&loaded.plugin) }
            }
            Err(why) => PluginEntry::unusable(PluginState::Refused, why),
        };
        listing.plugins.push(entry.at(&found));
        reserved.insert(found.name);
    }
    listing.plugins.extend(untrusted.iter().map(untrusted_entry));
    add_scripts(&mut listing, &mut reserved, search, describer);

    let is_plugin = &|name: &str| reserved.contains(name);
    let normaliser = Normaliser {
        bridge: &services.bridge,
        rules,
        policy,
        session_id: None,
        folder: None,
        site: site.clone(),
        is_plugin,
        is_for_preview: false,
    };
    for (name, description) in services.bridge.custom_tools(None) {
        let (call, _) = normaliser.normalise(&name, &Value::Null);
        if call.fault().is_none() {
            listing.tools.push(describer.custom(call, &description));
        }
    }
    listing
}

fn likely_site(services: &Services, project: Option<&Path>) -> Option<Site> {
    let project = project.and_then(|folder| dunce::canonicalize(folder).ok());
    let target = Target { session_id: None, folder: project.as_deref(), product_name: &|| None, needs_folder: false };
    let offline = || Destination {
        folder: project.clone().or(services.settings.project().map(Path::to_owned)),
        ..Destination::default()
    };
    let destination = services.bridge.peek(target).map_or_else(offline, Destination::of_editor);
    (destination.folder.is_some() || destination.editor.is_some()).then(|| destination.site())
}

/// Of a plugin that is not installed.
pub fn report(services: &Services, loaded: &Loaded, signer: Option<Signer>) -> Report {
    let rules = &*services.rules();
    let allowlist = rules.policy_in(&services.settings.project().into(), None, None).allowlist;
    let policy = &Policy { allowlist, ..rules.policy.clone() };
    let describer = Describer { policy, site: None, availability: Availability::now(services, rules, None) };
    let tools = loaded.plugin.tools.iter().map(|tool| describer.sandboxed(&tool.signed_by(signer.as_ref()), true));
    let tools = tools.collect();
    Report::new(PluginEntry { signer, ..PluginEntry::loaded(&loaded.plugin) }, tools)
}

/// The WASM plugins in use, by name, and those of the project that are not trusted.
async fn load_components(
    services: &Services,
    search: Search<'_>,
) -> (Vec<(Found, Result<SignedPlugin, String>)>, Vec<Found>) {
    let (mut in_use, mut untrusted, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for found in search.components() {
        match search.usable_origin(&found) {
            Some(origin) if taken.insert(found.name.clone()) => in_use.push((found, origin)),
            Some(_) => {}
            None => untrusted.push(found),
        }
    }
    let loads = stream::iter(in_use).map(|(found, origin)| async move {
        let loaded = services.load(search, &found.name, origin).await;
        (found, loaded.map_err(|failure| failure.to_string()))
    });
    let mut loaded: Vec<_> = loads.buffer_unordered(MAX_LOADS_AT_ONCE).collect().await;
    loaded.sort_by(|left, right| left.0.name.cmp(&right.0.name));
    (loaded, untrusted)
}

fn add_scripts(listing: &mut Listing, reserved: &mut HashSet<String>, search: Search<'_>, describer: Describer<'_>) {
    let mut taken = HashSet::new();
    for found in search.scripts() {
        let entry = match search.trusted_script(&found) {
            None => untrusted_entry(&found),
            Some(_) if !taken.insert(found.name.clone()) => continue,
            Some(Err(why)) => {
                PluginEntry::unusable(PluginState::Refused, third_party_text::prose(&why.message)).at(&found)
            }
            Some(Ok(script)) => {
                if reserved.insert(found.name.clone()) {
                    let missing = describer.availability.of_editor_tool("script.execute");
                    for tool in script.tools() {
                        let call = Call::of_any_arguments("script.execute").for_script(Some(&tool.name));
                        listing.tools.push(describer.with_prospects(tool, describer.ruling_on(call), missing));
                    }
                }
                PluginEntry::loaded(&script.plugin).at(&found)
            }
        };
        listing.plugins.push(entry);
    }
}

fn untrusted_entry(found: &Found) -> PluginEntry {
    PluginEntry::unusable(PluginState::Untrusted, found.how_to_trust()).at(found)
}

impl Describer<'_> {
    fn catalogued(self, tool: &catalogue::Tool) -> ToolEntry {
        // A batch takes the risk of its commands, and can hold reads alone.
        let least_risk = if tool.name == catalogue::BATCH { Risk::ReadOnly } else { tool.risk };
        let entry = ToolEntry {
            input_schema: Some(tool.signature.to_schema()),
            output_schema: Some(tool.output_schema()),
            example: Some(tool.example.clone().into()),
            works_offline: Some(is_answered_offline(&tool.name)),
            effects: tool.effects.clone(),
            reach: tool.reach,
            ..ToolEntry::new(&tool.name, ToolSource::Catalogue, least_risk, tool.description.clone())
        };
        let ruling = self.ruling_on(Call::of_any_arguments(&tool.name));
        ToolEntry {
            risk: tool.risk,
            ..self.with_prospects(entry, ruling, self.availability.of_editor_tool(&tool.name))
        }
    }

    fn sandboxed(self, tool: &Arc<PluginTool>, is_third_party: bool) -> ToolEntry {
        let decision = decide(self.policy, Call::to_plugin(tool, &Value::Null), false);
        let entry = ToolEntry {
            why: Some(decision.explanation()),
            third_party: Some(is_third_party),
            works_offline: Some(tool.declared.editor_tools.iter().all(|name| is_answered_offline(name))),
            reads_project_files: Some(tool.declared.reads_project_files),
            ..ToolEntry::of_plugin(tool, ToolSource::Plugin, decision.verdict().risk)
        };
        self.with_prospects(
            entry,
            self.ruling_on(Call::to_plugin(tool, &Value::Null)),
            self.availability.of_plugin_tool(&tool.declared),
        )
    }

    fn custom(self, call: Call, description: &str) -> ToolEntry {
        let decision = decide(self.policy, call, false);
        let (name, description) = (decision.call().tool(), third_party_text::prose(description));
        let entry = ToolEntry {
            why: Some(decision.explanation()),
            third_party: Some(true),
            ..ToolEntry::new(name, ToolSource::Editor, decision.verdict().risk, description)
        };
        self.with_prospects(entry, decision.verdict().ruling.clone(), self.availability.of_editor_tool(name))
    }

    /// A stock add-on that has not been asked for its folder may well have a permitted project open.
    fn ruling_on(self, call: Call) -> Option<Ruling> {
        let site = self.site.filter(|site| site.project.is_some() || !self.policy.names_projects());
        decide(self.policy, call.at(site.cloned()), false).verdict().ruling.clone()
    }

    /// Says whether the tool would run now, and if not, why.
    fn with_prospects(self, entry: ToolEntry, ruling: Option<Ruling>, missing_backend: Option<Obstacle>) -> ToolEntry {
        let is_denied = ruling.as_ref().is_some_and(|ruling| ruling.decision == Permission::Deny);
        let is_blocked = entry.risk == Risk::ProjectChanging && !self.policy.allow_changes;
        let from_gate =
            is_denied.then_some(Obstacle::ProfileDenied).or(is_blocked.then_some(Obstacle::OperatorOptInMissing));
        let obstacle = from_gate.or(missing_backend);
        ToolEntry { would_run: Some(obstacle.is_none()), obstacle, ruling, ..entry }
    }
}
