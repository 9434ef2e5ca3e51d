//! What is said of a plugin's settings, state, hosts, secrets and calls to other plugins, and of its grants.

use scenegate_gate::{DeclaredSecret, Grant, Grants, Object, Plugin, PluginTool};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::third_party_text;

/// Of one tool. One that declares none of this adds nothing to its entry.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Needs {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plugin_tools: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_state: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<DeclaredSecret>,
    /// For each thing that it declares and does not get, a sentence with the command that would give it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_grants: Vec<String>,
    /// How it can both read the project and send it somewhere, if it can.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub can_send_project: Option<String>,
}

/// Of one plugin.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Given {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings_schema: Option<Value>,
    /// What its tools read, defaults included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Value>,
    /// While it has one, none of its tools runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings_error: Option<String>,
    /// A sentence for each grant of hosts or secrets that holds for this build. None says where a secret is kept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub granted: Vec<String>,
    /// Why one does not hold for this build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lapsed_grant: Option<String>,
}

impl Needs {
    pub fn of(tool: &PluginTool) -> Self {
        let declared = tool.declared.clone();
        let (plugin_tools, hosts, secrets) = (declared.plugin_tools, declared.hosts, declared.secrets);
        Self { plugin_tools, keeps_state: declared.keeps_state, hosts, secrets, ..Self::default() }
    }

    /// Each with its label, for a report.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let listed = |names: &[String]| (!names.is_empty()).then(|| names.join(", "));
        let declared = [
            ("uses", listed(&self.plugin_tools)),
            ("state", self.keeps_state.then(|| "keeps some for each project".into())),
            ("network", listed(&self.hosts)),
        ];
        let mut facts = Vec::from_iter(declared.into_iter().filter_map(|(label, fact)| Some((label, fact?))));
        facts.extend(self.secrets.iter().map(|secret| ("secret", secret.to_string())));
        facts.extend(self.can_send_project.clone().map(|how| ("CAN SEND YOUR PROJECT OUT", how)));
        facts.extend(self.missing_grants.iter().map(|missing| ("lacks", missing.clone())));
        facts
    }
}

impl Given {
    /// `tool` is any of the plugin's, with its signer.
    pub fn to(plugin: &Plugin, tool: Option<&PluginTool>, grants: &Grants) -> Self {
        let (settings, error) = match plugin.settings(grants.settings_of(&plugin.name)) {
            Ok(settings) => (Some(settings).filter(|_| plugin.settings_schema.is_some()), None),
            Err(failure) => (None, Some(third_party_text::prose(&failure.message))),
        };
        let holding = tool.into_iter().flat_map(|tool| grants.holding_for(tool));
        Self {
            settings_schema: plugin.settings_schema.as_ref().map(third_party_text::schema),
            settings: settings.as_ref().map(third_party_text::schema),
            settings_error: error,
            granted: holding.filter_map(Grant::network_in_words).collect(),
            lapsed_grant: tool.and_then(|tool| grants.lapse_for(tool)),
        }
    }

    /// Each with its label, for a report.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let properties = self.settings_schema.as_ref().and_then(|schema| schema.get("properties")?.as_object());
        let setting = |(name, property): (&String, &Value)| {
            let value = self.settings.as_ref().map(|settings| settings.get(name));
            let value = value.map(|value| value.map_or(" is not set".into(), |value| format!(" = {value}")));
            let about = property.get("description").and_then(Value::as_str).map(|about| format!(" ({about})"));
            ("setting", format!("{name}{}{}", value.unwrap_or_default(), about.unwrap_or_default()))
        };
        let mut facts = Vec::from_iter(properties.into_iter().flat_map(Object::iter).map(setting));
        facts.extend(self.settings_error.clone().map(|error| ("error", error)));
        facts.extend(self.granted.iter().map(|granted| ("granted", granted.clone())));
        facts
    }
}
