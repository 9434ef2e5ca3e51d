//! A guest's stderr: progress for the caller, and its last words for a failure's message.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use scenegate_gate::Progress;
use tokio::io::AsyncWrite;
use tokio::sync::watch;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

const MAX_LINE_BYTES: usize = 500;
/// Enough for a Python traceback.
const KEPT_LINES: usize = 24;
const WRITE_PERMIT_BYTES: usize = 64 << 10;

/// From a line of the form `progress N/M text`.
fn counted_progress(line: &str) -> Option<Progress> {
    let rest = line.strip_prefix("progress ")?;
    let (fraction, text) = rest.split_once(' ').unwrap_or((rest, ""));
    let (done, total) = fraction.split_once('/')?;
    Some(Progress { done: Some(done.parse().ok()?), total: Some(total.parse().ok()?), ..Progress::saying(text) })
}

/// Keeps a bounded tail and drops the rest, so that a chatty tool neither fails nor fills memory.
#[derive(Clone)]
pub struct Stderr(Arc<Mutex<Lines>>);

struct Lines {
    partial: Vec<u8>,
    recent: VecDeque<String>,
    /// Holds only the latest line, so a slow reader costs the guest nothing.
    progress: Option<watch::Sender<Progress>>,
}

impl Stderr {
    pub fn new(progress: Option<watch::Sender<Progress>>) -> Self {
        Self(Arc::new(Mutex::new(Lines { partial: Vec::new(), recent: VecDeque::new(), progress })))
    }

    pub fn last_words(&self) -> String {
        let mut lines = self.0.lock();
        lines.end_line();
        lines.recent.make_contiguous().join("\n")
    }
}

impl Lines {
    fn end_line(&mut self) {
        let line = String::from_utf8_lossy(&self.partial).trim().to_owned();
        self.partial.clear();
        if line.is_empty() {
            return;
        }
        let progress = counted_progress(&line).unwrap_or_else(|| {
            if self.recent.len() == KEPT_LINES {
                self.recent.pop_front();
            }
            self.recent.push_back(line.clone());
            Progress::saying(line)
        });
        if let Some(listener) = &self.progress {
            listener.send_replace(progress);
        }
    }
}

impl OutputStream for Stderr {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let mut lines = self.0.lock();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let room = MAX_LINE_BYTES - lines.partial.len();
            lines.partial.extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                lines.end_line();
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(WRITE_PERMIT_BYTES)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Stderr {
    async fn ready(&mut self) {}
}

impl IsTerminal for Stderr {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Stderr {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 uses this, and it is not linked.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
