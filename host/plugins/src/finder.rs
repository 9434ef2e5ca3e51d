//! Finds plugins of all three kinds, for the gateway and the commands alike. Nothing is compiled or run.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::{Asks, Digest, Failure, names};
use scenegate_home::studio::Studio;
use scenegate_home::{Home, Rules};
use scenegate_project::enclosing_project;
use scenegate_sandbox::Origin;
use scenegate_system::Stamp;

use crate::executables::{self, Executable};
use crate::found::{BUNDLED, Found, Kind, Scope, project_plugins};
use crate::scripts::{self, Script};
use crate::signature::{Claim, Signature};

const UNITYCTL_FOLDER: &str = ".unityctl/plugins";

/// The folders are looked at for each call, so what was made of them is remembered while their stamps stay.
pub struct Finder {
    pub(crate) user_folder: PathBuf,
    listings: Remembered<Arc<Vec<(String, PathBuf)>>>,
    digests: Remembered<Option<Digest>>,
    pub(crate) signatures: Remembered<Option<Claim>>,
    /// By plugin: the signature that was last checked, the digest of the bytes, and whether the two matched.
    pub(crate) checks: Remembered<Option<(Signature, (Digest, bool))>>,
    pub(crate) first_asks: Remembered<Option<Asks>>,
}

/// The plugins that count under some rules, in some project. Each list is in order of precedence.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub(crate) finder: &'a Finder,
    pub(crate) rules: &'a Rules,
    project: Option<&'a Path>,
}

#[derive(Default)]
pub(crate) struct Remembered<T>(Mutex<HashMap<PathBuf, (Stamp, T)>>);

impl<T: Clone + Default> Remembered<T> {
    pub fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        self.get_if(path, |_| true, make)
    }

    /// For a value that also rests on something other than the file.
    pub fn get_if(&self, path: &Path, holds: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> T {
        let Some(stamp) = Stamp::of(path) else { return T::default() };
        if let Some((_, value)) = self.0.lock().get(path).filter(|(seen, value)| *seen == stamp && holds(value)) {
            return value.clone();
        }
        let is_settled = stamp.is_settled();
        let value = make();
        if is_settled {
            self.0.lock().insert(path.into(), (stamp, value.clone()));
        }
        value
    }
}

impl Finder {
    pub fn new(home: &Home) -> Self {
        let (listings, digests, signatures, checks, first_asks) = Default::default();
        Self { user_folder: home.plugins(), listings, digests, signatures, checks, first_asks }
    }

    pub fn search<'a>(&'a self, rules: &'a Rules, project: Option<&'a Path>) -> Search<'a> {
        Search { finder: self, rules, project }
    }
}

