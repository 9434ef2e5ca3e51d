//! Reads a `.unitypackage` as a stream. It is a gzipped tar with a folder for each asset, which holds `pathname`,
//! `asset.meta` and, for a file, `asset`. All of it is a stranger's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Component, Path};

use flate2::read::MultiGzDecoder;
use scenegate_gate::names::quote;
use scenegate_gate::{Code, Failure, writable_path};
use scenegate_unity_files::Guid;
use tar::{Archive, Entry, EntryType};

use crate::disk::Disk;
use crate::project::Project;

const MAX_ASSETS: usize = 200_000;
/// An asset has a folder, three files and a preview, and some tools add a header to each.
const MAX_ENTRIES: usize = 10 * MAX_ASSETS;
const MAX_UNPACKED_GIB: u64 = 16;
const MAX_TEXT_BYTES: u64 = 8 << 10;

pub struct Asset {
    /// Where an import would put it.
    pub path: String,
    pub guid: Option<Guid>,
    /// `None` for a folder.
    pub bytes: Option<u64>,
}

/// What has been seen of one asset's folder.
#[derive(Default)]
struct Parts {
    pathname: Option<String>,
    guid: Option<Guid>,
    bytes: Option<u64>,
}

/// Each completes "The package …".
enum Fault {
    Damaged(io::Error),
    TooLarge(String),
    Unsafe(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error)
    }
}

/// Fails for the whole package if any entry would be written outside the project's folders.
pub fn read(project: &Project, path: &str) -> Result<Vec<Asset>, Failure> {
    let folders = read_folders(open(project, path)?);
    let assets = folders.and_then(|folders| {
        let assets = folders.into_iter().filter(|(_, parts)| parts.pathname.is_some());
        let assets = assets.map(|(folder, parts)| parts.into_asset(&folder, project)).collect::<Result<Vec<_>, _>>()?;
        if assets.is_empty() { Err(io::Error::other("it holds no asset").into()) } else { Ok(assets) }
    });
    assets.map_err(|fault| match fault {
        Fault::Damaged(error) => {
            Failure::new(Code::ToolFailed, format!("{path} is not a whole .unitypackage: {error}. Download it again."))
        }
        Fault::TooLarge(limit) => Failure::new(Code::LimitExceeded, format!("{path} holds more than {limit}.")),
        Fault::Unsafe(why) => Failure::new(Code::Refused, format!("{path} is refused: {why}. Do not import it.")),
    })
}

/// The path is judged by its letters first: merely looking at a network path sends credentials to its host.
fn open(project: &Project, path: &str) -> Result<impl Read, Failure> {
    let file = project.root().join(path.replace('\\', "/"));
    let mut folders = project.package_folders.iter().map(|folder| folder.as_path()).chain([project.root()]);
    let Some((folder, below)) = folders.find_map(|folder| Some((folder, file.strip_prefix(folder).ok()?))) else {
        let others: Vec<_> = project.package_folders.iter().map(|folder| folder.display().to_string()).collect();
        let others = others.join(" or ");
        return Err(Failure::invalid(format!(
            "{path} is not read. Move it into the project's folder, or into {others}."
        )));
    };
    let below: Vec<_> = below.iter().map(|step| step.to_string_lossy()).collect();
    let opened = Disk::of_folder("packages", folder).open_file(&format!("packages/{}", below.join("/")));
    opened.map_err(|error| Failure::new(Code::ToolFailed, format!("{path} cannot be read: {error}.")))
}

fn read_folders(file: impl Read) -> Result<BTreeMap<String, Parts>, Fault> {
    let too_many_bytes = || Fault::TooLarge(format!("{MAX_UNPACKED_GIB} GiB"));
    let mut archive = Archive::new(MultiGzDecoder::new(file).take(MAX_UNPACKED_GIB << 30));
    // Nothing may hide behind an end mark, where another unpacker might find it.
    archive.set_ignore_zeros(true);
    let mut folders = BTreeMap::new();
    // Raw, because the library would hold a long name of any length in memory.
    for (count, entry) in archive.entries()?.raw(true).enumerate() {
        let entry = entry?;
        if entry.raw_file_position().saturating_add(entry.size()) > MAX_UNPACKED_GIB << 30 {
            return Err(too_many_bytes());
        }
        note(entry, &mut folders)?;
        if count >= MAX_ENTRIES || folders.len() > MAX_ASSETS {
            return Err(Fault::TooLarge(format!("{MAX_ASSETS} assets")));
        }
    }
    if archive.into_inner().limit() == 0 { Err(too_many_bytes()) } else { Ok(folders) }
}

fn note(mut entry: Entry<'_, impl Read>, folders: &mut BTreeMap<String, Parts>) -> Result<(), Fault> {
    let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
    let refuse = |why: &str| Err(unsafe_entry(&name, why));
    match entry.header().entry_type() {
        EntryType::Regular | EntryType::Directory => {}
        EntryType::XHeader | EntryType::XGlobalHeader if !changes_next_entry(&mut entry)? => return Ok(()),
        _ => return refuse("is a link or another special entry, which Unity never writes"),
    }
    let climbs = Path::new(&name).components().any(|step| !matches!(step, Component::Normal(_) | Component::CurDir));
    if climbs || name.contains(':') {
        return refuse("points outside the package");
    }
    // Windows and macOS unpack names that differ in letter case onto one file.
    let folded = name.to_lowercase();
    let steps: Vec<&str> = folded.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    let &[folder, part @ ("pathname" | "asset.meta" | "asset")] = steps.as_slice() else { return Ok(()) };
    let parts = folders.entry(folder.to_owned()).or_default();
    match part {
        "pathname" if parts.pathname.is_some() => return refuse("is there twice"),
        "pathname" => parts.pathname = Some(head(&mut entry)?.lines().next().unwrap_or_default().to_owned()),
        "asset" => parts.bytes = Some(entry.size()),
        _ => parts.guid = head(&mut entry)?.lines().find_map(|line| Guid::parse(line.strip_prefix("guid:")?.trim())),
    }
    Ok(())
}

/// An extended header with dates and owners is harmless. One with a name or a size hides what the next entry is.
fn changes_next_entry(header: &mut Entry<'_, impl Read>) -> io::Result<bool> {
    let text = head(header)?;
    Ok(header.size() > MAX_TEXT_BYTES || ["path=", " size=", "sparse"].iter().any(|key| text.contains(key)))
}

fn head(entry: &mut impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    entry.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches(scenegate_system::read::BOM).to_owned())
}

fn unsafe_entry(name: &str, why: impl Display) -> Fault {
    Fault::Unsafe(format!("its entry {} {why}", quote(name)))
}

impl Parts {
    fn into_asset(self, folder: &str, project: &Project) -> Result<Asset, Fault> {
        let given = self.pathname.unwrap_or_default();
        let refuse = |why: String| unsafe_entry(&given, format!("may not be written ({})", why.trim_end_matches('.')));
        let path = writable_path(&given).map_err(|why| refuse(format!("the path {why}")))?;
        project.check_links(&path, true).map_err(refuse)?;
        Ok(Asset { path, guid: self.guid.or_else(|| Guid::parse(folder)), bytes: self.bytes })
    }
}
