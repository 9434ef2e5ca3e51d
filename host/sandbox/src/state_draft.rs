//! A run's view of its plugin's store. Its writes stay here until the gateway decides to keep them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use scenegate_gate::names::quote;
use scenegate_gate::{Code, Failure};

const MAX_KEY_BYTES: usize = 1 << 10;
/// Each entry counts this much beyond its key and value, so that tiny ones cannot fill the host's memory.
const ENTRY_BYTES: usize = 64;

/// A key with its value.
pub type Entry = (String, Vec<u8>);
type Stored = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Default)]
pub enum StateAccess {
    #[default]
    Undeclared,
    /// With the reason.
    Closed(String),
    Open(StateDraft),
}

#[derive(Clone)]
pub struct StateDraft(Arc<Mutex<Entries>>);

pub struct Entries {
    /// As they were when the run began.
    stored: Stored,
    writes: BTreeMap<String, Write>,
    /// Those of `stored` that the run has looked at.
    seen: BTreeSet<String>,
    bytes: usize,
    max_bytes: usize,
}

struct Write {
    /// `None` deletes.
    value: Option<Vec<u8>>,
    /// Of a key that has only been incremented: by how much, so that runs which overlap all count.
    added: Option<u64>,
}

impl StateDraft {
    pub fn new(stored: Stored, max_bytes: usize) -> Self {
        let (writes, seen, bytes) = (BTreeMap::new(), BTreeSet::new(), total_size(&stored));
        Self(Arc::new(Mutex::new(Entries { stored, writes, seen, bytes, max_bytes })))
    }

    pub(crate) fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock()
    }

    pub fn has_writes(&self) -> bool {
        !self.entries().writes.is_empty()
    }

    /// The stored entries on which the run depended.
    pub fn seen(&self) -> Stored {
        let entries = self.entries();
        entries.seen.iter().filter_map(|key| Some((key.clone(), entries.stored.get(key)?.clone()))).collect()
    }

    /// Makes the run's writes in the store as it is by now. After an error, `store` must not be kept.
    pub fn apply_to(&self, store: &mut Stored) -> Result<(), String> {
        let (entries, before) = (self.entries(), total_size(store));
        for (key, Write { value, added }) in &entries.writes {
            let sum = added.and_then(|added| number(store.get(key)?)?.checked_add(added));
            match sum.map(|sum| sum.to_string().into_bytes()).or_else(|| value.clone()) {
                Some(value) => store.insert(key.clone(), value),
                None => store.remove(key),
            };
        }
        entries.check_growth(before, total_size(store)).map_err(|failure| failure.to_string())
    }
}

impl Entries {
    pub fn get(&mut self, key: &str) -> Option<&[u8]> {
        if self.stored.contains_key(key) && !self.writes.contains_key(key) {
            self.seen.insert(key.into());
        }
        self.peek(key)
    }

    /// One key could be named a million times.
    pub fn get_many(&mut self, keys: Vec<String>) -> Result<Vec<Option<Entry>>, Failure> {
        let sizes = keys.iter().map(|key| size(key, self.peek(key)));
        self.check_growth(self.bytes, sizes.fold(0, usize::saturating_add))?;
        Ok(keys.into_iter().map(|key| self.get(&key).map(<[u8]>::to_vec).map(|value| (key, value))).collect())
    }

    pub fn keys(&mut self) -> Vec<String> {
        let known: BTreeSet<String> = self.stored.keys().chain(self.writes.keys()).cloned().collect();
        known.into_iter().filter(|key| self.get(key).is_some()).collect()
    }

    /// `None` deletes.
    pub fn set(&mut self, key: String, value: Option<Vec<u8>>) -> Result<(), Failure> {
        self.write(key, Write { value, added: None })
    }

    /// A number is kept as decimal text, as the wasmtime CLI keeps it.
    pub fn increment(&mut self, key: String, delta: u64) -> Result<u64, Failure> {
        let sum = self.get(&key).map_or(Some(0), number).and_then(|before| before.checked_add(delta));
        let sum =
            sum.ok_or_else(|| Failure::invalid(format!("{} holds no number that can grow so far.", quote(&key))))?;
        let added = self.writes.get(&key).map_or(Some(0), |earlier| earlier.added).map(|added| added + delta);
        self.write(key, Write { value: Some(sum.to_string().into_bytes()), added }).map(|()| sum)
    }

    fn peek(&self, key: &str) -> Option<&[u8]> {
        self.writes.get(key).map_or_else(|| self.stored.get(key).map(Vec::as_slice), |write| write.value.as_deref())
    }

    fn write(&mut self, key: String, write: Write) -> Result<(), Failure> {
        if key.len() > MAX_KEY_BYTES {
            return Err(Failure::new(Code::LimitExceeded, format!("A key may have at most {MAX_KEY_BYTES} bytes.")));
        }
        let bytes = self.bytes - size(&key, self.peek(&key)) + size(&key, write.value.as_deref());
        self.check_growth(self.bytes, bytes)?;
        self.bytes = bytes;
        match write.value.is_some() || self.stored.contains_key(&key) {
            true => self.writes.insert(key, write),
            false => self.writes.remove(&key),
        };
        Ok(())
    }

    /// A store that is over a limit which has been lowered can still shrink.
    fn check_growth(&self, before: usize, after: usize) -> Result<(), Failure> {
        let message =
            || format!("A plugin may keep at most {} MiB for one project (max_state_mib).", self.max_bytes >> 20);
        (after <= self.max_bytes.max(before)).then_some(()).ok_or_else(|| Failure::new(Code::LimitExceeded, message()))
    }
}

fn number(value: &[u8]) -> Option<u64> {
    std::str::from_utf8(value).ok()?.parse().ok()
}

fn size(key: &str, value: Option<&[u8]>) -> usize {
    value.map_or(0, |value| ENTRY_BYTES + key.len() + value.len())
}

fn total_size(store: &Stored) -> usize {
    store.iter().map(|(key, value)| size(key, Some(value))).sum()
}