impl<'a> Search<'a> {
    pub fn rules(self) -> &'a Rules {
        self.rules
    }

    /// What the project's accepted studio file adds.
    pub fn studio(self) -> Option<&'a Studio> {
        self.rules.studios.of(self.project?)
    }

    /// Those that are untrusted or shadowed too.
    pub fn all(self) -> Vec<Found> {
        let executables = self.in_plugin_folders(Kind::Executable, executables::claimed_name);
        self.components().chain(self.scripts()).chain(executables).collect()
    }

    /// The first of each name that may be used.
    pub fn in_use(self) -> Vec<Found> {
        let (mut taken, mut plugins) = (HashSet::new(), self.all());
        plugins.retain(|found| self.holds_its_name(found) && taken.insert(found.name.clone()));
        plugins
    }

    pub fn named(self, name: &str) -> Vec<Found> {
        self.all().into_iter().filter(|found| found.name == names::fold(name)).collect()
    }

    /// The WASM plugin that reserves `<name>.*`, whether or not it loads.
    pub fn component(self, name: &str) -> Option<Origin> {
        names::check_plugin_name(name).ok()?;
        self.components().filter(|found| found.name == name).find_map(|found| self.usable_origin(&found))
    }

    pub fn components(self) -> impl Iterator<Item = Found> {
        let named = self.rules.plugin_folders.iter().map(|folder| (Scope::Named, folder.clone()));
        let own = self.project.map(|project| (Scope::Project, project_plugins(project)));
        let files_in = move |(scope, folder): (Scope, PathBuf)| {
            let files = self.finder.listings.get(&folder, || Arc::new(component_files(&folder)));
            (0..files.len()).filter_map(move |index| Some((scope, files.get(index)?.clone())))
        };
        let of_studio = self.studio().into_iter().flat_map(|studio| &studio.plugins);
        let of_studio = of_studio.map(|(plugin, file)| (Scope::Studio, (plugin.name.clone(), file.clone())));
        let of_user = [(Scope::User, self.finder.user_folder.clone())].into_iter().flat_map(files_in);
        let bundled = BUNDLED.iter().map(|(name, _)| (Scope::Bundled, ((*name).to_owned(), PathBuf::new())));
        let all = named.chain(own).flat_map(files_in).chain(of_studio).chain(of_user).chain(bundled);
        all.map(move |(scope, (name, path))| {
            let project = self.project.filter(|_| scope == Scope::Project).map(Path::to_owned);
            Found { name, kind: Kind::Wasm, scope, path, project }
        })
    }

    pub fn scripts(self) -> Vec<Found> {
        self.in_plugin_folders(Kind::Script, scripts::claimed_name)
    }

    /// The script plugin that reserves `<name>.*`, or why it cannot be loaded.
    pub fn script(self, name: &str) -> Option<Result<Script, Failure>> {
        names::check_plugin_name(name).ok()?;
        self.scripts().iter().filter(|found| found.name == name).find_map(|found| self.trusted_script(found))
    }

    /// `None` for a project's plugin that is not trusted, whether or not it could be loaded.
    pub fn trusted_script(self, found: &Found) -> Option<Result<Script, Failure>> {
        match Script::load(found) {
            Ok(script) => self.trusts(found, script.plugin.digest).then_some(Ok(script)),
            Err(error) => (found.scope != Scope::Project).then_some(Err(error)),
        }
    }

    /// Whether these bytes of a plugin may be used.
    pub fn trusts(self, found: &Found, digest: Digest) -> bool {
        found.scope != Scope::Project || self.rules.trusts(&found.name, digest)
    }

    /// An untrusted plugin reserves nothing. Whatever then uses the plugin checks again, on the bytes that it uses.
    pub fn holds_its_name(self, found: &Found) -> bool {
        match found.kind {
            Kind::Wasm => self.usable_origin(found).is_some(),
            _ => found.scope != Scope::Project || self.digest(found).is_ok_and(|digest| self.trusts(found, digest)),
        }
    }

    /// Of a WASM plugin. `None` for a project's that is not trusted.
    pub fn usable_origin(self, found: &Found) -> Option<Origin> {
        if found.scope == Scope::Studio {
            return Some(Origin::Project(found.path.clone(), self.studio()?.plugin(&found.path)?.sha256));
        }
        if found.scope != Scope::Project {
            return Some(origin_of(found));
        }
        // A stranger's file is not even read until its name is trusted.
        self.rules.trusted_digests(&found.name).next()?;
        let digest = self.finder.digests.get(&found.path, || self.digest(found).ok())?;
        self.trusts(found, digest).then(|| Origin::Project(found.path.clone(), digest))
    }

    pub fn digest(self, found: &Found) -> Result<Digest, Failure> {
        Ok(match found.kind {
            Kind::Wasm => Digest::of(&self.component_bytes(found)?),
            Kind::Script => Script::load(found)?.plugin.digest,
            Kind::Executable => Executable::load(found)?.digest,
        })
    }

    /// The digests that an allowlist entry of this plugin may be pinned to.
    pub fn pins(self, found: &Found) -> Vec<Digest> {
        self.digest(found).into_iter().chain(origin_of(found).earlier_builds()).collect()
    }

    /// Of a WASM plugin, trusted or not.
    pub fn component_bytes(self, found: &Found) -> Result<Vec<u8>, Failure> {
        let read = origin_of(found).read(self.rules.policy.limits.component_bytes());
        read.map(|(_, bytes)| bytes).map_err(|why| found.unloadable(&why))
    }

    fn in_plugin_folders(self, kind: Kind, claimed_name: fn(&Found) -> Option<String>) -> Vec<Found> {
        let own = self.project.into_iter().flat_map(|project| {
            [project_plugins(project), project.join(UNITYCTL_FOLDER)].map(|folder| (folder, Some(project.to_owned())))
        });
        // A build agent's HOME can be inside the checkout.
        let unityctl = std::env::home_dir().map(|home| (home.join(UNITYCTL_FOLDER), enclosing_project(&home)));
        let mut found = Vec::new();
        for (folder, project) in own.chain([(self.finder.user_folder.clone(), None)]).chain(unityctl) {
            let scope = if project.is_some() { Scope::Project } else { Scope::User };
            for (name, path) in visible_entries(&folder) {
                let entry = Found { name, kind, scope, path, project: project.clone() };
                found.extend(claimed_name(&entry).map(|name| Found { name, ..entry }));
            }
        }
        found
    }
}

fn origin_of(found: &Found) -> Origin {
    let bundled = BUNDLED.iter().find(|(name, _)| found.scope == Scope::Bundled && *name == found.name);
    bundled.map_or_else(|| Origin::File(found.path.clone()), |(_, bundled)| Origin::Bundled(*bundled))
}

/// The `.wasm` files in a folder, by the name that each claims. Of two spellings, the lower-case one comes first.
pub fn component_files(folder: &Path) -> Vec<(String, PathBuf)> {
    let claim = |(name, path): (String, PathBuf)| Some((names::fold(name.strip_suffix(".wasm")?), path));
    visible_entries(folder).into_iter().rev().filter_map(claim).collect()
}

/// Sorted, each with its name folded, as Windows and macOS compare names. Hidden files are the litter of editors.
fn visible_entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.map(|entry| (names::fold(&entry.file_name().to_string_lossy()), entry.path())).collect();
    entries.retain(|(name, _)| !name.starts_with('.'));
    entries.sort_by(|left, right| left.1.cmp(&right.1));
    entries
}
