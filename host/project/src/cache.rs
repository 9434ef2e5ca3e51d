use std::collections::HashMap;

use parking_lot::Mutex;

/// Values by path, within a budget of memory. The caller decides whether one is still current.
pub(crate) struct Cache<T> {
    budget: usize,
    state: Mutex<State<T>>,
}

struct State<T> {
    entries: HashMap<String, Entry<T>>,
    weight: usize,
    clock: u64,
}

struct Entry<T> {
    value: T,
    weight: usize,
    last_used: u64,
}

impl<T: Clone> Cache<T> {
    pub fn new(budget: usize) -> Self {
        Self { budget, state: Mutex::new(State { entries: HashMap::new(), weight: 0, clock: 0 }) }
    }

    pub fn get(&self, path: &str) -> Option<T> {
        let state = &mut *self.state.lock();
        let entry = state.entries.get_mut(path)?;
        state.clock += 1;
        entry.last_used = state.clock;
        Some(entry.value.clone())
    }

    pub fn put(&self, path: &str, value: T, weight: usize) {
        let state = &mut *self.state.lock();
        state.weight -= state.entries.remove(path).map_or(0, |old| old.weight);
        if weight > self.budget {
            return;
        }
        // Dropping the older half at once keeps the cost of a `put` constant on average.
        while state.weight + weight > self.budget {
            let mut uses: Vec<u64> = state.entries.values().map(|entry| entry.last_used).collect();
            uses.sort_unstable();
            let middle = uses.get(uses.len().saturating_sub(1) / 2).copied().unwrap_or_default();
            state.entries.retain(|_, entry| entry.last_used > middle);
            state.weight = state.entries.values().map(|entry| entry.weight).sum();
        }
        state.clock += 1;
        state.weight += weight;
        state.entries.insert(path.to_owned(), Entry { value, weight, last_used: state.clock });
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
