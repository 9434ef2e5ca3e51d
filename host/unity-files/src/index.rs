//! Which asset has which GUID.

use foldhash::{HashMap, HashMapExt};

use crate::{Files, Guid, Listing, ReadError, paths, yaml};

/// Unity writes the GUID on a meta's second line, so this much is nearly always enough.
const META_HEAD: usize = 128;
const MAX_META_BYTES: u64 = 32 << 20;

/// Every GUID that a meta claims. With conflict markers it has one for each side, and Unity takes neither.
pub fn claimed_guids(files: &impl Files, meta: &str) -> Vec<Guid> {
    let bytes = files.read(meta, MAX_META_BYTES).unwrap_or_default();
    // Without its zero bytes, UTF-16 reads as ASCII.
    let bytes: Vec<u8> = bytes.into_iter().filter(|&byte| byte != 0).collect();
    let values = bytes.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"guid:"));
    values.filter_map(|value| Guid::parse(value.trim_ascii())).collect()
}

/// The GUID in a `.meta` file.
pub fn meta_guid(files: &impl Files, meta: &str) -> Result<Guid, ReadError> {
    let head = files.head(meta, META_HEAD)?;
    guid_in_meta(&head).or_else(|_| guid_in_meta(&files.read(meta, MAX_META_BYTES)?))
}

/// The GUID in the bytes of a `.meta` file.
pub fn guid_in_meta(bytes: &[u8]) -> Result<Guid, ReadError> {
    yaml::text_of(bytes)?
        .split(|&byte| byte == b'\n')
        .find_map(|line| line.strip_prefix(b"guid:"))
        .map(<[u8]>::trim_ascii)
        .and_then(|value| match value {
            [b'"' | b'\'', digits @ .., b'"' | b'\''] => Guid::parse(digits),
            digits => Guid::parse(digits),
        })
        .ok_or(ReadError::NoGuid)
}

/// A file or folder, or the place of one whose meta has outlived it.
#[derive(Clone, Debug)]
pub struct Asset {
    pub path: String,
    pub is_folder: bool,
    /// [`ReadError::NotFound`] when it has no meta.
    pub guid: Result<Guid, ReadError>,
}

#[derive(Debug, Default)]
pub struct AssetIndex {
    /// Sorted by path.
    pub assets: Vec<Asset>,
    /// Metas without an asset.
    pub orphans: Vec<Asset>,
    by_guid: HashMap<Guid, Vec<usize>>,
}

impl AssetIndex {
    /// Pairs a listing's files and folders with their metas, which `guid_of` reads.
    pub fn new(listing: &Listing, mut guid_of: impl FnMut(&str) -> Result<Guid, ReadError>) -> Self {
        let mut metas: HashMap<&str, _> =
            listing.files.iter().filter_map(|meta| Some((paths::asset_of_meta(meta)?, guid_of(meta)))).collect();
        let files = listing.files.iter();
        let files = files.filter(|path| paths::asset_of_meta(path).is_none());
        let mut assets: Vec<Asset> = files
            .map(|path| (path, false))
            .chain(listing.folders.iter().map(|path| (path, true)))
            .map(|(path, is_folder)| Asset {
                path: path.clone(),
                is_folder,
                guid: metas.remove(path.as_str()).unwrap_or(Err(ReadError::NotFound)),
            })
            .collect();
        assets.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        for (path, _) in &listing.unread {
            metas.remove(path.as_str());
        }
        let mut orphans: Vec<Asset> = metas
            .into_iter()
            .filter(|(path, _)| !paths::is_hidden_name(paths::file_name(path)))
            .map(|(path, guid)| Asset { path: path.to_owned(), is_folder: false, guid })
            .collect();
        orphans.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        let mut by_guid: HashMap<Guid, Vec<usize>> = HashMap::with_capacity(assets.len());
        for (position, asset) in assets.iter().enumerate() {
            if let Ok(guid) = asset.guid {
                by_guid.entry(guid).or_default().push(position);
            }
        }
        Self { assets, orphans, by_guid }
    }

    /// The assets with this GUID: one, unless a meta was copied.
    pub fn with_guid(&self, guid: Guid) -> impl Iterator<Item = &Asset> {
        let positions = self.by_guid.get(&guid).into_iter().flatten();
        positions.filter_map(|&position| self.assets.get(position))
    }

    /// A sentence for each meta that is there but gives no GUID, which makes its asset look missing.
    pub fn broken_metas(&self) -> impl Iterator<Item = String> {
        self.assets.iter().filter_map(|asset| match &asset.guid {
            Ok(_) | Err(ReadError::NotFound) => None,
            Err(error) => Some(format!("{}.meta {error}.", asset.path)),
        })
    }

    pub fn at(&self, path: &str) -> Option<&Asset> {
        let order = |asset: &Asset| asset.path.as_str().cmp(path);
        self.assets.get(self.assets.binary_search_by(order).ok()?)
    }

    /// Everything below a folder.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &Asset> {
        let prefix = format!("{folder}/");
        let start = self.assets.partition_point(|asset| asset.path < prefix);
        let rest = self.assets.iter().skip(start);
        rest.take_while(move |asset| asset.path.starts_with(&prefix))
    }
}
