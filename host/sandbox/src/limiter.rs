use wasmtime::ResourceLimiterAsync;

/// A component is several core instances, each with its own tables and perhaps a memory.
pub const MAX_INSTANCES: usize = 256;
/// Each memory reserves 4 GiB of address space, however small it is.
pub const MAX_MEMORIES: usize = 16;
pub const MAX_TABLE_ELEMENTS: usize = 1 << 20;
/// One instruction can copy all of a guest's memory, with no chance to interrupt it. Past this, it needs its own thread.
const MAX_BYTES_ON_A_SHARED_THREAD: usize = 8 << 20;

/// One budget for all of a run's memories and tables. wasmtime's own limits apply to each alone.
pub struct MemoryBudget {
    total: usize,
    pub remaining: usize,
    pub was_exceeded: bool,
}

impl MemoryBudget {
    pub fn new(bytes: usize) -> Self {
        Self { total: bytes, remaining: bytes, was_exceeded: false }
    }

    async fn grow(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit_bytes: usize) -> bool {
        let left = self.remaining.checked_sub(desired.saturating_sub(current).saturating_mul(unit_bytes));
        self.was_exceeded |= left.is_none();
        // Growth past the guest's own maximum fails anyway, and must not be charged.
        let granted = left.filter(|_| maximum.is_none_or(|maximum| desired <= maximum));
        let was_small = self.is_small();
        self.remaining = granted.unwrap_or(self.remaining);
        if was_small && !self.is_small() {
            tokio::task::yield_now().await;
        }
        granted.is_some()
    }

    fn is_small(&self) -> bool {
        self.total - self.remaining <= MAX_BYTES_ON_A_SHARED_THREAD
    }
}

#[wasmtime_wasi::async_trait]
impl ResourceLimiterAsync for MemoryBudget {
    async fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(current, desired, maximum, 1).await)
    }

    async fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(self.grow(current, desired, maximum, size_of::<usize>()).await)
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
