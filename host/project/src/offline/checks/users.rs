//! `asset.getUsers`

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use scenegate_unity_files::{Files, Guid, ReadError, UnityFile, Value as Saved, paths, text_guids};
use serde::Serialize;
use serde_json::json;

use super::places::{Places, Role, Trail, role};
use super::report::{self, Place};
use super::usage::{Usage, is_ignored, resource_name};
use crate::index::Target;
use crate::offline::arguments::Arguments;
use crate::offline::outcome::Outcome;
use crate::offline::reader::{MAX_FILE_BYTES, Reader};
use crate::offline::saved_scene::SceneCache;
use crate::offline::script_types;

const MAX_HITS_IN_A_FILE: usize = 100;
const MAX_HITS_IN_A_PAGE: usize = 20_000;
const MAX_FILES_THROUGH_PREFABS: usize = 50;

#[derive(Serialize)]
struct Hit {
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    uses: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct User {
    path: String,
    hits: Vec<Hit>,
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

/// How one file uses what is wanted.
#[derive(Default)]
struct Found {
    by_guid: bool,
    is_binary: bool,
    /// Each use by path, by name or as a base class: its line, and what it uses.
    lines: Vec<(usize, String)>,
}

struct Search<'a> {
    usage: &'a Usage<'a>,
    scenes: &'a SceneCache,
    /// The asset that was asked about.
    target: &'a str,
    /// The path of each asset whose use counts.
    wanted: HashMap<Guid, String>,
}

pub fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    let mut page = arguments.empty_page()?;
    let usage = &Usage::new(reader)?;
    let (path, guid) = usage.target(arguments.required("path")?)?;
    let subclasses =
        if paths::has_extension(&path, &["cs"]) { script_types::subclasses(reader, &path) } else { Vec::new() };

    // A folder stands for all that it holds, as it does in Addressables and sprite atlases.
    let around = std::iter::successors(Some(paths::parent(&path)), |folder| {
        Some(paths::parent(folder)).filter(|up| !up.is_empty())
    });
    let related =
        around.chain(subclasses.iter().map(|class| class.path.as_str())).filter_map(|path| reader.own().index.at(path));
    let inside = usage.under(&path);
    if inside.iter().map(|asset| &asset.path).chain([&path]).any(|path| resource_name(path).is_some()) {
        reader
            .warnings
            .add("Code can load what is in a Resources folder by name. Only names that a call spells out were seen.");
    }
    let wanted = related
        .chain(inside)
        .flat_map(|asset| usage.guids_of(asset).into_iter().map(|guid| (guid, asset.path.clone())));
    let search = Search { usage, scenes, target: &path, wanted: wanted.chain([(guid, path.clone())]).collect() };

    let mut users = search.users();
    for class in &subclasses {
        users.entry(&class.path).or_default().lines.push((class.line, path.clone()));
    }
    let through_prefabs = if page.is_first() { search.through_prefabs(&users) } else { Vec::new() };
    let mut room = MAX_HITS_IN_A_PAGE;
    for (file, found) in users {
        page.add(|| {
            let user = search.describe(file, found, room);
            room -= user.hits.len();
            json!(user)
        });
    }
    let mut result =
        report::finish(reader, page, "references", [("path", json!(path)), ("guid", json!(guid.to_string()))]);
    if let Some(fields) = result.as_object_mut() {
        fields.insert("throughPrefabs".into(), json!(through_prefabs));
    }
    Ok(result)
}

impl<'a> Search<'a> {
    /// Whether a mention in `file` is a use, and not a meta that gives its own GUID.
    fn counts(&self, file: &str, guid: Guid) -> bool {
        self.wanted.get(&guid).is_some_and(|used| paths::asset_of_meta(file) != Some(used))
    }

    /// What a folder's contents use of each other goes with the folder.
    fn is_inside(&self, file: &str) -> bool {
        paths::below(file, self.target).is_some_and(|rest| !rest.is_empty())
    }

