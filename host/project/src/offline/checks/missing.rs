//! `asset.findMissing`

use std::collections::{BTreeMap, HashMap, HashSet};

use scenegate_unity_files::scene::SceneError;
use scenegate_unity_files::settings::{self, BUILD_SETTINGS};
use scenegate_unity_files::{Document, Guid, ReadError, Reference, UnityFile, Value as Saved, Wanted, known, paths};
use serde::Serialize;
use serde_json::json;

use super::places::{Places, Trail};
use super::pointers::{self, Expected, WHOLE_PREFAB, expected};
use super::report::{self, Finding, Place};
use super::usage::Usage;
use super::{event_calls, leftovers, text_references};
use crate::index::{Objects, Rows, Target};
use crate::offline::arguments::{Arguments, Page};
use crate::offline::outcome::Outcome;
use crate::offline::reader::Reader;
use crate::offline::saved_scene::{LoadError, SceneCache};
use crate::offline::texture_meta::read_meta;

const MAX_UNKNOWN: usize = 100;
/// Prefabs that nest more deeply than this are expanded, to see whether they go round in a circle.
const MAX_PREFAB_LEVELS: usize = 16;

/// An asset that is not on disk, and may be in a package that is not either.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Unknown {
    guid: String,
    expected: &'static str,
    uses: usize,
    first_used_in: String,
}

struct Check<'a> {
    reader: &'a Reader<'a>,
    scenes: &'a SceneCache,
    usage: &'a Usage<'a>,
    indexed: &'a Rows<Objects>,
    page: Page,
    unknown: BTreeMap<(Wanted, Guid), Unknown>,
    /// Whether each object that was looked for in another asset may be there.
    objects: HashMap<Reference, bool>,
}

pub fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    let page = arguments.empty_page()?;
    let usage = &Usage::new(reader)?;
    let is_in_scope = report::scope(reader, arguments)?;
    let index = &reader.own().index;
    let assets = index.assets.iter().filter(|asset| !asset.is_folder).map(|asset| &asset.path);

    index.broken_metas().for_each(|warning| reader.warnings.add_detail(warning));
    let indexed = &*reader.caches.index.objects(&reader.disk, reader.own_files(), pointers::objects_in);
    let mut check = Check { reader, scenes, usage, indexed, page, unknown: BTreeMap::new(), objects: HashMap::new() };
    let mut checked = 0;
    for path in assets.chain(&usage.settings).filter(|path| is_in_scope(path)) {
        if paths::is_serialised(path) {
            checked += 1;
            check.file(path);
        }
        check.add_all(path, text_references::missing_in(usage, path));
        check.meta(path);
    }
    if is_in_scope(BUILD_SETTINGS) {
        check.build_scenes();
    }
    report::unchecked_folders(reader, &mut check.page, &is_in_scope);
    for warning in reader.packages().warnings.iter().filter(|_| is_in_scope("Packages")) {
        report::unchecked(reader, &mut check.page, warning.split(' ').next().unwrap_or_default(), warning.clone());
    }

    if !check.unknown.is_empty() {
        reader.warnings.add(format!(
            "{} assets were not found but may be in packages or folders that are not on disk: see unknown. \
             Open the project in Unity once to fill Library/PackageCache.",
            check.unknown.len()
        ));
    }
    let head = [
        ("checked", json!(checked)),
        ("unknown", json!(check.unknown.values().take(MAX_UNKNOWN).collect::<Vec<_>>())),
        ("unknownTotal", json!(check.unknown.len())),
    ];
    Ok(report::finish(reader, check.page, "findings", head))
}

