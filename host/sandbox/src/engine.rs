//! wasmtime's settings. The compiler's process and the gateway must agree on those that shape the code.

use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig};

use crate::limiter::{MAX_INSTANCES, MAX_MEMORIES, MAX_TABLE_ELEMENTS};

/// More than the runs that go on at once: the rest is for guests that are describing themselves, or being stopped.
const POOLED_GUESTS: u32 = 128;
/// What a small Rust tool touches is reset by copying, which is quicker than faulting it in again.
const KEPT_RESIDENT_BYTES: usize = 256 << 10;
/// Enough for a Python tool too, where the kernel can say which pages were written.
const KEPT_DIRTY_BYTES: usize = 4 << 20;

pub fn for_compiling() -> wasmtime::Result<Engine> {
    Engine::new(&config())
}

/// A pool saves mapping and unmapping memory for each call. It is tuned for Linux, and needs terabytes of address space.
pub fn for_running() -> wasmtime::Result<Engine> {
    let wants_pool = cfg!(target_os = "linux") && !is_address_space_limited();
    let pooled = wants_pool.then(|| Engine::new(config().allocation_strategy(pool())).ok()).flatten();
    pooled.map_or_else(for_compiling, Ok)
}

fn config() -> Config {
    let mut config = Config::new();
    config.epoch_interruption(true).wasm_memory64(false);
    if is_address_space_limited() {
        // Explicit bounds checks, in place of 4 GiB of address space for each memory.
        config.memory_reservation(0).memory_reservation_for_growth(16 << 20).memory_guard_size(64 << 10);
    }
    config
}

/// Every guest can have its full share at once, so none can take another's.
fn pool() -> PoolingAllocationConfig {
    let (instances, memories) = (MAX_INSTANCES as u32, MAX_MEMORIES as u32);
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(POOLED_GUESTS).total_stacks(POOLED_GUESTS);
    pool.total_core_instances(POOLED_GUESTS * instances)
        .max_core_instance_size(16 << 20)
        .max_component_instance_size(64 << 20);
    pool.total_memories(POOLED_GUESTS * memories).max_memories_per_module(memories);
    pool.total_tables(POOLED_GUESTS * instances).max_tables_per_module(instances).table_elements(MAX_TABLE_ELEMENTS);
    let knows_dirty_pages = PoolingAllocationConfig::is_pagemap_scan_available();
    pool.linear_memory_keep_resident(if knows_dirty_pages { KEPT_DIRTY_BYTES } else { KEPT_RESIDENT_BYTES });
    pool.table_keep_resident(KEPT_RESIDENT_BYTES);
    pool.pagemap_scan(Enabled::Auto).max_unused_warm_slots(16);
    pool
}

/// A child inherits `ulimit -v`, so the compiler sees the same.
fn is_address_space_limited() -> bool {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current.is_some();
    #[cfg(not(target_os = "linux"))]
    false
}
