//! `project.findReferences`

use std::collections::HashMap;
use std::sync::Arc;

use scenegate_sdk::{Context, Result, Value, json};
use scenegate_unity_files::{Guid, Hidden, ReadError, UnityFile, Value as Saved, paths, text_guids};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::mentions::{Mention, Scanner};
use crate::places::{Places, Role, Trail, role};
use crate::report::{Paging, Place};
use crate::survey::{Survey, tracked};
use crate::target::Target;

const MAX_HITS_IN_A_FILE: usize = 100;
const MAX_HITS_IN_A_PAGE: usize = 20_000;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("examples" = [{"path": "Assets/Prefabs/Player.prefab"}]))]
pub struct Arguments {
    #[serde(flatten)]
    target: Target,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Referrer {
    path: String,
    hits: Vec<Place>,
    /// How many hits there are beyond those listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_hits: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    binary: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ignored_by_unity: bool,
    #[serde(skip)]
    room: usize,
}

impl Referrer {
    fn add(&mut self, place: impl FnOnce() -> Place) {
        match self.hits.len() < self.room {
            true => self.hits.push(place()),
            false => *self.more_hits.get_or_insert(0) += 1,
        }
    }
}

pub fn run(context: &Context, arguments: Arguments) -> Result<Value> {
    let mut page = arguments.paging.page()?;
    let survey = Survey::new(context)?;
    let (path, guid) = arguments.target.resolve(&survey)?;
    let mut room = MAX_HITS_IN_A_PAGE;
    for (file, binary) in files_that_mention(&survey, guid, &format!("{path}.meta")) {
        page.add(|| {
            let ignored_by_unity = is_ignored(&file);
            let mut row =
                Referrer { binary, ignored_by_unity, room: room.min(MAX_HITS_IN_A_FILE), ..Referrer::default() };
            if !binary {
                add_hits(&survey, &file, guid, &mut row);
            }
            room -= row.hits.len();
            Referrer { path: file, ..row }
        });
    }
    Ok(page.finish("references", json!({"path": path, "guid": guid.to_string()}), survey.warnings.take()))
}

fn is_ignored(path: &str) -> bool {
    path.split('/').any(paths::is_hidden_name)
}

/// Each file, and whether it is binary.
fn files_that_mention(survey: &Survey<'_>, wanted: Guid, own_meta: &str) -> Vec<(String, bool)> {
    let mut roots = survey.packages.own_roots();
    roots.push("ProjectSettings".to_owned());
    let listing = survey.walk(&roots, Hidden::Include);
    let mut scanner = Scanner::new(&survey.disk, [wanted]);
    let mut found = Vec::new();
    let mut guids = HashMap::new();
    for file in tracked(survey.context, listing.files.iter(), "Searching files") {
        let mut is_mentioned = false;
        let mut first_keyed = None;
        let scanned = scanner.scan(file, |guid, mention| {
            is_mentioned |= guid == wanted;
            first_keyed = first_keyed.or((mention == Mention::Keyed).then_some(guid));
        });
        if let Some(binary) = survey.warnings.or_warn(file, scanned).filter(|_| is_mentioned && file != own_meta) {
            found.push((file.clone(), binary));
        }
        // Only scripts and prefabs are needed to name a hit.
        let asset = paths::asset_of_meta(file)
            .filter(|asset| paths::has_extension(asset, &["cs", "prefab"]) || paths::is_model(asset));
        if let Some((guid, asset)) = first_keyed.zip(asset).filter(|_| !is_ignored(file)) {
            guids.entry(guid).or_insert_with(|| asset.to_owned());
        }
    }
    survey.learn(guids);
    found
}

fn add_hits(survey: &Survey<'_>, path: &str, wanted: Guid, row: &mut Referrer) {
    let holds = |value: Saved<'_>| text_guids(value.text().as_bytes()).any(|(_, guid)| guid == wanted);
    let is_hit = |trail: Trail<'_, '_>| trail.last().is_some_and(|&(_, leaf)| holds(leaf) || holds(leaf.get("guid")));

    if paths::asset_of_meta(path).is_some() {
        if let Some(meta) = survey.warnings.or_warn(path, survey.read(path).and_then(UnityFile::parse_headerless)) {
            meta.first_body().for_each_leaf(&mut |trail| {
                if is_hit(trail) {
                    row.add(|| Place { field: Some(Saved::field_path(trail)), ..Place::default() });
                }
            });
        }
    } else if !paths::has_extension(path, &["cs"]) {
        // Past the cache, so that each file reuses the memory of the last.
        match survey.read(path).and_then(UnityFile::parse).map(Arc::new) {
            Ok(file) => {
                let places = Places::new(survey, path, &file);
                for document in file.documents_that_mention(wanted) {
                    document.body.for_each_leaf(&mut |trail| {
                        if is_hit(trail) && !matches!(role(document, trail), Role::Bookkeeping) {
                            row.add(|| places.of(document, trail));
                        }
                    });
                }
            }
            Err(ReadError::NotYaml) => {}
            Err(error) => survey.warnings.add_detail(format!("{path} {error}.")),
        }
    }
    if row.hits.is_empty() && row.more_hits.is_none() {
        add_lines(&survey.read(path).unwrap_or_default(), wanted, row);
    }
}

/// For a file that has no objects to name.
fn add_lines(bytes: &[u8], wanted: Guid, row: &mut Referrer) {
    for (offset, _) in text_guids(bytes).filter(|&(_, guid)| guid == wanted) {
        let line = || memchr::memchr_iter(b'\n', bytes.get(..offset).unwrap_or_default()).count() + 1;
        row.add(|| Place { line: Some(line()), ..Place::default() });
    }
}
