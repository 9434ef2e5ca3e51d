//! The processes that are the gateway in turn, and the rules that each must keep.

use std::fs::File;
use std::process::Child;

use parking_lot::Mutex;

use super::TIMEOUT;
use crate::agents::client::Mcp;
use crate::support::{Endpoint, Gateway, OPT_IN, Scratch};

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub allows_changes: bool,
    pub asks: bool,
}

/// How one gateway follows another, with the newcomer's own rules.
#[derive(Clone, Copy, Debug)]
pub enum Succession {
    /// The gateway is killed, and a `serve` starts.
    Restart(Rules),
    /// The gateway ends, and an `mcp` that was attached takes over.
    Takeover(Ending, Rules),
    /// A `serve` starts while an `mcp` is the gateway.
    Displacement(Rules),
}

#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Killed,
    Stopped,
}

pub struct Host {
    process: Process,
    pub endpoint: Endpoint,
    pub operator_token: String,
    pub rules: Rules,
}

enum Process {
    Serve(Gateway),
    Mcp(Box<Mutex<Mcp>>),
}

impl Rules {
    pub const WIDEST: Self = Self { allows_changes: true, asks: false };
    pub const ALL: [Self; 4] = [
        Self::WIDEST,
        Self { allows_changes: true, asks: true },
        Self { allows_changes: false, asks: false },
        Self { allows_changes: false, asks: true },
    ];

    fn stricter(self, other: Self) -> Self {
        Self { allows_changes: self.allows_changes && other.allows_changes, asks: self.asks || other.asks }
    }

    fn command(self, scratch: &Scratch, name: &str) -> std::process::Command {
        let mut command =
            scratch.command(&[name, "--port", "0", "--config", if self.asks { "ask.toml" } else { "off.toml" }]);
        command.env(OPT_IN, self.allows_changes.to_string());
        command
    }
}

/// Its two configs are never edited, so only a `serve` may widen anything.
pub fn machine() -> Scratch {
    let scratch = Scratch::new();
    let limits = format!("[limits]\ncommand_timeout_ms = {}\nmax_audit_mib = 4000\n", TIMEOUT.as_millis());
    for approval in ["ask", "off"] {
        scratch.write(&format!("{approval}.toml"), format!("approval = '{approval}'\n{limits}"));
    }
    scratch.write("mcp.log", "");
    scratch
}

impl Succession {
    /// Attaches the `mcp`, if there is one. What it gives does the rest.
    pub fn prepare(self, scratch: &Scratch) -> Box<dyn FnOnce(&mut Host) -> Host + '_> {
        match self {
            Self::Restart(rules) => Box::new(move |old| {
                old.end(scratch, Ending::Killed);
                Host::serve(scratch, rules)
            }),
            Self::Displacement(rules) => Box::new(move |_| Host::serve(scratch, rules)),
            Self::Takeover(ending, own) => {
                let mut command = own.command(scratch, "mcp");
                command.stderr(File::options().append(true).open(scratch.path("mcp.log")).unwrap());
                let mut mcp = Mcp::of(command);
                Box::new(move |old| {
                    old.end(scratch, ending);
                    let pid = mcp.process().id();
                    Host::of(scratch, pid, Process::Mcp(Box::new(mcp.into())), own.stricter(old.rules))
                })
            }
        }
    }
}

impl Host {
    pub fn serve(scratch: &Scratch, rules: Rules) -> Self {
        let gateway = scratch.start_gateway(rules.command(scratch, "serve"));
        Self::of(scratch, gateway.process.id(), Process::Serve(gateway), rules)
    }

    fn of(scratch: &Scratch, pid: u32, process: Process, rules: Rules) -> Self {
        Self { endpoint: scratch.await_host(pid), operator_token: scratch.read("home/operator.token"), process, rules }
    }

    fn end(&mut self, scratch: &Scratch, ending: Ending) {
        let process: &mut Child = match &mut self.process {
            Process::Serve(gateway) => &mut gateway.process,
            Process::Mcp(mcp) => mcp.get_mut().process(),
        };
        let logs = || scratch.read("gateway.log") + &scratch.read("mcp.log");
        assert_eq!(process.try_wait().unwrap(), None, "{}", logs());
        match ending {
            Ending::Killed => process.kill().and_then(|()| process.wait()).map(drop).unwrap(),
            Ending::Stopped => scratch.run(&["stop"]).assert_stopped(0, ""),
        }
        assert!(!logs().contains("panicked"), "{}", logs());
    }
}
