use lru::LruCache;
use parking_lot::Mutex;

/// Values by path, within a budget of memory. The caller decides whether one is still current.
pub(crate) struct Cache<T> {
    budget: usize,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// Each value with its weight.
    entries: LruCache<String, (T, usize)>,
    weight: usize,
}

impl<T: Clone> Cache<T> {
    pub fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::new(State { entries: LruCache::unbounded(), weight: 0 }) }
    }

    pub fn get(&self, path: &str) -> Option<T> {
        self.state.lock().entries.get(path).map(|(value, _)| value.clone())
    }

    pub fn put(&self, path: &str, value: T, weight: usize) {
        let state = &mut *self.state.lock();
        state.weight -= state.entries.pop(path).map_or(0, |(_, weight)| weight);
        if weight > self.budget {
            return;
        }
        state.entries.put(path.to_owned(), (value, weight));
        state.weight += weight;
        while state.weight > self.budget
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
    fn a_value_over_the_budget_is_not_kept_and_drops_its_older_version() {
        let cache = Cache::new(10);
        cache.put("a", 1, 5);
        cache.put("a", 2, 11);
        assert_eq!(cache.get("a"), None);
    }
}
