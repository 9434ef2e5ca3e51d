//! The built-in Editor tools, read from the one table in `catalogue.json`.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use crate::{Effect, Object, Reach, Risk, Signature, names, result_schema};

pub const BATCH: &str = "batch.execute";
/// The one change that needs no Editor.
pub const WRITE_TEXT: &str = "asset.writeText";
pub const IMPORT_PACKAGE: &str = "asset.importPackage";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    /// For [`BATCH`], the worst case: a batch takes the risk of its commands.
    pub risk: Risk,
    /// Those that it has whatever its arguments are. Every change has this and `reach`, and no read has.
    pub effects: Option<Vec<Effect>>,
    pub reach: Option<Reach>,
    /// The parameters that name a file which it changes.
    #[serde(default)]
    pub writes: Vec<String>,
    /// The arguments that make it overwrite or discard something.
    #[serde(default)]
    pub deletes_when: Object,
    /// Another tool that does the same. A rule about either covers both.
    pub twin_of: Option<String>,
    pub description: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Whether the stock add-on has this tool.
    #[serde(default = "yes")]
    pub stock: bool,
    /// Only an add-on that lists it among its features has it.
    #[serde(default)]
    pub announced: bool,
    /// Compile, test, build and package work, which gets the longer time limit.
    #[serde(default)]
    pub job: bool,
    /// Whether Unity's Undo restores all that it changes.
    #[serde(default)]
    pub undoable: bool,
    /// Whether Unity's own CLI runs it. Such a tool is never sent to an add-on.
    #[serde(default)]
    pub cli: bool,
    /// Whether the saved files answer it, also while Unity is open. Such a tool is never sent to an add-on.
    #[serde(default)]
    pub saved: bool,
    pub example: Object,
    #[serde(flatten)]
    pub signature: Signature,
}

impl Tool {
    /// A self-contained JSON Schema for the `result` of a successful call to our add-on, the saved project or Unity's
    /// CLI. It allows keys that it does not name, so that a later release may add some.
    pub fn output_schema(&self) -> Value {
        result_schema::of(&self.name).unwrap_or_else(|| Object::new().into())
    }
}

pub(crate) fn yes() -> bool {
    true
}

struct Catalogue {
    tools: Vec<Tool>,
    index_by_name: HashMap<String, usize>,
    /// One list for each tool.
    spellings: Vec<Vec<String>>,
    families: HashSet<String>,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the table is compiled in, and every test reads it")]
    let tools: Vec<Tool> = serde_json::from_str(include_str!("../catalogue.json")).expect("catalogue.json is valid");
    let mut index_by_name = HashMap::new();
    for (index, tool) in tools.iter().enumerate() {
        let spellings = tool.aliases.iter().chain([&tool.name]);
        index_by_name.extend(spellings.map(|name| (names::fold(name), index)));
    }
    let families = tools.iter().filter_map(|tool| names::family(&tool.name)).collect();
    fn original(tool: &Tool) -> &str {
        tool.twin_of.as_ref().unwrap_or(&tool.name)
    }
    let spellings_of = |tool: &Tool| {
        let twins = tools.iter().filter(|other| original(other) == original(tool));
        twins.flat_map(|twin| twin.aliases.iter().chain([&twin.name])).map(|name| names::fold(name)).collect()
    };
    Catalogue { spellings: tools.iter().map(spellings_of).collect(), tools, index_by_name, families }
});

pub fn tools() -> &'static [Tool] {
    &CATALOGUE.tools
}

/// Finds a tool by its name or an alias, in any letter case.
pub fn find(name: &str) -> Option<&'static Tool> {
    CATALOGUE.tools.get(*CATALOGUE.index_by_name.get(&names::fold(name))?)
}

/// Every name by which a rule can mean this tool, folded: its own, its twin's, and their aliases.
pub(crate) fn spellings(name: &str) -> Vec<String> {
    let folded = names::fold(name);
    let of_tool = CATALOGUE.index_by_name.get(&folded).and_then(|index| CATALOGUE.spellings.get(*index));
    of_tool.cloned().unwrap_or_else(|| vec![folded])
}

pub fn is_cli_tool(name: &str) -> bool {
    find(name).is_some_and(|tool| tool.cli)
}

pub fn is_saved_tool(name: &str) -> bool {
    find(name).is_some_and(|tool| tool.saved)
}

pub(crate) fn is_family(name: &str) -> bool {
    CATALOGUE.families.contains(name)
}

/// The catalogue tool that an unknown name looks like a misspelling of.
pub fn suggest(name: &str) -> Option<&'static str> {
    let family = names::family(name);
    let in_family = family.as_deref().is_some_and(is_family);
    let candidates = tools().iter().map(|tool| tool.name.as_str());
    let best = names::nearest(name, candidates.filter(|tool| !in_family || names::family(tool) == family))?;
    (in_family || strsim::levenshtein(&names::fold(name), &names::fold(best)) <= 2).then_some(best)
}