    /// Rules out nearly every link by its last word, which spares resolving it.
    fn link_test(&self) -> impl Fn(&Target) -> bool {
        let inside = self.usage.under(self.target).into_iter().map(|asset| asset.path.as_str());
        let files: Vec<&str> = inside.chain([self.target]).collect();
        let names: HashSet<String> = files.iter().map(|file| paths::fold(paths::file_name(file))).collect();
        let has_shader = files.iter().any(|file| paths::has_extension(file, &["shader"]));
        let has_resource = files.iter().any(|file| resource_name(file).is_some());
        move |target| match target {
            Target::Url(_, Some(_)) => true,
            Target::Path(path) | Target::Url(path, None) => {
                path.rsplit(['/', '\\']).next().is_some_and(|name| names.contains(&paths::fold(name)))
            }
            Target::Shader(_) => has_shader,
            Target::Resource(_) => has_resource,
        }
    }

    fn users(&self) -> BTreeMap<&'a str, Found> {
        let mut users = BTreeMap::new();
        let may_lead_here = self.link_test();
        let candidates = self.usage.candidates(self.wanted.keys().copied());
        for (file, mentions) in candidates.filter(|(file, _)| !self.is_inside(file)) {
            let Some(mentions) = self.usage.reader.warnings.or_warn(file, mentions.map_err(Clone::clone)) else {
                continue;
            };
            let by_guid = self.usage.guids(file, mentions).any(|(guid, _)| self.counts(file, guid));
            let mut lines = Vec::new();
            for link in mentions.links.iter().filter(|link| may_lead_here(&link.target)) {
                let linked = self.usage.linked(file, &link.target).into_iter();
                let used =
                    linked.filter(|asset| paths::below(&asset.path, self.target).is_some() && asset.path != file);
                lines.extend(used.map(|asset| (link.line, asset.path.clone())));
            }
            if by_guid || !lines.is_empty() {
                users.insert(file, Found { by_guid, is_binary: mentions.is_binary, lines });
            }
        }
        users
    }

    fn describe(&self, file: &str, found: Found, room: usize) -> User {
        let mut user = self.empty_row(file, room);
        user.binary = found.is_binary;
        if found.by_guid && !found.is_binary {
            self.add_fields(&mut user, |role| !matches!(role, Role::Bookkeeping));
            if user.hits.is_empty() && user.more_hits.is_none() {
                self.add_lines(&mut user);
            }
        }
        for (line, used) in found.lines {
            // UI Toolkit writes the path and the GUID in one address.
            if user
                .hits
                .iter()
                .all(|hit| hit.place.line != Some(line) || hit.uses.as_deref().unwrap_or(self.target) != used)
            {
                self.add(&mut user, &used, || Place::on_line(line));
            }
        }
        user
    }

    fn empty_row(&self, file: &str, room: usize) -> User {
        User {
            path: file.to_owned(),
            ignored_by_unity: is_ignored(file),
            room: room.min(MAX_HITS_IN_A_FILE),
            ..User::default()
        }
    }

    fn add(&self, user: &mut User, used: &str, place: impl FnOnce() -> Place) {
        match user.hits.len() < user.room {
            true => user.hits.push(Hit { place: place(), uses: (used != self.target).then(|| used.to_owned()) }),
            false => *user.more_hits.get_or_insert(0) += 1,
        }
    }

    fn add_fields(&self, user: &mut User, is_listed: fn(&Role<'_>) -> bool) {
        let (reader, path) = (self.usage.reader, &user.path.clone());
        let held = |value: Saved<'_>| {
            text_guids(value.text().as_bytes()).map(|(_, guid)| guid).find(|&guid| self.counts(path, guid))
        };
        let used = |trail: Trail<'_, '_>| {
            let &(_, leaf) = trail.last()?;
            self.wanted.get(&held(leaf).or_else(|| held(leaf.get("guid")))?)
        };

        if paths::asset_of_meta(path).is_some() {
            let meta = reader.disk.read(path, MAX_FILE_BYTES).and_then(UnityFile::parse_headerless);
            if let Some(meta) = reader.warnings.or_warn(path, meta) {
                meta.first_body().for_each_leaf(&mut |trail| {
                    used(trail)
                        .into_iter()
                        .for_each(|used| self.add(user, used, || Place::in_field(Saved::field_path(trail))));
                });
            }
        } else if !paths::has_extension(path, &["cs"]) {
            let file = match reader.parse(path) {
                Ok(file) => file,
                Err(ReadError::NotYaml) => return,
                Err(error) => return reader.warnings.add_detail(format!("{path} {error}.")),
            };
            let places = Places::new(reader, self.scenes, path, &file);
            for document in file.documents_that_mention(|guid| self.wanted.contains_key(&guid)) {
                document.body.for_each_leaf(&mut |trail| {
                    if let Some(used) = used(trail).filter(|_| is_listed(&role(document, trail))) {
                        self.add(user, used, || places.of(document, trail));
                    }
                });
            }
        }
    }

    /// For a file that has no objects to name.
    fn add_lines(&self, user: &mut User) {
        let path = user.path.clone();
        let bytes = self.usage.reader.disk.read(&path, MAX_FILE_BYTES).unwrap_or_default();
        for (offset, guid) in text_guids(&bytes).filter(|&(_, guid)| self.counts(&path, guid)) {
            let line = || memchr::memchr_iter(b'\n', bytes.get(..offset).unwrap_or_default()).count() + 1;
            self.wanted.get(&guid).into_iter().for_each(|used| self.add(user, used, || Place::on_line(line())));
        }
    }

    /// An instance saves only what differs from its prefab, so its file need not mention what that prefab uses.
    fn through_prefabs(&self, users: &BTreeMap<&str, Found>) -> Vec<User> {
        let index = &self.usage.reader.own().index;
        let prefab = |path: &str| {
            let asset = index.at(path).filter(|_| paths::has_extension(path, &["prefab"]))?;
            Some((asset.guid.clone().ok()?, asset.path.clone()))
        };
        let mut search = Search { wanted: HashMap::new(), ..*self };
        let mut newest: HashMap<Guid, String> = users.keys().filter_map(|path| prefab(path)).collect();
        let mut holders = BTreeSet::new();
        while !newest.is_empty() && holders.len() <= MAX_FILES_THROUGH_PREFABS {
            let hierarchies = self
                .usage
                .candidates(newest.keys().copied())
                .filter(|(file, _)| paths::has_extension(file, &["unity", "prefab"]) && !self.is_inside(file));
            let likely = hierarchies.filter(|(_, mentions)| {
                mentions.is_ok_and(|one| one.guids.iter().any(|(guid, _)| newest.contains_key(guid)))
            });
            let holding = likely
                .map(|(file, _)| file)
                .filter(|file| self.sources_in(file).iter().any(|guid| newest.contains_key(guid)));
            let holding: Vec<&str> = holding.take(MAX_FILES_THROUGH_PREFABS + 1).collect();
            search.wanted.extend(newest);
            newest = holding
                .iter()
                .filter_map(|path| prefab(path))
                .filter(|(guid, _)| !search.wanted.contains_key(guid))
                .collect();
            holders.extend(holding);
        }
        if holders.len() > MAX_FILES_THROUGH_PREFABS {
            let warning = format!(
                "throughPrefabs has only {MAX_FILES_THROUGH_PREFABS} files. Ask about each prefab for the rest."
            );
            self.usage.reader.warnings.add(warning);
        }
        let row = |file| {
            let mut user = search.empty_row(file, MAX_HITS_IN_A_FILE);
            search.add_fields(&mut user, |role| matches!(role, Role::Source));
            user
        };
        holders.into_iter().take(MAX_FILES_THROUGH_PREFABS).map(row).collect()
    }

    /// The prefabs that a file has instances of.
    fn sources_in(&self, path: &str) -> HashSet<Guid> {
        let reader = self.usage.reader;
        let file = reader.warnings.or_warn(path, reader.parse(path));
        file.iter().flat_map(|file| file.documents()).filter_map(|document| document.source_prefab()?.guid).collect()
    }
}
