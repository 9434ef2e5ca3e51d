//! Crashes.

use std::process::Stdio;
use std::time::Instant;

use super::Scratch;

/// Kills the command at a random point of the time that it takes, or as soon as a new file shows in `folder`.
pub fn kill_at_random(
    scratch: &Scratch,
    folder: &str,
    rounds: usize,
    command: impl Fn(usize) -> Vec<String>,
    mut check: impl FnMut(usize),
) {
    let start = |round| {
        let words = command(round);
        scratch.command(&words.iter().map(String::as_str).collect::<Vec<_>>()).stdout(Stdio::null()).spawn().unwrap()
    };
    let files = || std::fs::read_dir(scratch.path(folder)).unwrap().count();
    let began = Instant::now();
    assert!(start(0).wait().unwrap().success());
    let (whole, mut random) = (began.elapsed(), fastrand::Rng::with_seed(6));
    check(0);
    for round in 1..rounds {
        let (before, mut process) = (files(), start(round));
        if round % 2 == 0 {
            std::thread::sleep(whole.mul_f64(random.f64()));
        } else {
            while files() == before && process.try_wait().unwrap().is_none() {}
        }
        process.kill().unwrap();
        process.wait().unwrap();
        check(round);
    }
    assert!(start(rounds).wait().unwrap().success());
    check(rounds);
}
