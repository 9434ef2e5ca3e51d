use std::collections::HashMap;
use std::sync::{Arc, Weak};

use lru::LruCache;
use parking_lot::Mutex;

/// Values by path, within a budget of memory. The caller decides whether one is still current.
pub(crate) struct Cache<T> {
    budget: usize,
    state: Mutex<State<T>>,
    makers: Mutex<HashMap<String, Weak<Mutex<()>>>>,
}

struct State<T> {
    /// Each value with its weight.
    entries: LruCache<String, (T, usize)>,
    weight: usize,
}

impl<T: Clone> Cache<T> {
    pub fn new(budget: usize) -> Self {
        let state = Mutex::new(State { entries: LruCache::unbounded(), weight: 0 });
        Self { budget, state, makers: Mutex::default() }
    }

    /// Runs `make` while nobody else does for this path, so that callers who come at once share one value.
    pub fn in_turn<R>(&self, path: &str, make: impl FnOnce() -> R) -> R {
        let turn = {
            let mut makers = self.makers.lock();
            makers.retain(|_, turn| turn.strong_count() > 0);
            let turn = makers.get(path).and_then(Weak::upgrade).unwrap_or_default();
            makers.insert(path.to_owned(), Arc::downgrade(&turn));
            turn
        };
        let _held = turn.lock();
        make()
    }

    pub fn get(&self, path: &str) -> Option<T> {
        self.state.lock().entries.get(path).map(|(value, _)| value.clone())
    }

    pub fn put(&self, path: &str, value: T, weight: usize) {
        let state = &mut *self.state.lock();
        state.weight -= state.entries.pop(path).map_or(0, |(_, weight)| weight);
        state.entries.put(path.to_owned(), (value, weight));
        state.weight += weight;
        // The newest stays whatever it weighs, since the largest values are the dearest to make again.
        while state.weight > self.budget
            && state.entries.len() > 1
            && let Some((_, (_, freed))) = state.entries.pop_lru()
        {
            state.weight -= freed;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_value_goes_first() {
        let cache = Cache::new(10);
        cache.put("a", 1, 5);
        cache.put("b", 2, 5);
        cache.get("a");
        cache.put("c", 3, 5);
        assert_eq!(["a", "b", "c"].map(|path| cache.get(path)), [Some(1), None, Some(3)]);
    }

    #[test]
    fn a_value_over_the_budget_is_kept_alone() {
        let cache = Cache::new(10);
        cache.put("a", 1, 5);
        cache.put("b", 2, 11);
        assert_eq!(["a", "b"].map(|path| cache.get(path)), [None, Some(2)]);
    }
}
