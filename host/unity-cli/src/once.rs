//! One process for one call.

use std::time::Duration;

use scenegate_gate::{Failure, Limits};
use tokio::process::Command;
use tokio::time::{Instant, sleep_until, timeout};

use crate::reply::{Ending, Reply};
use crate::tail::Tail;
use crate::tree::{Pipes, Tree};

/// An Editor that the program launched may hold its pipes open for hours.
pub const LAST_OUTPUT_WAIT: Duration = Duration::from_millis(250);

/// What to do with more output than a reply can hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Stop,
    KeepTheEnd,
}

pub struct Budget<'a> {
    pub limits: &'a Limits,
    pub deadline: Instant,
    pub grace: Duration,
}

pub async fn run(command: Command, budget: &Budget<'_>, overflow: Overflow) -> Result<Reply, Failure> {
    let (mut tree, Pipes { stdin, mut stdout, mut stderr }) = Tree::spawn(command, budget.grace)?;
    drop(stdin);
    let (mut out, mut errors) = (Tail::new(budget.limits.body_bytes()), Tail::new(budget.limits.output_bytes()));
    let (mut has_out, mut has_errors) = (true, true);
    let mut expiry = std::pin::pin!(sleep_until(budget.deadline));
    let is_flooded = |out: &Tail| out.is_cut && overflow == Overflow::Stop;
    let mut ending = loop {
        tokio::select! {
            more = out.read_some(&mut stdout), if has_out => has_out = more,
            more = errors.read_some(&mut stderr), if has_errors => has_errors = more,
            status = tree.exit() => break Ending::of(status),
            () = &mut expiry => break Ending::TimedOut,
        }
        if is_flooded(&out) {
            break Ending::Flooded;
        }
    };
    if let Ending::Exited(_) = ending {
        tree.release();
        let rest = async { tokio::join!(out.read_all(&mut stdout), errors.read_all(&mut stderr)) };
        let _ = timeout(LAST_OUTPUT_WAIT, rest).await;
        ending = if is_flooded(&out) { Ending::Flooded } else { ending };
    }
    let mut reply = Reply::new(ending);
    if !out.is_cut {
        reply.read(&out.text());
    }
    out.keep(budget.limits.output_bytes());
    reply.keep_streams(&mut out, &mut errors);
    Ok(reply)
}
