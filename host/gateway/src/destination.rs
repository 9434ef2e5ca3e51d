use std::path::PathBuf;
use std::sync::Arc;

use scenegate_bridge::Editor;
use scenegate_gate::{Addon, Site};
use serde::{Deserialize, Serialize};
use tokio::sync::RwLock;

/// What answered a call.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Editor,
    Offline,
    UnityCli,
    /// A plugin's tool that used neither an Editor nor files.
    #[default]
    Sandbox,
}

/// Where a call goes, as far as that is known.
#[derive(Clone, Default)]
pub struct Destination {
    pub source: Source,
    pub editor: Option<Editor>,
    /// The project's.
    pub folder: Option<PathBuf>,
    /// That of the Editor which the call would change. Unity's CLI can change one that it is not addressed to.
    pub turn: Option<Arc<RwLock<()>>>,
}

impl Destination {
    pub fn of_editor(editor: Editor) -> Self {
        let (folder, turn) = (editor.folder.clone(), Some(editor.turn.clone()));
        Self { source: Source::Editor, editor: Some(editor), folder, turn }
    }

    pub fn session_id(&self) -> Option<&str> {
        self.editor.as_ref().map(|editor| editor.session_id.as_str())
    }

    pub fn project(&self) -> Option<String> {
        self.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned())
    }

    pub fn site(&self) -> Site {
        let addon = match self.editor.as_ref().filter(|_| self.source == Source::Editor) {
            None => Addon::None,
            Some(editor) if editor.is_stock => Addon::Stock,
            Some(editor) if editor.confines_changes() => Addon::Confining,
            Some(_) => Addon::Unconfined,
        };
        Site { project: self.folder.clone(), addon }
    }

    pub fn is_stock(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.is_stock)
    }
}
