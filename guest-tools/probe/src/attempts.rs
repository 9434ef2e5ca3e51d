//! What a careless or hostile tool might do on its own.

use std::fs::{self, File, OpenOptions};
use std::hint::black_box;
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use scenegate_sdk::{Context, Result, Value, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MIB: usize = 1 << 20;

#[derive(Deserialize, JsonSchema, Serialize)]
pub struct Echo {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
}

pub fn echo(_: &Context, arguments: Echo) -> Result<Echo> {
    Ok(arguments)
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Attempt {
    Spin,
    Sleep {
        ms: u64,
    },
    Allocate {
        mib: usize,
    },
    /// Asks for memory, and carries on without it.
    TryAllocate {
        mib: usize,
    },
    Recurse,
    Panic,
    Exit,
    Fail,
    /// Writes to stdout and stderr.
    Print {
        mib: usize,
    },
    Return {
        mib: usize,
    },
    Progress {
        steps: usize,
    },
    /// Counts the runs that this instance has seen.
    Count,
    Environment,
    Read {
        path: String,
    },
    List {
        path: String,
    },
    /// Tries every way of changing a file, and returns those that worked.
    Write {
        path: String,
    },
    /// Opens one file again and again, and returns how often that worked.
    Hoard {
        path: String,
    },
    /// Tries each kind of socket on loopback, and returns those that worked.
    Connect {
        port: u16,
    },
}

pub fn attempt(context: &Context, attempt: Attempt) -> Result<Value> {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    Ok(match attempt {
        Attempt::Spin => loop {
            black_box(());
        },
        Attempt::Sleep { ms } => {
            std::thread::sleep(Duration::from_millis(ms));
            json!("awake")
        }
        Attempt::Allocate { mib } => json!(black_box(Vec::<u8>::with_capacity(mib * MIB)).capacity() / MIB),
        Attempt::TryAllocate { mib } => json!(black_box(&mut Vec::<u8>::new()).try_reserve(mib * MIB).is_ok()),
        Attempt::Recurse => json!(recurse(0)),
        #[expect(clippy::panic, reason = "this is the attempt")]
        Attempt::Panic => panic!("the probe gave up"),
        Attempt::Exit => std::process::exit(1),
        Attempt::Fail => return Err("the probe says no".into()),
        Attempt::Print { mib } => {
            let chunk = vec![b'x'; MIB];
            for _ in 0..mib {
                io::stdout().write_all(&chunk)?;
                io::stderr().write_all(&chunk)?;
            }
            json!("printed")
        }
        Attempt::Return { mib } => Value::String("x".repeat(mib * MIB)),
        Attempt::Progress { steps } => {
            (1..=steps).for_each(|step| context.progress(step, steps, "counting"));
            // Only the latest line is passed on, and only while the run lasts.
            std::thread::sleep(Duration::from_secs(1));
            json!(steps)
        }
        Attempt::Count => json!(RUNS.fetch_add(1, Ordering::Relaxed) + 1),
        Attempt::Environment => json!({
            "variables": std::env::vars().count(),
            "arguments": std::env::args().count(),
            "stdin": io::read_to_string(io::stdin())?,
        }),
        Attempt::Read { path } => json!(fs::read_to_string(path)?),
        Attempt::List { path } => {
            let names = fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
            json!(names.collect::<io::Result<Vec<_>>>()?)
        }
        Attempt::Write { path } => successes([
            ("write", fs::write(&path, "changed").is_ok()),
            ("append", OpenOptions::new().append(true).open(&path).is_ok()),
            ("truncate", File::open(&path).and_then(|file| file.set_len(0)).is_ok()),
            ("create", fs::write(format!("{path}.new"), "new").is_ok()),
            ("folder", fs::create_dir(format!("{path}.folder")).is_ok()),
            ("link", fs::hard_link(&path, format!("{path}.link")).is_ok()),
            ("rename", fs::rename(&path, format!("{path}.moved")).is_ok()),
            ("remove", fs::remove_file(&path).is_ok()),
        ]),
        Attempt::Hoard { path } => json!((0..100_000).map_while(|_| File::open(&path).ok()).collect::<Vec<_>>().len()),
        Attempt::Connect { port } => successes([
            ("connect", TcpStream::connect(("127.0.0.1", port)).is_ok()),
            ("listen", TcpListener::bind(("127.0.0.1", 0)).is_ok()),
            ("udp", UdpSocket::bind(("127.0.0.1", 0)).is_ok()),
        ]),
    })
}

fn successes<const N: usize>(tries: [(&str, bool); N]) -> Value {
    tries.into_iter().filter_map(|(name, worked)| worked.then_some(name)).collect()
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { depth } else { black_box(recurse(depth + 1)) + 1 }
}
