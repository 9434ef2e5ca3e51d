//! Which files must be kept before a change is sent.

use serde_json::Value;

use crate::catalogue::{self, WRITE_TEXT};
use crate::{Command, Digest, Reach, Risk, paths};

/// The tools that take a folder with all that is in it.
const FOLDER_TOOLS: [&str; 3] = ["asset.copy", "asset.delete", "asset.move"];

#[derive(Clone, Debug, Default)]
pub struct Touches {
    pub named: Vec<NamedFile>,
    /// Whether it can touch other files too, which only a comparison of the whole project shows.
    pub has_unnamed: bool,
}

#[derive(Clone, Debug)]
pub struct NamedFile {
    pub path: String,
    /// If it is a folder, all that is below it is touched too.
    pub with_contents: bool,
    /// The digest of the text that the call writes there.
    pub text: Option<Digest>,
}

impl Touches {
    /// Of normalised commands, with those in their batches.
    pub fn of<'a>(commands: impl IntoIterator<Item = Command<'a>>) -> Self {
        let mut touches = Self::default();
        commands.into_iter().flat_map(Command::flatten).for_each(|command| touches.add(command));
        touches
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && !self.has_unnamed
    }

    fn add(&mut self, Command { tool: name, parameters }: Command<'_>) {
        let text = |name: &str| parameters.get(name).and_then(Value::as_str);
        // An import rewrites few of the files that it names, and can write others.
        let Some(tool) = catalogue::find(name).filter(|tool| tool.name != "asset.import") else {
            self.has_unnamed = true;
            return;
        };
        self.has_unnamed |= match tool.reach.unwrap_or_default() {
            Reach::None | Reach::Paths => false,
            // What Undo covers stays in the Editor's memory until something saves it.
            Reach::Editor => !tool.undoable,
            Reach::Unknown => tool.risk == Risk::ProjectChanging,
        };
        let content = text("content").filter(|_| [WRITE_TEXT, "script.write"].contains(&name));
        for parameter in &tool.writes {
            let candidates = paths::files_named_by(tool, parameter, parameters);
            self.has_unnamed |= candidates.len() != 1 || text(parameter).is_none();
            self.named.extend(candidates.into_iter().map(|path| NamedFile {
                path,
                with_contents: FOLDER_TOOLS.contains(&name),
                text: content.map(|content| Digest::of(content.as_bytes())),
            }));
        }
    }
}
