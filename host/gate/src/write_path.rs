//! One entry of a profile's `write_paths`: a glob over whole segments, whatever their letter case or Unicode form.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::names::quote;
use crate::paths::{self, WRITABLE_ROOTS};

const ANY_DEPTH: &str = "**";

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub struct WritePath {
    text: String,
    /// Folded. A name at the end stands for all that is below it too, so `**` follows it.
    folded: String,
    /// `None` is `**`.
    segments: Vec<Option<WildMatch>>,
}

impl TryFrom<String> for WritePath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let folded = paths::fold(text.trim());
        let mut names: Vec<&str> = folded.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
        let is_root =
            |name: &&str| WRITABLE_ROOTS.iter().any(|root| WildMatch::new(name).matches(&root.to_lowercase()));
        if folded.starts_with(['/', '\\']) || !names.first().is_some_and(is_root) || names.contains(&"..") {
            return Err(format!(
                "the path {} can match no file. Start it with one of {}, and use no `..`, as in \"Assets/Sandbox/**\".",
                quote(&text),
                WRITABLE_ROOTS.join(", ")
            ));
        }
        if names.last().is_some_and(|name| !name.contains(['*', '?'])) {
            names.push(ANY_DEPTH);
        }
        let segments = names.iter().map(|name| (*name != ANY_DEPTH).then(|| WildMatch::new(name))).collect();
        Ok(Self { folded: names.join("/"), segments, text })
    }
}

impl WritePath {
    /// As the operator wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As the add-on gets it.
    pub(crate) fn folded(&self) -> &str {
        &self.folded
    }

    /// A folder is covered only together with all that is below it.
    pub fn covers(&self, path: &str, is_folder: bool) -> bool {
        let path = paths::fold(path);
        let names: Vec<&str> = path.split('/').collect();
        // Whether the segments so far can have matched the first `index` names.
        let mut reached: Vec<bool> = (0..=names.len()).map(|index| index == 0).collect();
        for segment in &self.segments {
            let first = reached.iter().position(|is_reached| *is_reached);
            reached = match segment {
                None => (0..=names.len()).map(|index| first.is_some_and(|first| index >= first)).collect(),
                Some(glob) => {
                    let steps = reached.iter().zip(&names).map(|(is_reached, name)| *is_reached && glob.matches(name));
                    std::iter::once(false).chain(steps).collect()
                }
            };
        }
        let is_in_project =
            WRITABLE_ROOTS.iter().any(|root| names.first().is_some_and(|name| name.eq_ignore_ascii_case(root)));
        is_in_project && reached.last() == Some(&true) && (!is_folder || self.segments.last() == Some(&None))
    }
}
