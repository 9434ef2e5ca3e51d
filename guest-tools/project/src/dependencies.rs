//! `project.dependencies`

use std::collections::{BTreeSet, HashSet, VecDeque};

use scenegate_sdk::{Context, Result, Value, json};
use scenegate_unity_files::{Files, Guid, known, paths};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::mentions::{Mention, Scanner};
use crate::report::Paging;
use crate::survey::Survey;
use crate::target::Target;

const MAX_UNRESOLVED: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"path": "Assets/Scenes/Main.unity"}]))]
pub struct Arguments {
    #[serde(flatten)]
    target: Target,
    /// Also list what its dependencies pull in. Default true.
    recursive: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Dependency {
    path: String,
    guid: String,
    /// The size of its file, which is not its size in a build.
    bytes: u64,
    direct: bool,
    /// The first asset on the way from the one asked about that uses it.
    via: String,
}

pub fn run(context: &Context, arguments: Arguments) -> Result<Value> {
    let mut page = arguments.paging.page()?;
    let survey = Survey::new(context)?;
    let (start, start_guid) = arguments.target.resolve(&survey)?;
    let mut scanner =
        Scanner::new(&survey.disk, survey.index().assets.iter().filter_map(|asset| asset.guid.clone().ok()));

    let mut found: Vec<Dependency> = Vec::new();
    let mut unresolved = BTreeSet::new();
    let mut seen = HashSet::from([start_guid]);
    let mut pending = VecDeque::from([start.clone()]);
    while let Some(user) = pending.pop_front() {
        for (guid, mention) in used_by(&survey, &mut scanner, &user) {
            let asset = match mention {
                Mention::Keyed => survey.asset(guid),
                Mention::Bare => survey.index().with_guid(guid).next(),
            };
            match asset {
                Some(asset) if seen.insert(guid) => {
                    let (path, bytes) = (asset.path.clone(), survey.disk.size(&asset.path).unwrap_or_default());
                    pending.extend(arguments.recursive.unwrap_or(true).then(|| path.clone()));
                    found.push(Dependency {
                        path,
                        guid: guid.to_string(),
                        bytes,
                        direct: user == start,
                        via: user.clone(),
                    });
                }
                None if mention == Mention::Keyed => drop(unresolved.insert(guid.to_string())),
                _ => {}
            }
        }
    }

    if !unresolved.is_empty() {
        let count = unresolved.len();
        survey
            .warnings
            .add(format!("{count} dependencies are missing, or in packages that are not on disk: see unresolved."));
    }
    found.sort_unstable_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| a.path.cmp(&b.path)));
    let summary = json!({
        "path": start,
        "guid": start_guid.to_string(),
        "totalBytes": found.iter().map(|dependency| dependency.bytes).sum::<u64>(),
        "unresolved": unresolved.iter().take(MAX_UNRESOLVED).collect::<Vec<_>>(),
    });
    found.into_iter().for_each(|dependency| page.add(|| dependency));
    Ok(page.finish("dependencies", summary, survey.warnings.take()))
}

/// What an asset and its meta mention. A GUID in a script's source is not pulled into a build.
fn used_by(survey: &Survey<'_>, scanner: &mut Scanner<'_>, path: &str) -> Vec<(Guid, Mention)> {
    let has_content = !paths::has_extension(path, &["cs"]) && survey.disk.size(path).is_ok();
    let mut seen = HashSet::new();
    let mut used = Vec::new();
    for file in has_content.then(|| path.to_owned()).into_iter().chain([format!("{path}.meta")]) {
        let scanned = scanner.scan(&file, |guid, mention| {
            if !guid.is_built_in() && !known::is_editor_library(guid) && seen.insert(guid) {
                used.push((guid, mention));
            }
        });
        survey.warnings.or_warn(&file, scanned);
    }
    used
}
