//! Runs approved calls through Unity's own command line.

/// The `[unity_cli]` table of the config.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}