impl Check<'_> {
    fn file(&mut self, path: &str) {
        if self.is_sound(path) {
            self.events_and_scenes(path);
        } else {
            self.look_into(path);
        }
    }

    fn add_all(&mut self, path: &str, findings: Result<Vec<Finding>, ReadError>) {
        match findings {
            Ok(findings) => findings.iter().for_each(|finding| self.page.add(|| json!(finding))),
            Err(error) => self.unchecked(path, &error),
        }
    }

    fn unchecked(&mut self, path: &str, error: &ReadError) {
        report::unchecked(self.reader, &mut self.page, path, format!("{path} was not checked: it {error}."));
    }

    /// Whether the index alone shows that everything the file points at is there.
    fn is_sound(&mut self, path: &str) -> bool {
        let Ok(objects) = self.indexed.get(path) else { return false };
        let mut is_there = |&(guid, file_id): &(Guid, i64)| {
            let reference = Reference { file_id, guid: Some(guid) };
            guid.is_built_in()
                || match self.usage.asset(guid) {
                    Some(asset) => self.may_hold(&asset.path, reference),
                    None => {
                        known::script(reference).or(known::shader(reference)).is_some()
                            && !self.reader.absences().is_missing(reference, Wanted::Code)
                    }
                }
        };
        !objects.has_loose_ends && objects.targets.iter().all(&mut is_there) && !self.may_reach_a_cycle(path, objects)
    }

    /// False if no prefab that is nested in this one, however deeply, leads back to one before it.
    fn may_reach_a_cycle(&self, path: &str, objects: &Objects) -> bool {
        let mut level: HashSet<Guid> =
            objects.prefabs.iter().copied().filter(|_| paths::has_extension(path, &["prefab"])).collect();
        for _ in 0..MAX_PREFAB_LEVELS {
            let nested = level.iter().filter_map(|&guid| self.indexed.get(&self.usage.asset(guid)?.path).ok());
            level = nested.flat_map(|objects| objects.prefabs.iter().copied()).collect();
            if level.is_empty() {
                return false;
            }
        }
        true
    }

    fn look_into(&mut self, path: &str) {
        match self.reader.parse(path) {
            Ok(file) => self.references_in(path, &file),
            Err(error @ (ReadError::Conflict(_) | ReadError::Syntax { .. } | ReadError::Utf16)) => {
                self.page.add(|| json!(Finding::new("broken-file", path, format!("It {error}."))));
            }
            // Some packages keep JSON in a `.asset` file.
            Err(ReadError::NotYaml) if paths::has_extension(path, &["asset"]) => {}
            Err(error) => {
                self.unchecked(path, &error);
                if error == ReadError::Binary {
                    self.add_all(path, text_references::deleted_in(self.usage, path));
                }
            }
        }
    }

    fn references_in(&mut self, path: &str, file: &UnityFile) {
        let places = Places::new(self.reader, self.scenes, path, file);
        let nests_prefabs =
            paths::has_extension(path, &["prefab"]) && file.documents().any(|one| one.source_prefab().is_some());
        if nests_prefabs && let Some(Err(LoadError::NotExpanded(error @ SceneError::Cycle(_)))) = places.expansion() {
            self.page.add(|| json!(Finding::new("prefab-cycle", path, format!("It {error}."))));
        }
        let mut line_of = file.line_counter();
        for document in file.documents() {
            document.body.for_each_leaf(&mut |trail| {
                if let Some((finding, &(_, leaf))) = self.judge(file, &places, document, trail).zip(trail.last()) {
                    let finding = finding.on_object(document.body.get("m_GameObject").local_id());
                    self.page.add(|| finding.at(Place { line: line_of(leaf), ..places.of(document, trail) }));
                }
            });
        }
        self.events_and_scenes(path);
    }

    fn events_and_scenes(&mut self, path: &str) {
        let Ok(mentions) = self.usage.mentions(path) else { return };
        if mentions.has_events {
            self.methods(path);
        }
        for link in mentions.links.iter().filter(|_| mentions.is_build_profile) {
            if let Target::Path(scene) = &link.target {
                self.build_scene(path, scene);
            }
        }
    }

    fn methods(&mut self, path: &str) {
        let calls = event_calls::in_file(self.reader, self.scenes, path).unwrap_or_else(|error| {
            let sentence = format!("The UnityEvents of {path} were not checked: it {error}.");
            report::unchecked(self.reader, &mut self.page, path, sentence);
            Vec::new()
        });
        for call in calls.into_iter().filter(|call| call.exists == Some(false)) {
            let (class, method) = (call.target_type.unwrap_or_default(), call.method);
            let message = format!("It calls {class}.{method}, which does not exist or takes other arguments.");
            self.page.add(|| Finding::new("missing-method", path, message).on_object(call.object_id).at(call.place));
        }
    }

    /// An importer points at assets too, such as a model's remapped materials and a sprite's secondary textures.
    fn meta(&mut self, asset: &str) {
        let path = format!("{asset}.meta");
        let names_others = self
            .usage
            .mentions(&path)
            .is_ok_and(|mentions| mentions.guids.iter().filter(|(_, is_keyed)| *is_keyed).count() > 1);
        let meta = match names_others.then(|| read_meta(self.reader, asset)) {
            Some(Ok(meta)) => meta,
            Some(Err(error)) => return self.unchecked(&path, &error),
            None => return,
        };
        let mut line_of = meta.line_counter();
        meta.first_body().for_each_leaf(&mut |trail| {
            let Some((leaf, reference)) = trail.last().and_then(|&(_, leaf)| Some((leaf, leaf.reference()?))) else {
                return;
            };
            if let Some(finding) =
                self.judge_asset(&path, reference, expected(leaf, reference), || leftovers::is_in_meta(trail))
            {
                self.page
                    .add(|| finding.at(Place { line: line_of(leaf), ..Place::in_field(Saved::field_path(trail)) }));
            }
        });
    }

    fn judge(
        &mut self,
        file: &UnityFile,
        places: &Places<'_>,
        document: Document<'_>,
        trail: Trail<'_, '_>,
    ) -> Option<Finding> {
        let (path, (reference, expected)) = (places.path, pointers::pointer(document, trail)?);
        if reference.file_id == 0 {
            return Some(Finding::new("missing-script", path, "The component has no script."));
        }
        let reader = self.reader;
        let is_leftover = || leftovers::is_in_document(reader, places, document, trail);
        if reference.guid.is_some() {
            return self.judge_asset(path, reference, expected, is_leftover);
        }
        let is_gone = file.document(reference.file_id).is_none() && !is_leftover();
        let message = || format!("It points at the object {}, which the file does not hold.", reference.file_id);
        is_gone.then(|| Finding::new("missing-object", path, message()))
    }

    fn judge_asset(
        &mut self,
        path: &str,
        reference: Reference,
        (wanted, kind, noun): Expected,
        is_leftover: impl Fn() -> bool,
    ) -> Option<Finding> {
        let guid = reference.guid.filter(|&guid| !guid.is_built_in() && !known::is_editor_library(guid))?;
        let is_missing = || self.reader.absences().is_missing(reference, wanted);
        let finding = match self.usage.asset(guid) {
            Some(asset) if self.may_hold(&asset.path, reference) || is_leftover() => return None,
            Some(asset) => {
                let message =
                    format!("It points at the object {}, which {} does not hold.", reference.file_id, asset.path);
                Finding::new("missing-object", path, message)
            }
            None if known::script(reference).or(known::shader(reference)).is_some() && !is_missing() => return None,
            None if is_leftover() => return None,
            None if is_missing() => report::missing(self.reader, (kind, noun), path, guid),
            None => {
                let first =
                    || Unknown { guid: guid.to_string(), expected: noun, uses: 0, first_used_in: path.to_owned() };
                self.unknown.entry((wanted, guid)).or_insert_with(first).uses += 1;
                return None;
            }
        };
        Some(Finding { guid: Some(guid.to_string()), ..finding })
    }

    /// False only when the asset's objects are all in its file or its meta, and this one is not among them.
    fn may_hold(&mut self, path: &str, reference: Reference) -> bool {
        let Self { reader, scenes, .. } = *self;
        let is_texture = paths::asset_type(path) == Some("Texture2D");
        if [WHOLE_PREFAB, known::TEXTURE_ID].contains(&reference.file_id)
            || !(is_texture || paths::has_extension(path, &["prefab", "asset", "mat", "controller"]))
        {
            return true;
        }
        if self.indexed.get(path).is_ok_and(|objects| objects.ids.binary_search(&reference.file_id).is_ok()) {
            return true;
        }
        *self.objects.entry(reference).or_insert_with(|| {
            if is_texture {
                return reader.sub_assets(path).may_hold(reference.file_id);
            }
            let Ok(file) = reader.parse(path) else { return true };
            let is_nested = || {
                let saved = scenes.get(reader, path).ok();
                saved.is_none_or(|saved| saved.scene.is_partial() || saved.scene.part(reference.file_id).is_some())
            };
            file.document(reference.file_id).is_some() || is_nested()
        })
    }

    fn build_scenes(&mut self) {
        let scenes = settings::build_scenes(&self.reader.disk).unwrap_or_default();
        for scene in scenes.into_iter().filter(|scene| scene.enabled && !scene.path.is_empty()) {
            if scene.guid.and_then(|guid| self.usage.asset(guid)).is_none() {
                self.build_scene(BUILD_SETTINGS, &scene.path);
            }
        }
    }

    fn build_scene(&mut self, list: &str, scene: &str) {
        let mut absent = self.reader.packages().absent();
        let is_in_absent_package =
            absent.any(|package| paths::below(scene, &format!("Packages/{}", package.name)).is_some());
        if self.reader.locate(scene).is_none() && !is_in_absent_package {
            self.page
                .add(|| json!(Finding::new("missing-scene", list, format!("The build scene {scene} is missing."))));
        }
    }
}
