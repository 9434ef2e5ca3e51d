use wasmtime::ResourceLimiter;

/// A component is several core instances, each with its own tables and perhaps a memory.
const MAX_INSTANCES: usize = 256;
/// Each memory reserves 4 GiB of address space, however small it is.
const MAX_MEMORIES: usize = 16;

/// One budget for all of a run's memories and tables. wasmtime's own limits apply to each alone.
pub struct MemoryBudget {
    remaining: usize,
    pub was_exceeded: bool,
}

impl MemoryBudget {
    pub fn new(bytes: usize) -> Self {
        Self { remaining: bytes, was_exceeded: false }
    }

    fn grow(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit_bytes: usize) -> bool {
        let left = self.remaining.checked_sub(desired.saturating_sub(current).saturating_mul(unit_bytes));
        self.was_exceeded |= left.is_none();
        // Growth past the guest's own maximum fails anyway, and must not be charged.
        let granted = left.filter(|_| maximum.is_none_or(|maximum| desired <= maximum));
        self.remaining = granted.unwrap_or(self.remaining);
        granted.is_some()
    }
}

impl ResourceLimiter for MemoryBudget {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(self.grow(current, desired, maximum, 1))
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(self.grow(current, desired, maximum, size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_INSTANCES
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }
}
