//! The words in which the catalogue says what a change does, and how far it goes.

use serde::{Deserialize, Serialize};

/// A kind of consequence that a profile can name, as in `@delete`.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// Something goes, is overwritten, or is discarded unsaved.
    Delete,
    /// New code can get to run, or code of unknown reach runs.
    Code,
    /// Play mode and input.
    Play,
    /// A plugin's tool declares hosts, and so may make requests.
    Network,
}

impl Effect {
    pub const ALL: [Self; 4] = [Self::Delete, Self::Code, Self::Play, Self::Network];
}

/// Who can tell which files a change touches.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// It touches none.
    #[default]
    None,
    /// Its arguments name them.
    Paths,
    /// Only the Editor can: they hold an object, are found by name, or lie in a default place.
    Editor,
    /// Nobody can.
    Unknown,
}
