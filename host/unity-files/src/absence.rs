//! Tells an asset that is missing from one that may be in a package that is not on disk.

use std::collections::HashSet;

use crate::{AssetIndex, Files, Guid, Packages, Reference, known, settings};

/// What a reference expects to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Prefab,
    /// Such as a material, a texture or a mesh.
    Asset,
    /// An imported object with a hashed id, as Unity's default sprites have.
    Sprite,
    /// A script, or a shader, which packages supply as freely.
    Code,
}

/// Tools for the Editor, by the start of their name. A project's files point at nothing in them but scripts.
const CODE_ONLY: &[&str] = &[
    "com.unity.2d.common",
    "com.unity.2d.tilemap",
    "com.unity.addressables",
    "com.unity.ads",
    "com.unity.ai.navigation",
    "com.unity.analytics",
    "com.unity.burst",
    "com.unity.collab-proxy",
    "com.unity.collections",
    "com.unity.editorcoroutines",
    "com.unity.ext.nunit",
    "com.unity.ide.",
    "com.unity.mathematics",
    "com.unity.multiplayer.center",
    "com.unity.nuget.",
    "com.unity.package-manager-ui",
    "com.unity.performance.",
    "com.unity.purchasing",
    "com.unity.scriptablebuildpipeline",
    "com.unity.settings-manager",
    "com.unity.sysroot",
    "com.unity.test-framework",
    "com.unity.testtools.",
    "com.unity.textmeshpro",
    "com.unity.timeline",
    "com.unity.toolchain.",
    "com.unity.ugui",
    "com.unity.visualscripting",
    "com.unity.xr.legacyinputhelpers",
];

/// Packages with materials, textures and settings to point at, but no prefabs to place.
const WITHOUT_PREFABS: &[&str] = &[
    "com.unity.2d.",
    "com.unity.cinemachine",
    "com.unity.inputsystem",
    "com.unity.postprocessing",
    "com.unity.probuilder",
    "com.unity.recorder",
    "com.unity.render-pipelines.",
    "com.unity.rendering.",
    "com.unity.searcher",
    "com.unity.shadergraph",
    "com.unity.visualeffectgraph",
];

/// A package may hold this kind of asset, and each later kind.
fn first_kind_in(package: &str) -> Wanted {
    let is_among = |starts: &[&str]| starts.iter().any(|start| package.starts_with(start));
    if is_among(CODE_ONLY) {
        Wanted::Code
    } else if package == "com.unity.2d.sprite" {
        Wanted::Sprite
    } else if is_among(WITHOUT_PREFABS) {
        Wanted::Asset
    } else {
        Wanted::Prefab
    }
}

/// What a project has that cannot be seen.
#[derive(Debug)]
pub struct Absences {
    /// The first kind of asset that may be out of sight.
    unseen_from: Option<Wanted>,
    /// Before 2020, parts of the engine were DLLs inside the Editor's installation.
    has_editor_libraries: bool,
    /// Unity then writes a manifest of its own, which has uGUI and its like.
    lacks_manifest: bool,
    /// The GUIDs that were the project's own, as those of metas whose asset is gone.
    deleted: HashSet<Guid>,
}

impl Absences {
    /// `has_gaps` tells that some of the project's own folders were not read.
    pub fn new(files: &impl Files, packages: &Packages, has_gaps: bool, index: &AssetIndex) -> Self {
        let is_incomplete = !packages.warnings.is_empty() || has_gaps;
        let kinds = packages.absent().map(|package| first_kind_in(&package.name));
        let year = settings::unity_version(files).and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        Self {
            unseen_from: kinds.chain(is_incomplete.then_some(Wanted::Prefab)).min(),
            has_editor_libraries: year.is_none_or(|year| year < 2020),
            lacks_manifest: files.size(crate::packages::MANIFEST).is_err(),
            deleted: index.orphans.iter().filter_map(|orphan| orphan.guid.clone().ok()).collect(),
        }
    }

    /// With more GUIDs that were the project's own, so that no absent package excuses their loss.
    #[must_use]
    pub fn with_deleted(mut self, guids: impl IntoIterator<Item = Guid>) -> Self {
        self.deleted.extend(guids);
        self
    }

    /// For a GUID that no asset has: whether one of the project's own is known to have had it.
    pub fn was_deleted(&self, guid: Guid) -> bool {
        self.deleted.contains(&guid)
    }

    /// Whether a reference to an asset that is not on disk is surely broken.
    pub fn is_missing(&self, reference: Reference, wanted: Wanted) -> bool {
        let Some(guid) = reference.guid.filter(|guid| !self.deleted.contains(guid)) else {
            return true;
        };
        let is_in_library =
            wanted == Wanted::Code && ![known::SOURCE_SCRIPT_ID, known::SHADER_ID].contains(&reference.file_id);
        let may_be_in_editor = known::is_editor_library(guid) || (is_in_library && self.has_editor_libraries);
        let comes_by_default = self.lacks_manifest && known::script(reference).is_some();
        !may_be_in_editor && !comes_by_default && self.unseen_from.is_none_or(|first| wanted < first)
    }
}
