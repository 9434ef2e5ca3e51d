//! Random changes of known and unknown reach, among a person's edits and kills: every byte comes back.

use std::process::Stdio;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, json};

use super::rig::*;
use crate::support::*;

const STEPS: usize = 40;
const KILLED_REVERTS: usize = 6;
const NAMES: [&str; 5] = ["a", "Größe", "two words", "日本", "z-9"];
/// The agent works here, and the person in `MINE`.
const THEIRS: &str = "Assets/Game";
const MINE: &str = "Assets/Mine";
const ALL: [&str; 4] = ["--agent", AGENT, "--since", "1h"];

enum Act {
    Write(String, Vec<u8>),
    Delete(String),
    Move(String, String),
}

impl Act {
    fn random(rng: &mut Rng, game: &Game) -> Self {
        let is_theirs = |path: &String| path.starts_with(&format!("{THEIRS}/")) && !path.ends_with(".meta");
        let taken: Vec<String> = game.snapshot().into_keys().filter(is_theirs).collect();
        let (old, new) = (rng.choice(&taken).cloned(), new_path(rng, game));
        match (rng.u8(..8), old) {
            (0..=2, Some(old)) if game.path(&old).is_file() => Self::Write(old, content(rng)),
            (3, Some(old)) => Self::Delete(old),
            (4 | 5, Some(old)) if !new.starts_with(&old) => Self::Move(old, new),
            _ => Self::Write(new, content(rng)),
        }
    }

    /// The call that names its files. It can write only text.
    fn as_request(&mut self, rng: &mut Rng) -> Value {
        match self {
            Self::Write(path, content) => {
                let text = format!("text {}", rng.u32(..));
                *content = text.clone().into();
                overwrite(path, &text)
            }
            Self::Delete(path) => request("asset.delete", json!({"path": path})),
            Self::Move(from, to) => request("asset.move", json!({"source": from, "destination": to})),
        }
    }

    fn carry_out(&self, game: &Game) {
        match self {
            Self::Write(path, content) => {
                game.write(path, content);
                game.write(&format!("{path}.meta"), format!("guid: {}", content.len()));
            }
            Self::Delete(path) => game.delete(path),
            Self::Move(from, to) => game.rename(from, to),
        }
    }
}

/// Names repeat, so that a path is in turn a file, a folder and nothing.
fn new_path(rng: &mut Rng, game: &Game) -> String {
    for _ in 0..100 {
        let names: Vec<&str> = (0..rng.usize(1..=3)).map(|_| NAMES[rng.usize(..NAMES.len())]).collect();
        let path = format!("{THEIRS}/{}", names.join("/"));
        if !game.path(&path).exists() && !game.path(&path).ancestors().any(|above| above.is_file()) {
            return path;
        }
    }
    // Every name has become a file.
    format!("{THEIRS}/{}", rng.u32(..))
}

/// Often the same as another file's, or as long.
fn content(rng: &mut Rng) -> Vec<u8> {
    match rng.u8(..6) {
        0 => Vec::new(),
        1 => format!("\u{feff}line {}\r\n", rng.u8(..3)).into(),
        2 => vec![rng.alphabetic() as u8; LARGE],
        _ => std::iter::repeat_with(|| rng.u8(..)).take(64).collect(),
    }
}

/// One change, which the gateway may not survive.
fn change_at_random(rig: Rig, rng: &mut Rng) -> Rig {
    let mut first = Act::random(rng, &rig.game);
    let (request, more) = if rng.bool() { (first.as_request(rng), 0) } else { (run_code(), rng.usize(..4)) };
    let kill = rng.u8(..10);
    let mut act = |game: &Game| {
        first.carry_out(game);
        (0..more).for_each(|_| Act::random(rng, game).carry_out(game));
    };
    let game = match kill {
        // The Editor works on after the kill.
        0 => {
            let _caller = rig.deliver(request);
            let game = rig.close();
            act(&game);
            game
        }
        // The kill comes as the gateway records the result, or just after.
        1 | 2 => {
            let (_caller, command) = (rig.gateway.start_droppable(request), rig.next_command());
            act(&rig.game);
            rig.editor.finish(&command, stock_reply(&command));
            rig.close()
        }
        _ => {
            let reply = rig.change(request, act);
            assert_eq!((&reply["success"], reply.get("cannotRevert")), (&json!(true), None));
            return rig;
        }
    };
    // A call that was cut off stays open until the next change, and cannot be told from a person until then.
    let rig = game.open();
    rig.change(run_code(), |_| {});
    rig
}

/// Goes back and forth between the two states, with a kill at a random point of each revert.
fn kill_reverts(game: &Game, states: [&Snapshot; 2], rng: &mut Rng) {
    let revert =
        || game.scratch.command(&["revert", "--confirm", &game.last_id()]).stdout(Stdio::null()).spawn().unwrap();
    let (mut process, began) = (revert(), Instant::now());
    assert!(process.wait().unwrap().success());
    let whole = began.elapsed();
    for round in 0..KILLED_REVERTS {
        let (count, at_start, mut process) = (game.changes(&[]).len(), game.snapshot(), revert());
        if round % 2 == 0 {
            std::thread::sleep(whole.mul_f64(rng.f64()));
        } else {
            let differs = |path: &&String| states[0].contains_key(*path) != states[1].contains_key(*path);
            let watched = states.iter().flat_map(|state| state.keys()).filter(differs).max().unwrap();
            while game.path(watched).exists() == at_start.contains_key(watched) && process.try_wait().unwrap().is_none()
            {
            }
        }
        process.kill().unwrap();
        process.wait().unwrap();
        let is_done = game.changes(&[]).len() > count;
        game.assert_is(states[usize::from((at_start == *states[1]) != is_done)]);
    }
}

fn simulate(seed: u64) {
    let (rng, game) = (&mut Rng::with_seed(seed), Game::on(Scratch::new()));
    for folder in [THEIRS, MINE] {
        std::fs::create_dir(game.path(folder)).unwrap();
    }
    (0..20).for_each(|_| Act::random(rng, &game).carry_out(&game));
    let (mut before, mut rig) = (game.snapshot(), game.open());
    for _ in 0..STEPS {
        rig = change_at_random(rig, rng);
        if rng.u8(..3) == 0 {
            let (path, content) = (format!("{MINE}/{}", rng.choice(NAMES).unwrap()), content(rng));
            rig.game.write(&path, &content);
            before.insert(path, Some(content));
        }
    }

    let after = rig.game.snapshot();
    let changed: Vec<_> = after.iter().filter(|(path, now)| now.is_some() && before.get(*path) != Some(*now)).collect();
    for (path, content) in rng.choose_multiple(changed, 3) {
        rig.game.write(path, "a later edit");
        rig.game.assert_revert_refused(&ALL, &format!("{path} has changed since"));
        rig.game.write(path, content.as_ref().unwrap());
    }
    rig.game.assert_reverts(&ALL, &before);
    kill_reverts(&rig.close(), [&before, &after], rng);
}

#[test]
fn every_byte_comes_back_and_a_later_edit_is_never_overwritten() {
    let count = std::env::var("SCENEGATE_HISTORY_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..count {
        println!("seed {seed}");
        simulate(seed);
    }
}
