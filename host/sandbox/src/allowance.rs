//! What is left of a run's limits. The tools of other plugins that it calls draw on the same.

use std::time::Duration;

use scenegate_gate::{Code, Failure, Limits};

/// How many runs go on at once at each depth of calls between plugins, the caller's own first. With the memory limit,
/// this bounds what all guests together can take. Each depth has its own, so that no run waits for its caller's place.
pub const RUNS_BY_DEPTH: [usize; 4] = [64, 16, 8, 8];

pub struct Allowance {
    limits: Limits,
    pub(crate) depth: usize,
    pub(crate) own_time: Duration,
    pub(crate) memory_bytes: usize,
    calls: usize,
    requests: usize,
    pub(crate) network_bytes: usize,
}

impl Allowance {
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: *limits,
            depth: 0,
            own_time: limits.guest_timeout(),
            memory_bytes: limits.memory_bytes(),
            calls: limits.editor_calls_per_run(),
            requests: limits.requests_per_run(),
            network_bytes: limits.network_bytes(),
        }
    }

    /// False while the run is that of a tool which another has called.
    pub fn is_outermost(&self) -> bool {
        self.depth == 0
    }

    pub(crate) fn take_call(&mut self) -> Result<(), Failure> {
        let limit = self.limits.editor_calls_per_run();
        take(&mut self.calls, 1).ok_or_else(|| exceeded(format!("{limit} Editor calls (max_editor_calls_per_run)")))
    }

    pub(crate) fn take_request(&mut self) -> Result<(), Failure> {
        let limit = self.limits.requests_per_run();
        take(&mut self.requests, 1).ok_or_else(|| exceeded(format!("{limit} requests (max_requests_per_run)")))
    }

    /// What does not fit uses up the rest, so that a run cannot fetch too much again and again.
    pub fn take_network_bytes(&mut self, bytes: usize) -> Result<(), Failure> {
        take(&mut self.network_bytes, bytes).ok_or_else(|| too_much_traffic(&self.limits))
    }

    pub(crate) fn check_depth(&self) -> Result<(), Failure> {
        let limit = RUNS_BY_DEPTH.len() - 1;
        let message = || format!("Tools may call other plugins' tools at most {limit} deep.");
        (self.depth < limit).then_some(()).ok_or_else(|| Failure::new(Code::LimitExceeded, message()))
    }
}

fn take(left: &mut usize, amount: usize) -> Option<()> {
    let rest = left.checked_sub(amount);
    *left = rest.unwrap_or_default();
    rest.map(drop)
}

pub(crate) fn exceeded(limit: String) -> Failure {
    Failure::new(Code::LimitExceeded, format!("A run may make at most {limit}."))
}

pub(crate) fn too_much_traffic(limits: &Limits) -> Failure {
    let limit = limits.network_bytes() >> 20;
    Failure::new(Code::LimitExceeded, format!("A run may send and receive at most {limit} MiB (max_network_mib)."))
}
