//! Which files use which assets: the index's mentions, resolved against the project as it is now.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use scenegate_unity_files::{
    Asset, Files, Guid, Hidden, Listing, PACKAGE_CACHE, ReadError, claimed_guids, meta_guid, paths,
};

use super::report;
use crate::index::{Mentions, Rows, Target};
use crate::offline::outcome::{Outcome, failed};
use crate::offline::reader::Reader;

pub struct Usage<'a> {
    pub reader: &'a Reader<'a>,
    /// The files in `ProjectSettings`.
    pub settings: Vec<String>,
    assets: Arc<Rows<Mentions>>,
    /// Of the settings, and of the files that Unity ignores.
    others: Arc<Rows<Mentions>>,
    binary: OnceCell<Arc<Rows<Vec<Guid>>>>,
    /// The GUIDs in metas that Unity cannot read, which their assets will have again once those are mended.
    claimed: HashMap<Guid, &'a Asset>,
    by_path: OnceCell<HashMap<String, &'a Asset>>,
    resources: OnceCell<Vec<(String, &'a Asset)>>,
    shaders: OnceCell<HashMap<String, Vec<&'a Asset>>>,
}

/// What one file uses.
#[derive(Default)]
pub struct Uses<'a> {
    pub assets: Vec<&'a Asset>,
    /// GUIDs that no asset on disk has.
    pub unresolved: Vec<Guid>,
    /// Paths that lead to no asset.
    pub lost_paths: Vec<String>,
}

pub fn is_ignored(path: &str) -> bool {
    path.split('/').any(paths::is_hidden_name)
}

/// The name by which `Resources.Load` finds a file.
pub fn resource_name(path: &str) -> Option<String> {
    let folded = paths::fold(path);
    let (_, name) = folded.rsplit_once("/resources/")?;
    Some(without_extension(name))
}

pub fn without_extension(path: &str) -> String {
    [paths::parent(path), paths::stem(path)].join("/").trim_start_matches('/').to_owned()
}

