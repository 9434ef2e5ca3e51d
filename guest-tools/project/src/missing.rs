//! `project.missingReferences`

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use scenegate_sdk::{Context, Result, Value, json};
use scenegate_unity_files::scene::SceneError;
use scenegate_unity_files::settings::{self, BUILD_SETTINGS};
use scenegate_unity_files::{Absences, Document, Guid, Hidden, ReadError, Reference, UnityFile, Wanted, known, paths};
use serde::Serialize;

use crate::places::{Places, Role, Trail, role};
use crate::report::{CheckArguments, Finding, Page};
use crate::survey::{Survey, tracked};

const MAX_UNKNOWN: usize = 100;
/// A reference's `type` when an importer makes its target.
const IMPORTED: i64 = 3;
/// The id by which a prefab is referred to as a whole. No document has it.
const WHOLE_PREFAB: i64 = 100_100_000;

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
    survey: &'a Survey<'a>,
    absences: Absences,
    page: Page<Finding>,
    unknown: BTreeMap<(Wanted, Guid), Unknown>,
    /// Whether each object that was looked for in another asset may be there.
    objects: HashMap<Reference, bool>,
}

pub fn run(context: &Context, arguments: CheckArguments) -> Result<Value> {
    let page = arguments.paging.page()?;
    let survey = Survey::new(context)?;
    let is_in_scope = survey.scope(arguments.folder.as_deref())?;
    let settings = survey.walk(&["ProjectSettings"], Hidden::Skip).files;
    let assets = survey.index().assets.iter().filter(|asset| !asset.is_folder).map(|asset| &asset.path);
    let files: Vec<&String> =
        assets.chain(&settings).filter(|path| paths::is_serialised(path) && is_in_scope(path)).collect();

    survey.index().broken_metas().for_each(|warning| survey.warnings.add_detail(warning));
    let absences = survey.absences();
    let mut check = Check { survey: &survey, absences, page, unknown: BTreeMap::new(), objects: HashMap::new() };
    for path in tracked(context, files.iter(), "Checking references") {
        check.file(path);
    }
    if is_in_scope(BUILD_SETTINGS) {
        check.build_scenes();
    }

    if !check.unknown.is_empty() {
        survey.warnings.add(format!(
            "{} assets were not found but may be in packages or folders that are not on disk: see unknown. \
             Open the project in Unity once to fill Library/PackageCache.",
            check.unknown.len()
        ));
    }
    let summary = json!({
        "checked": files.len(),
        "unknown": check.unknown.values().take(MAX_UNKNOWN).collect::<Vec<_>>(),
        "unknownTotal": check.unknown.len(),
    });
    Ok(check.page.finish("findings", summary, survey.warnings.take()))
}

