//! A seeded simulation of the bridge. The seed fixes each thread's choices; the threads' order is the machine's.
//!
//! `SCENEGATE_SIMULATED_CALLS=100000` makes it long, and `SCENEGATE_SIMULATION_SEED` makes it different.

mod caller;
mod editor;
mod network;
mod verdict;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use crate::support::Scratch;
use editor::Kind;
use network::Network;

/// The first two have one project name, and so do the last two.
const EDITORS: [Kind; 4] = [Kind::Ours, Kind::Ours, Kind::Stock, Kind::Stock];
const CALLERS: usize = 16;
const TIMEOUT: Duration = Duration::from_secs(1);
const MAX_CALLS_PER_LAUNCH: usize = 5_000;

struct World {
    network: Network,
    folders: Vec<String>,
    calls: usize,
    next_call: AtomicUsize,
    is_over: AtomicBool,
    /// Each Editor's sessions, oldest first.
    sessions: Mutex<[Vec<String>; EDITORS.len()]>,
    /// The Editors that ran each change, by the change's name.
    runs: Mutex<HashMap<String, Vec<usize>>>,
    tally: Mutex<BTreeMap<String, usize>>,
}

impl World {
    fn count(&self, happening: impl Into<String>) {
        *self.tally.lock().entry(happening.into()).or_default() += 1;
    }
}

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

#[test]
fn amid_faults_no_change_runs_twice_or_elsewhere_every_call_ends_and_the_audit_log_agrees() {
    let (calls, seed) = (setting("SCENEGATE_SIMULATED_CALLS", 1_500), setting("SCENEGATE_SIMULATION_SEED", 1));
    let limits = format!("[limits]\ncommand_timeout_ms = {}\nmax_audit_mib = 4000\n", TIMEOUT.as_millis());
    let scratch = Scratch::new().opted_in().config(&limits);
    let world = &World {
        network: Network::new(scratch.serve(&[])),
        folders: (0..EDITORS.len()).map(|index| scratch.project(&format!("Game {index}"))).collect(),
        calls,
        next_call: AtomicUsize::new(0),
        is_over: AtomicBool::new(false),
        sessions: Mutex::default(),
        runs: Mutex::default(),
        tally: Mutex::default(),
    };
    let mut rng = Rng::with_seed(seed as u64);
    let made = thread::scope(|scope| {
        for (index, rng) in (0..EDITORS.len()).map(|index| (index, rng.fork())) {
            scope.spawn(move || editor::run(world, index, rng));
        }
        let callers: Vec<_> =
            (0..CALLERS).map(|_| rng.fork()).map(|rng| scope.spawn(move || caller::run(world, rng))).collect();
        let span = MAX_CALLS_PER_LAUNCH.min(calls / 2);
        let mut restart_at = rng.usize(span / 2..=span);
        while !callers.iter().all(|caller| caller.is_finished()) {
            if (restart_at..calls).contains(&world.next_call.load(Ordering::Relaxed)) {
                world.network.restart(&scratch);
                world.count("gateway: killed");
                restart_at += rng.usize(span / 2..=span);
            }
            thread::sleep(Duration::from_millis(5));
        }
        world.is_over.store(true, Ordering::Relaxed);
        callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect::<Vec<_>>()
    });

    let tally = world.tally.lock().clone();
    println!("seed {seed}, {calls} calls: {tally:#?}");
    assert_eq!(made.len(), calls);
    verdict::check(world, &made, &scratch.read("home/audit.jsonl"));
    let faults =
        editor::FAULTS.iter().flat_map(|fault| [Kind::Ours, Kind::Stock].map(|kind| format!("{kind:?}: {fault:?}")));
    let expected = ["gateway: killed", "caller: left", "caller: retried", "reply: done", "reply: outcome-unknown"];
    for happening in faults.chain(expected.map(String::from)) {
        assert!(tally.contains_key(&happening), "the run was too mild to show anything: no {happening}");
    }
}
