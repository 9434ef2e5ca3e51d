//! A project's own studio file, and how it differs from the one that was accepted.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use scenegate_gate::{AllowlistEntry, Digest, Failure};
use scenegate_home::Rules;
use scenegate_home::studio::{Accepted, STUDIO_FILE, StudioFile};
use scenegate_sandbox::Origin;
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, read};
use serde_json::json;

use crate::finder::Search;
use crate::signature::{self, Claim, Namespace, Signature, Signed, SigningKey};
use crate::{bundle, invalid};

const MAX_BYTES: usize = 1 << 20;

/// Read once, so that what is checked, shown and accepted is the same.
pub struct ProjectFile {
    pub path: PathBuf,
    /// Without a BOM and with LF, so that its digest and its signature survive a checkout on Windows.
    pub text: String,
    as_saved: Vec<u8>,
    signature: Claim,
}

impl ProjectFile {
    /// `None` if the project has none.
    pub fn read(project: &Path) -> Result<Option<Self>, Failure> {
        let (path, name) = (project.join(STUDIO_FILE), Path::new(STUDIO_FILE));
        let Some(as_saved) = read_inside(project, name).cannot_be("read", &path).map_err(invalid)? else {
            return Ok(None);
        };
        let text = signature::plain(&read::utf8(as_saved.clone()).cannot_be("read", &path).map_err(invalid)?);
        let signature = match read_inside(project, &signature::file_beside(name)) {
            Ok(bytes) => bytes.map_or_else(signature::none, |bytes| Signature::parse(&bytes, Namespace::Studio)),
            Err(error) => Err(format!("its signature cannot be read: {error}")),
        };
        Ok(Some(Self { path, text, as_saved, signature }))
    }

    /// Replaces the project's file, and its signature or the lack of one.
    pub fn write(project: &Path, text: &str, key: Option<&SigningKey>) -> Result<(), Failure> {
        let signature = key.map(|key| sign(text, key)).transpose()?;
        write_inside(project, Path::new(STUDIO_FILE), Some(text))?;
        write_inside(project, &signature::file_beside(Path::new(STUDIO_FILE)), signature.as_deref())
    }

    pub fn sign(&self, project: &Path, key: &SigningKey) -> Result<(), Failure> {
        write_inside(project, &signature::file_beside(Path::new(STUDIO_FILE)), Some(&sign(&self.text, key)?))
    }

    pub fn parse(&self) -> Result<StudioFile, Failure> {
        StudioFile::parse(&self.text).map_err(|why| invalid(format!("{} is not valid: {why}", self.path.display())))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.text.as_bytes())
    }

    /// Also takes what `sha256sum` prints.
    pub fn has_digest(&self, digest: Digest) -> bool {
        digest == self.digest() || digest == Digest::of(&self.as_saved)
    }

    pub fn signed(&self, rules: &Rules) -> Signed {
        let matches =
            |signature: &Signature| signature.matches(self.text.as_bytes()) || signature.matches(&self.as_saved);
        Signed::judge(&self.signature, rules, matches)
    }
}

/// One sentence for each way in which this machine is not as the project's file says. It asks no server.
pub fn drift(file: Option<&ProjectFile>, accepted: Option<&Accepted>, search: Search<'_>) -> Vec<String> {
    let accepted = match (file, accepted) {
        (None, None) => return Vec::new(),
        (Some(_), None) => return vec!["The project's studio file has not been accepted.".into()],
        (None, Some(_)) => return vec!["The project's studio file is gone, and the accepted one still holds.".into()],
        (Some(file), Some(accepted)) if file.text != accepted.text => {
            return vec!["The project's studio file has changed since it was accepted.".into()];
        }
        (Some(_), Some(accepted)) => accepted,
    };
    if !accepted.is_vouched_for(&search.rules.config.publishers) {
        return vec![
            "The studio file's signer is no longer a studio publisher, so its plugins and entries have ended.".into(),
        ];
    }
    let Some(studio) = search.studio() else { return Vec::new() };
    let faults = studio.plugins.iter().filter_map(|(plugin, file)| {
        let (name, origin) = (&plugin.name, Origin::Project(file.clone(), plugin.sha256));
        if let Err(why) = origin.read(search.rules.policy.limits.component_bytes()) {
            return Some(format!("The studio's plugin {name} cannot be loaded: {why}."));
        }
        match search.verify(name, origin) {
            Ok(verified) => (verified.signer.is_none() && studio.goes_by_publisher(name)).then(|| {
                format!("The studio file allows {name} by its publisher, and no known publisher has signed it.")
            }),
            Err(failure) => Some(failure.message.clone()),
        }
    });
    faults.collect()
}

