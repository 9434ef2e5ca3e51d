//! What stands against one build's taking the place of another.

use semver::Version;

use crate::registry;
use crate::signature::Signed;

/// Where a build comes from.
pub struct Provenance {
    pub version: Option<String>,
    pub source: Option<String>,
    pub signed: Signed,
}

pub struct Concern {
    pub message: String,
    /// Whether the operator must say that it is meant.
    pub needs_force: bool,
}

pub fn concerns(old: &Provenance, new: &Provenance) -> Vec<Concern> {
    // Damage to a signed plugin does not open its name to others.
    let old_publisher = match &old.signed {
        Signed::By(publisher) | Signed::Mismatch(publisher) => Some(publisher),
        Signed::Missing(_) => None,
    };
    let mut concerns = Vec::new();
    let mut add = |needs_force, message| concerns.push(Concern { message, needs_force });

    if let Some(publisher) = old_publisher.filter(|old| new.signed.publisher().is_none_or(|new| new.key != old.key)) {
        add(true, format!("The installed build is signed by {}, and this one {}.", publisher.name, new.signed));
    }
    if let (Some(was), Some(now)) = (&old.version, &new.version) {
        let is_signed = old_publisher.is_some();
        match parse(was).zip(parse(now)).map(|(was, now)| now.cmp_precedence(&was).is_lt()) {
            Some(true) => add(is_signed, format!("Its version, {now}, is older than the installed {was}.")),
            None if is_signed && was != now => {
                add(
                    true,
                    format!("Its version, {now:?}, cannot be compared with the installed {was:?}, and may be older."),
                );
            }
            _ => {}
        }
    }
    if let (Some(was), Some(now)) = (&old.source, &new.source)
        && place(was) != place(now)
    {
        add(false, format!("It comes from another source: {now}, not {was}."));
    }
    concerns
}

/// Also takes `v1.2` and `3`.
fn parse(version: &str) -> Option<Version> {
    let bare = version.trim().trim_start_matches(['v', 'V']);
    ["", ".0", ".0.0"].iter().find_map(|padding| format!("{bare}{padding}").parse().ok())
}

/// Another tag of one repository is the same source.
fn place(source: &str) -> String {
    let reference = source.starts_with("oci://").then(|| registry::reference(source).ok()).flatten();
    reference.map_or_else(|| source.into(), |reference| format!("{}/{}", reference.registry(), reference.repository()))
}
