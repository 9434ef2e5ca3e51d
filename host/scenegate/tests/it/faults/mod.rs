//! A seeded simulation of the bridge and its gateways. The seed fixes each thread's choices; the threads' order is the machine's.
//!
//! `SCENEGATE_SIMULATED_CALLS=100000` makes it long, and `SCENEGATE_SIMULATION_SEED` makes it different.

mod caller;
mod editor;
mod hosts;
mod network;
mod person;
mod verdict;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use editor::Kind;
use hosts::{Ending, Host, Rules, Succession};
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
    /// Callers wait here for the next gateway, so that each gets its share however fast the calls go.
    calls_released: AtomicUsize,
    is_over: AtomicBool,
    /// Each Editor's sessions, oldest first.
    sessions: Mutex<[Vec<String>; EDITORS.len()]>,
    /// The Editors that ran each change, by the change's name.
    runs: Mutex<HashMap<String, Vec<usize>>>,
    /// The names of the changes that the person has said yes to.
    approved: Mutex<HashSet<String>>,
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

/// Ends the Editors and the person, also when a test fails.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Makes `calls` calls amid faults, while each of `successions` replaces the gateway once, and checks what came of them.
/// Gives how often each thing happened.
fn simulate(calls: usize, mut rng: Rng, successions: &[Succession]) -> BTreeMap<String, usize> {
    let scratch = &hosts::machine();
    let world = &World {
        network: Network::new(Host::serve(scratch, Rules::WIDEST)),
        folders: (0..EDITORS.len()).map(|index| scratch.project(&format!("Game {index}"))).collect(),
        calls,
        next_call: AtomicUsize::new(0),
        calls_released: AtomicUsize::new(0),
        is_over: AtomicBool::new(false),
        sessions: Mutex::default(),
        runs: Mutex::default(),
        approved: Mutex::default(),
        tally: Mutex::default(),
    };
    let made = thread::scope(|scope| {
        let _over = SetOnDrop(&world.is_over);
        for (index, rng) in (0..EDITORS.len()).map(|index| (index, rng.fork())) {
            scope.spawn(move || editor::run(world, index, rng));
        }
        let persons_rng = rng.fork();
        scope.spawn(move || person::run(world, persons_rng));
        let callers: Vec<_> =
            (0..CALLERS).map(|_| rng.fork()).map(|rng| scope.spawn(move || caller::run(world, rng))).collect();
        let share = calls / (successions.len() + 1);
        for (launch, succession) in (1..).zip(successions) {
            let succeed = succession.prepare(scratch);
            world.calls_released.store(launch * share, Ordering::Relaxed);
            // Each caller holds one number before it calls.
            let moment = launch * share + CALLERS - rng.usize(CALLERS..=CALLERS.max(share / 2));
            while world.next_call.load(Ordering::Relaxed) < moment && !callers.iter().any(|caller| caller.is_finished())
            {
                thread::sleep(Duration::from_millis(1));
            }
            world.network.replace(succeed);
        }
        world.calls_released.store(calls, Ordering::Relaxed);
        callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect::<Vec<_>>()
    });

    let tally = world.tally.lock().clone();
    println!("{calls} calls through {successions:?}: {tally:#?}");
    assert_eq!(made.len(), calls);
    verdict::check(world, &made, &scratch.read("home/audit.jsonl"));
    tally
}

fn seeded() -> Rng {
    let seed = setting("SCENEGATE_SIMULATION_SEED", 1);
    println!("seed {seed}");
    Rng::with_seed(seed as u64)
}

#[track_caller]
fn assert_happened(tally: &BTreeMap<String, usize>, happenings: impl IntoIterator<Item = impl AsRef<str>>) {
    for happening in happenings {
        let happening = happening.as_ref();
        assert!(tally.contains_key(happening), "the run was too mild to show anything: no {happening}");
    }
}

#[test]
fn amid_faults_no_change_runs_twice_or_elsewhere_every_call_ends_and_the_audit_log_agrees() {
    let calls = setting("SCENEGATE_SIMULATED_CALLS", 1_500);
    let restarts = vec![Succession::Restart(Rules::WIDEST); (calls / MAX_CALLS_PER_LAUNCH).max(2)];
    let tally = simulate(calls, seeded(), &restarts);
    let faults =
        editor::FAULTS.iter().flat_map(|fault| [Kind::Ours, Kind::Stock].map(|kind| format!("{kind:?}: {fault:?}")));
    assert_happened(&tally, faults);
    assert_happened(&tally, ["caller: left", "caller: retried", "reply: done", "reply: outcome-unknown"]);
}

#[test]
fn amid_takeovers_between_different_rules_no_right_widens_and_no_change_runs_twice() {
    let (calls, mut rng) = (setting("SCENEGATE_SIMULATED_CALLS", 800), seeded());
    let mut successions = Vec::new();
    for _ in 0..calls.div_ceil(MAX_CALLS_PER_LAUNCH) {
        let mut of_serve = Rules::ALL;
        rng.shuffle(&mut of_serve);
        for rules in of_serve {
            // The widest rules come last, so that they meet all that was inherited on the way.
            for own in [rng.choice(Rules::ALL).unwrap(), Rules::WIDEST] {
                successions.push(Succession::Takeover(rng.choice([Ending::Killed, Ending::Stopped]).unwrap(), own));
            }
            successions.push(Succession::Displacement(rules));
        }
    }
    successions.push(Succession::Takeover(Ending::Killed, Rules::WIDEST));
    let tally = simulate(calls, rng, &successions);
    let expected = ["caller: retried at the next gateway", "person: approved", "reply: done", "reply: refused"];
    assert_happened(&tally, expected);
}