/// All that a file installs, grants and restricts, one thing to a line. Its own text is quoted, and cannot begin a line.
pub fn describe(file: &StudioFile) -> Result<Vec<String>, Failure> {
    let plugins =
        file.plugins.iter().map(|plugin| format!("plugin {}, sha256 {}", json!(plugin.source), plugin.sha256));
    let profiles = file.profile_lines().map_err(invalid)?.into_iter();
    let profiles = profiles.map(|(name, rules)| format!("profile {name} = {}", rules.replace('\n', "\\n")));
    let default = file.default_profile.iter().map(|name| format!("default profile {}", json!(name)));
    let grants = file.grants.iter().map(|(plugin, grant)| format!("grant to {plugin} {}", json!(grant)));
    Ok(plugins.chain(file.read_only.iter().map(describe_entry)).chain(grants).chain(profiles).chain(default).collect())
}

/// The lines that went, marked `-`, and those that came, marked `+`.
pub fn differences(old: &StudioFile, new: &StudioFile) -> Result<Vec<String>, Failure> {
    let (old, new) = (describe(old)?, describe(new)?);
    let went = old.iter().filter(|line| !new.contains(line)).map(|line| format!("- {line}"));
    Ok(went.chain(new.iter().filter(|line| !old.contains(line)).map(|line| format!("+ {line}"))).collect())
}

fn describe_entry(entry: &AllowlistEntry) -> String {
    let conditions = [
        entry.sha256.map(|pin| format!("pinned to {pin}")),
        entry.publisher.as_ref().map(|publisher| format!("signed by {}", json!(publisher))),
        entry.asks.as_ref().map(|asks| format!("asking at most {}", json!(asks))),
        (!entry.has_conditions()).then(|| "whatever has that name, even an Editor's own code".into()),
    ];
    format!("read-only {}, {}", json!(entry.tool), Vec::from_iter(conditions.into_iter().flatten()).join(", "))
}

fn sign(text: &str, key: &SigningKey) -> Result<String, Failure> {
    key.sign(Namespace::Studio, text.as_bytes())?.to_text()
}

/// No link leads out of the project.
fn read_inside(project: &Path, name: &Path) -> io::Result<Option<Vec<u8>>> {
    let folder = bundle::open_folder(project, None)?;
    let metadata = match folder.metadata(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        metadata => metadata?,
    };
    read::check_readable(metadata.is_file(), metadata.len(), MAX_BYTES)?;
    read::at_most(folder.open(name)?, MAX_BYTES).map(Some)
}

/// `None` removes the file.
fn write_inside(project: &Path, name: &Path, text: Option<&str>) -> Result<(), Failure> {
    let write = || {
        let (parent, file) = name.parent().zip(name.file_name()).ok_or(ErrorKind::IsADirectory)?;
        let project = bundle::open_folder(project, None)?;
        project.create_dir_all(parent)?;
        match text {
            Some(text) => {
                write::replace_in(&project.open_dir(parent)?, file.as_ref(), text.as_bytes(), Readers::AsBeforeOrUsual)
            }
            None if project.exists(name) => project.remove_file(name),
            None => Ok(()),
        }
    };
    write().cannot_be("written", &project.join(name)).map_err(invalid)
}