impl Check<'_> {
    fn file(&mut self, path: &str) {
        match self.survey.parse(path) {
            Ok(file) => self.references_in(path, &file),
            Err(error @ (ReadError::Conflict(_) | ReadError::Syntax { .. } | ReadError::Utf16)) => {
                self.page.add(|| Finding::new("broken-file", path, format!("It {error}.")));
            }
            // Some packages keep JSON in a `.asset` file.
            Err(ReadError::NotYaml) if paths::has_extension(path, &["asset"]) => {}
            Err(error) => self.survey.warnings.add_detail(format!("{path} was not checked: it {error}.")),
        }
    }

    fn references_in(&mut self, path: &str, file: &Arc<UnityFile>) {
        let places = Places::new(self.survey, path, file);
        let nests_prefabs =
            paths::has_extension(path, &["prefab"]) && file.documents().any(|one| one.source_prefab().is_some());
        if nests_prefabs && let Err(error @ SceneError::Cycle(_)) = places.scene() {
            self.page.add(|| Finding::new("prefab-cycle", path, format!("It {error}.")));
        }
        for document in file.documents() {
            document.body.for_each_leaf(&mut |trail| {
                if let Some(finding) = self.judge(path, file, &places, document, trail) {
                    self.page.add(|| Finding { place: places.of(document, trail), ..finding });
                }
            });
        }
    }

    fn judge(
        &mut self,
        path: &str,
        file: &UnityFile,
        places: &Places<'_>,
        document: Document<'_>,
        trail: Trail<'_, '_>,
    ) -> Option<Finding> {
        let &(_, leaf) = trail.last()?;
        let reference = leaf.reference()?;
        let is_script = trail.len() == 1 && leaf.key() == "m_Script" && !document.stripped;
        if reference.file_id == 0 {
            let is_component = is_script && document.body.get("m_GameObject").local_id().is_some();
            return is_component.then(|| Finding::new("missing-script", path, "The component has no script."));
        }
        let role = role(document, trail);
        let (wanted, kind, noun) = match role {
            Role::Bookkeeping => return None,
            Role::Source => (Wanted::Prefab, "missing-prefab", "prefab"),
            _ if is_script => (Wanted::Code, "missing-script", "script"),
            _ if [known::SHADER_ID, known::SOURCE_SCRIPT_ID].contains(&reference.file_id)
                || leaf.key() == "m_Shader" =>
            {
                (Wanted::Code, "missing-asset", "shader or script")
            }
            _ if leaf.get("type").integer() == Some(IMPORTED) && i32::try_from(reference.file_id).is_err() => {
                (Wanted::Sprite, "missing-asset", "asset")
            }
            _ => (Wanted::Asset, "missing-asset", "asset"),
        };
        // Unity ignores an override of something that its prefab no longer has.
        let is_stale = || match role {
            Role::Override(change) => {
                places.target(document, change).is_none()
                    && places.scene().as_ref().is_ok_and(|scene| !scene.is_partial())
            }
            _ => false,
        };

        let Some(guid) = reference.guid else {
            let is_gone = file.document(reference.file_id).is_none() && !is_stale();
            let message = || format!("It points at the object {}, which the file does not hold.", reference.file_id);
            return is_gone.then(|| Finding::new("missing-object", path, message()));
        };
        if guid.is_built_in() || known::is_editor_library(guid) {
            return None;
        }
        let finding = match self.survey.asset(guid) {
            Some(asset) if self.may_hold(&asset.path, reference) || is_stale() => return None,
            Some(asset) => {
                let message =
                    format!("It points at the object {}, which {} does not hold.", reference.file_id, asset.path);
                Finding::new("missing-object", path, message)
            }
            None if known::script(reference).or(known::shader(reference)).is_some()
                && !self.absences.is_missing(reference, wanted) =>
            {
                return None;
            }
            None if is_stale() => return None,
            None if self.absences.is_missing(reference, wanted) => {
                Finding::new(kind, path, format!("The {noun} {guid} is missing."))
            }
            None => {
                let first =
                    || Unknown { guid: guid.to_string(), expected: noun, uses: 0, first_used_in: path.to_owned() };
                self.unknown.entry((wanted, guid)).or_insert_with(first).uses += 1;
                return None;
            }
        };
        Some(Finding { guid: Some(guid.to_string()), ..finding })
    }

    /// False only when the asset's objects are all in its file, and this one is not among them.
    fn may_hold(&mut self, path: &str, reference: Reference) -> bool {
        if reference.file_id == WHOLE_PREFAB || !paths::has_extension(path, &["prefab", "asset", "mat", "controller"]) {
            return true;
        }
        let survey = self.survey;
        *self.objects.entry(reference).or_insert_with(|| {
            let Ok(file) = survey.parse(path) else { return true };
            let is_nested = || {
                let scene = survey.expand(path, &file).ok();
                scene.is_none_or(|scene| scene.is_partial() || scene.part(reference.file_id).is_some())
            };
            file.document(reference.file_id).is_some() || is_nested()
        })
    }

    fn build_scenes(&mut self) {
        let scenes = settings::build_scenes(&self.survey.disk).unwrap_or_default();
        for scene in scenes.into_iter().filter(|scene| scene.enabled && !scene.path.is_empty()) {
            let is_in_absent_package = self
                .survey
                .packages
                .absent()
                .any(|package| paths::below(&scene.path, &format!("Packages/{}", package.name)).is_some());
            let exists = scene.guid.and_then(|guid| self.survey.asset(guid)).is_some()
                || self.survey.locate(&scene.path).is_ok();
            if !exists && !is_in_absent_package {
                let message = format!("The build scene {} is missing.", scene.path);
                self.page.add(|| Finding::new("missing-scene", BUILD_SETTINGS, message));
            }
        }
    }
}