impl<'a> Usage<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Outcome<Self> {
        report::begin(reader)?;
        let (own, index, disk) = (reader.own(), &reader.caches.index, &reader.disk);
        let roots: Vec<&str> =
            own.listing.hidden_folders.iter().map(String::as_str).chain(["ProjectSettings"]).collect();
        let mut others = Listing::walk(disk, &roots, Hidden::Include);
        others.unread.iter().for_each(|(_, warning)| reader.warnings.add_detail(warning));
        let settings = others.files.iter().filter(|path| !is_ignored(path)).cloned().collect();
        others.files.extend(own.listing.hidden_files.iter().cloned());

        let broken = own
            .index
            .assets
            .iter()
            .filter(|asset| asset.guid.as_ref().is_err_and(|error| *error != ReadError::NotFound));
        let claims = |asset: &'a Asset| {
            claimed_guids(disk, &format!("{}.meta", asset.path)).into_iter().map(move |guid| (guid, asset))
        };
        Ok(Self {
            reader,
            settings,
            assets: index.mentions(disk, reader.own_files()),
            others: index.unwatched_mentions(disk, &others.files),
            binary: OnceCell::new(),
            claimed: broken.flat_map(claims).collect(),
            by_path: OnceCell::new(),
            resources: OnceCell::new(),
            shaders: OnceCell::new(),
        })
    }

    /// The asset that a caller named, as it is spelled on disk, and its GUID.
    pub fn target(&self, path: &str) -> Outcome<(String, Guid)> {
        let (reader, path) = (self.reader, paths::asset_of_meta(path).unwrap_or(path));
        // A deleted asset's meta still tells what used it.
        let meta = report::locate(reader, &format!("{path}.meta"));
        let meta = meta.or_else(|_| report::locate(reader, path).map(|path| format!("{path}.meta")))?;
        let path = paths::asset_of_meta(&meta).unwrap_or(path).to_owned();
        match reader.disk.size(&meta).map_err(ReadError::from).and_then(|_| meta_guid(&reader.disk, &meta)) {
            Ok(guid) => Ok((path, guid)),
            Err(ReadError::NotFound) => {
                Err(failed(format!("{path} has no .meta file, so it has no GUID. Unity makes one when it imports it.")))
            }
            Err(error) => Err(failed(format!("{meta} {error}."))),
        }
    }

    /// Every file of the project's own that can mention an asset.
    pub fn files(&self) -> impl Iterator<Item = (&str, Result<&Mentions, &ReadError>)> {
        self.assets.values().chain(self.others.values())
    }

    /// Those of [`Self::files`] that may use one of these assets.
    pub fn candidates(
        &self,
        guids: impl Iterator<Item = Guid>,
    ) -> impl Iterator<Item = (&str, Result<&Mentions, &ReadError>)> {
        let positions = self.reader.caches.index.backlinks(&self.assets).candidates(guids);
        positions.into_iter().filter_map(|position| self.assets.at(position)).chain(self.others.values())
    }

    pub fn mentions(&self, path: &str) -> Result<&Mentions, ReadError> {
        match self.assets.get(path) {
            Err(ReadError::NotFound) => self.others.get(path),
            found => found,
        }
    }

    /// The GUIDs in one of [`Self::files`], in text or in binary.
    pub fn guids<'b>(&'b self, path: &str, mentions: &'b Mentions) -> impl Iterator<Item = (Guid, bool)> + use<'b> {
        let found = mentions.is_binary.then(|| self.reader.warnings.or_warn(path, self.binary().get(path))).flatten();
        mentions.guids.iter().copied().chain(found.into_iter().flatten().map(|&guid| (guid, false)))
    }

    fn binary(&self) -> &Rows<Vec<Guid>> {
        self.binary.get_or_init(|| {
            let reader = self.reader;
            let files = self.candidates(std::iter::empty()).filter(|(_, one)| one.is_ok_and(|one| one.is_binary));
            let files: Vec<String> = files.map(|(path, _)| path.to_owned()).collect();
            let (own, cached) = (&reader.own().index, &reader.cached_packages().index);
            let assets = own.assets.iter().chain(&own.orphans).chain(&cached.assets);
            let mut known: Vec<Guid> =
                assets.filter_map(|asset| asset.guid.clone().ok()).chain(self.claimed.keys().copied()).collect();
            known.extend(reader.project.check().into_iter().flat_map(|check| check.former_assets.keys()));
            known.sort_unstable();
            known.dedup();
            reader.caches.index.binary_mentions(&reader.disk, &files, &known)
        })
    }

    fn own_assets(&self, guid: Guid) -> impl Iterator<Item = &'a Asset> + use<'a> {
        self.reader.own().index.with_guid(guid).chain(self.claimed.get(&guid).copied())
    }

    pub fn asset(&self, guid: Guid) -> Option<&'a Asset> {
        self.own_assets(guid).next().or_else(|| self.reader.cached_packages().index.with_guid(guid).next())
    }

    /// The GUIDs by which files may point at an asset.
    pub fn guids_of(&self, asset: &Asset) -> Vec<Guid> {
        let claimed = self.claimed.iter().filter(|(_, owner)| owner.path == asset.path).map(|(&guid, _)| guid);
        asset.guid.clone().into_iter().chain(claimed).collect()
    }

    /// Everything below a folder, wherever that lies.
    pub fn under(&self, folder: &str) -> Vec<&'a Asset> {
        let is_cached = paths::below(folder, PACKAGE_CACHE).is_some();
        if is_cached { self.reader.cached_packages() } else { self.reader.own() }.index.under(folder).collect()
    }

    pub fn uses(&self, path: &str) -> Result<Uses<'a>, ReadError> {
        let mut uses = Uses::default();
        if !Mentions::may_be_in(path) {
            return Ok(uses);
        }
        // The package cache is large and seldom asked about, so its files are read only when they are reached.
        let unindexed =
            paths::below(path, PACKAGE_CACHE).map(|_| Mentions::read(&self.reader.disk, path)).transpose()?;
        let (mentions, guids): (_, Vec<_>) = match &unindexed {
            Some(mentions) if mentions.is_binary => return Err(ReadError::Binary),
            Some(mentions) => (mentions, mentions.guids.to_vec()),
            None => self.mentions(path).map(|mentions| (mentions, self.guids(path, mentions).collect()))?,
        };
        for (guid, is_keyed) in guids {
            let before = uses.assets.len();
            uses.assets.extend(self.own_assets(guid));
            if uses.assets.len() == before && is_keyed {
                match self.asset(guid) {
                    Some(asset) => uses.assets.push(asset),
                    None => uses.unresolved.push(guid),
                }
            }
        }
        for link in &mentions.links {
            match (self.linked(path, &link.target), &link.target) {
                (found, Target::Path(lost) | Target::Url(lost, None)) if found.is_empty() => {
                    uses.lost_paths.push(lost.clone())
                }
                (found, _) => uses.assets.extend(found),
            }
        }
        Ok(uses)
    }

    /// The files that a path or a name in the file `from` stands for.
    pub fn linked(&self, from: &str, target: &Target) -> Vec<&'a Asset> {
        match target {
            Target::Url(_, Some(guid)) if let Some(asset) = self.asset(*guid) => vec![asset],
            Target::Path(path) | Target::Url(path, _) => {
                let path = path.replace('\\', "/");
                let beside = (!path.starts_with('/')).then(|| format!("{}/{path}", paths::parent(from)));
                beside.into_iter().chain([path]).find_map(|path| self.file_at(&path)).into_iter().collect()
            }
            Target::Shader(name) => self.shaders().get(name).cloned().unwrap_or_default(),
            Target::Resource(name) => {
                let name = paths::fold(name.trim_matches('/'));
                let bare = without_extension(&name);
                let fits = |own: &str| own == bare || name.is_empty() || paths::below(own, &name).is_some();
                self.resources().iter().filter(|(own, _)| fits(own)).map(|&(_, asset)| asset).collect()
            }
        }
    }

    fn file_at(&self, path: &str) -> Option<&'a Asset> {
        let mut steps = Vec::new();
        for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
            if step == ".." {
                steps.pop()?;
            } else {
                steps.push(step);
            }
        }
        let mut path = steps.join("/");
        if let ["Packages", name, rest @ ..] = steps.as_slice()
            && let Some(folder) = self
                .reader
                .packages()
                .all()
                .find(|package| package.name == *name)
                .and_then(|package| package.folder.as_ref())
        {
            path = format!("{folder}/{}", rest.join("/"));
        }
        let found = match paths::below(&path, PACKAGE_CACHE) {
            Some(_) => self.reader.cached_packages().index.at(&path),
            None => self.reader.own().index.at(&path).or_else(|| self.by_path().get(&paths::fold(&path)).copied()),
        };
        found.filter(|asset| !asset.is_folder)
    }

    fn own_files(&self) -> impl Iterator<Item = &'a Asset> + use<'a> {
        self.reader.own().index.assets.iter().filter(|asset| !asset.is_folder)
    }

    fn by_path(&self) -> &HashMap<String, &'a Asset> {
        self.by_path.get_or_init(|| self.own_files().map(|asset| (paths::fold(&asset.path), asset)).collect())
    }

    fn resources(&self) -> &[(String, &'a Asset)] {
        self.resources
            .get_or_init(|| self.own_files().filter_map(|asset| Some((resource_name(&asset.path)?, asset))).collect())
    }

    fn shaders(&self) -> &HashMap<String, Vec<&'a Asset>> {
        self.shaders.get_or_init(|| {
            let mut shaders: HashMap<String, Vec<&Asset>> = HashMap::new();
            for (path, name) in
                self.assets.readable().filter_map(|(path, mentions)| Some((path, mentions.shader_name.as_deref()?)))
            {
                shaders.entry(name.to_owned()).or_default().extend(self.reader.own().index.at(path));
            }
            shaders
        })
    }
}
