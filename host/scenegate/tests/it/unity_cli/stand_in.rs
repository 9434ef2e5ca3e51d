//! A stand-in for Unity's `unity` program, after its documented protocol. The tests compile this file on its own.
//!
//! In `STAND_IN_FOLDER`, each process keeps `<pid>.alive` locked, and adds each request to `requests` on arrival.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

/// An exit code, and the envelope if there is one.
type Reply = (i32, Option<String>);

fn folder() -> PathBuf {
    env::var_os("STAND_IN_FOLDER").unwrap().into()
}

pub fn main() {
    let unnamed = folder().join(format!("{}.starting", process::id()));
    let alive = File::create(&unnamed).unwrap();
    alive.lock().unwrap();
    std::fs::rename(&unnamed, unnamed.with_extension("alive")).unwrap();

    let argv: Vec<String> = env::args().skip(1).collect();
    if argv == ["linger"] {
        ignore_polite_requests();
        File::create(folder().join("lingering")).unwrap();
        return await_file("release");
    }
    assert_eq!(argv[0], "--non-interactive");
    if argv[1] == "shell" {
        assert_eq!(argv[2..4], ["--protocol", "ndjson"]);
        return shell();
    }
    note(&argv);
    let (exit_code, envelope) = answer(&argv);
    print!("{}", envelope.unwrap_or_default().replace(",\"errors", ",\r\n  \"errors"));
    io::stdout().flush().unwrap();
    process::exit(exit_code);
}

fn shell() {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for strings in io::stdin().lines().map(|line| strings_in(&line.unwrap())) {
            assert_eq!([&strings[0], &strings[2]], ["id", "argv"]);
            note(&strings[3..]);
            sender.send(strings).unwrap();
        }
    });
    for strings in requests {
        let (exit_code, envelope) = answer(&strings[3..]);
        let id = if strings.contains(&"lose_id".into()) { "null".into() } else { quote(&strings[1]) };
        println!(r#"{{"id":{id},"exitCode":{exit_code},"envelope":{}}}"#, envelope.unwrap_or("null".into()));
    }
}

fn answer(argv: &[String]) -> Reply {
    let option = |name: &str| argv.iter().skip_while(|word| *word != name).nth(1).map_or("", String::as_str);
    let exit_code = option("--exit").parse().unwrap_or(0);
    let words: Vec<&str> = argv[1..].iter().map(String::as_str).collect();
    match words.strip_prefix(&["command"]).unwrap_or(&words) {
        ["status", ..] if folder().join("no editor").exists() => return failure(6, "STATUS_NO_INSTANCES"),
        ["script", ..] if folder().join("no groups").exists() => return failure(13, "COMMAND_NOT_FOUND"),
        ["script", ..] if folder().join("no groups, and silent").exists() => return (13, None),
        ["script", "eval", " exit(13)", ..] => {
            println!(r#"{{"error":"It ran, and gave up."}}"#);
            return (13, None);
        }
        ["script", "eval", " oops", ..] => return success(r#"{"result":{"success":false,"error":"CS0103: oops"}}"#),
        ["fail", ..] => return failure(exit_code, option("--code")),
        ["lose_id", ..] => return failure(2, "BAD_REQUEST"),
        ["print", ..] => {
            println!("{}", option("--text"));
            return (exit_code, None);
        }
        ["environment", ..] => {
            let pairs: Vec<String> =
                env::vars().map(|(name, value)| format!("{}:{}", quote(&name), quote(&value))).collect();
            return success(&format!("{{{}}}", pairs.join(",")));
        }
        ["chatter", ..] => {
            io::stdout().write_all(b"Update available\n\xff{\"id\":\n\n").unwrap();
            println!(r#"{{"id":"stale","exitCode":1,"envelope":{{}}}}"#);
            eprintln!("{}", "noise ".repeat(200_000));
        }
        ["long_log", ..] => {
            println!("{}the end", "a line of the log\n".repeat(200_000));
            return (exit_code, None);
        }
        ["flood", ..] => loop {
            print!("{}{}", "x".repeat(4096), option("--text"));
        },
        ["open", ..] => start_helper(),
        ["hang", ..] => {
            start_helper();
            await_file("release");
        }
        ["wait", ..] => await_file("release"),
        ["crash", ..] => {
            start_helper();
            eprintln!("out of memory");
            process::exit(70);
        }
        ["quit_later", ..] => drop(thread::spawn(|| {
            await_file("release");
            process::exit(0);
        })),
        _ => {}
    }
    let cwd = quote(env::current_dir().unwrap().to_str().unwrap());
    success(&format!(r#"{{"pid":{},"argv":{},"cwd":{cwd}}}"#, process::id(), list(argv)))
}

fn success(data: &str) -> Reply {
    (0, Some(format!(r#"{{"success":true,"command":"x","data":{data},"errors":[],"warnings":["a beta"]}}"#)))
}

fn failure(exit_code: i32, code: &str) -> Reply {
    let errors = format!(r#"[{{"code":"{code}","message":"It went wrong."}}]"#);
    (exit_code, Some(format!(r#"{{"success":false,"command":"x","data":null,"errors":{errors},"warnings":[]}}"#)))
}

/// A child that holds this process's pipes, and that only a kill can end early.
#[expect(clippy::zombie_processes, reason = "it is meant to outlive this process")]
fn start_helper() {
    let _ = std::fs::remove_file(folder().join("lingering"));
    Command::new(env::current_exe().unwrap()).arg("linger").spawn().unwrap();
    await_file("lingering");
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot ignore a signal")]
fn ignore_polite_requests() {
    const SIGTERM: i32 = 15;
    const SIG_IGN: usize = 1;
    unsafe extern "C" {
        safe fn signal(number: i32, handler: usize) -> usize;
    }
    signal(SIGTERM, SIG_IGN);
}

#[cfg(not(unix))]
fn ignore_polite_requests() {}

/// Or until the test's folder is gone, so that a failed test leaves no process.
fn await_file(name: &str) {
    while folder().exists() && !folder().join(name).exists() {
        thread::sleep(Duration::from_millis(10));
    }
}

fn note(argv: &[String]) {
    let mut requests = File::options().create(true).append(true).open(folder().join("requests")).unwrap();
    requests.write_all(format!("{}\n", list(argv)).as_bytes()).unwrap();
}

fn list(words: &[String]) -> String {
    format!("[{}]", words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(","))
}

fn quote(text: &str) -> String {
    let escape = |letter| match letter {
        '"' | '\\' | '\0'..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The string literals in a line of JSON, which is all that a request holds.
fn strings_in(line: &str) -> Vec<String> {
    let (mut strings, mut letters) = (Vec::new(), line.chars());
    while letters.any(|letter| letter == '"') {
        let mut string = String::new();
        while let Some(letter) = letters.next().filter(|letter| *letter != '"') {
            string.push(match (letter == '\\').then(|| letters.next().unwrap()) {
                None => letter,
                Some('n') => '\n',
                Some('r') => '\r',
                Some(escaped) => escaped,
            });
        }
        strings.push(string);
    }
    strings
}
