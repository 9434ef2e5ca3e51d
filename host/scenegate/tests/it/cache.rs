//! The cache of compiled code.

use std::fs;

use crate::support::component::Component;
use crate::support::*;

const CALL: [&str; 4] = ["call", "tool.get", "--confirm", "--json"];

fn install(scratch: &Scratch, result: usize) {
    scratch.write("home/plugins/tool.wasm", Component::new("tool", &result.to_string()).build());
}

#[test]
fn compiled_code_is_reused_and_rebuilt_when_damaged() {
    let scratch = Scratch::new().opted_in();
    install(&scratch, 1);
    scratch.write("no-compiling.toml", "[limits]\ncompile_timeout_ms = 1");
    let call = |flags: &[&str]| scratch.run(&[&CALL, flags].concat()).json();
    assert_eq!(result_of(call(&[])), 1);
    let entry = fs::read_dir(scratch.path("home/cache")).unwrap().next().unwrap().unwrap().path();
    let (good, written_at) = (fs::read(&entry).unwrap(), entry.metadata().unwrap().modified().unwrap());
    assert_eq!(result_of(call(&["--config", "no-compiling.toml"])), 1);
    assert_eq!(entry.metadata().unwrap().modified().unwrap(), written_at);

    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for damaged in [flipped, good[..good.len() / 2].to_vec(), Vec::new()] {
        fs::write(&entry, &damaged).unwrap();
        assert_eq!(result_of(call(&[])), 1);
        assert!(fs::read(&entry).unwrap() != damaged);
        assert_eq!(result_of(call(&["--config", "no-compiling.toml"])), 1);
    }
}

#[test]
fn after_a_kill_while_compiling_or_caching_the_plugin_runs() {
    let scratch = Scratch::new().opted_in();
    fs::create_dir_all(scratch.path("home/cache")).unwrap();
    let command = |round| {
        install(&scratch, round);
        CALL.map(String::from).into()
    };
    kill_at_random(&scratch, "home/cache", 20, command, |round| {
        assert_eq!(result_of(scratch.run(&CALL).json()), round)
    });
}

/// The files are sparse, which Windows would not make them.
#[cfg(unix)]
#[test]
fn the_oldest_entries_go_when_the_cache_is_full() {
    use std::time::{Duration, SystemTime};

    let scratch = Scratch::new().opted_in();
    let names = ["newest.compiled", "older.compiled", "oldest.compiled", "not-ours"];
    for (age, name) in (1..).zip(names) {
        scratch.write(&format!("home/cache/{name}"), "");
        let file = fs::File::create(scratch.path(&format!("home/cache/{name}"))).unwrap();
        file.set_len(900 << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age * 60)).unwrap();
    }
    install(&scratch, 1);
    assert_eq!(result_of(scratch.run(&CALL).json()), 1);
    assert_eq!(names.map(|name| scratch.path("home/cache").join(name).exists()), [true, true, false, true]);
}
