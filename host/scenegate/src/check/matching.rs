//! Knows a finding again after edits that have nothing to do with it.

use std::collections::HashMap;
use std::hash::Hash;

use scenegate_gate::names;

use super::finding::{Description, Finding};

/// Whether each finding is among the known ones. A known one excuses one finding, so a second like it is new.
pub fn match_known(findings: &[Finding], known: &[Description]) -> Vec<bool> {
    let mut pairing = Pairing { findings, is_known: vec![false; findings.len()], unpaired: known.iter().collect() };
    // The closest pairs first, so that of several that are alike, the one that is left over is the new one.
    pairing.pair_by(|one| Some((one.path.clone(), essence(one), one.sentence())));
    pairing.pair_by(|one| Some((one.path.clone(), essence(one))));
    pairing.pair_by(|one| Some((one.file_guid.clone()?, essence(one))));
    pairing.is_known
}

/// What stays the same when lines shift, a list is reordered, or an object with an id is renamed.
pub fn essence(finding: &Description) -> [String; 4] {
    let owner = finding.id.as_ref().or(finding.object.as_ref().filter(|_| finding.guid.is_none()));
    let subject = match &finding.guid {
        Some(guid) => guid.clone(),
        // The reason can name a folder of this machine.
        None if finding.unchecked_path().is_some() => String::new(),
        None => without_numbers(&finding.message),
    };
    [names::fold(&finding.tool), finding.kind.clone(), owner.cloned().unwrap_or_default(), subject]
}

fn without_numbers(message: &str) -> String {
    let words = message.split(|letter: char| !letter.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()))).join(" ")
}

struct Pairing<'a> {
    findings: &'a [Finding],
    is_known: Vec<bool>,
    unpaired: Vec<&'a Description>,
}

impl Pairing<'_> {
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(&Description) -> Option<K>) {
        let mut waiting: HashMap<K, Vec<&mut bool>> = HashMap::new();
        for (finding, is_known) in self.findings.iter().zip(&mut self.is_known).rev().filter(|(_, known)| !**known) {
            if let Some(key) = key(&finding.description) {
                waiting.entry(key).or_default().push(is_known);
            }
        }
        self.unpaired.retain(|known| {
            let partner = key(known).and_then(|key| waiting.get_mut(&key)?.pop());
            partner.map(|is_known| *is_known = true).is_none()
        });
    }
}
