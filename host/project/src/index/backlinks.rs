//! From a GUID to the files that mention it, so that a question about one asset does not go through every file.

use std::collections::BTreeSet;

use rayon::prelude::*;
use scenegate_unity_files::Guid;

use super::mentions::Mentions;
use super::table::Rows;

/// Positions among some rows.
pub struct Backlinks {
    /// Sorted.
    by_guid: Vec<(Guid, usize)>,
    /// The files that their GUIDs do not describe: the binary, the unreadable, and those with paths or names.
    others: Vec<usize>,
}

impl Backlinks {
    pub fn of(rows: &Rows<Mentions>) -> Self {
        let (mut by_guid, mut others) = (Vec::new(), Vec::new());
        for (position, (_, mentions)) in rows.values().enumerate() {
            by_guid.extend(mentions.iter().flat_map(|one| &one.guids).map(|&(guid, _)| (guid, position)));
            if !mentions.is_ok_and(|one| !one.is_binary && one.links.is_empty()) {
                others.push(position);
            }
        }
        by_guid.par_sort_unstable();
        Self { by_guid, others }
    }

    /// The files that may use one of these assets.
    pub fn candidates(&self, guids: impl Iterator<Item = Guid>) -> BTreeSet<usize> {
        let mentioning = guids.flat_map(|guid| {
            let start = self.by_guid.partition_point(|&(other, _)| other < guid);
            self.by_guid.iter().skip(start).take_while(move |&&(other, _)| other == guid).map(|&(_, position)| position)
        });
        mentioning.chain(self.others.iter().copied()).collect()
    }
}
