//! Writes the log, which the gateway shares with every command that works on its own.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use scenegate_gate::{Approver, Caller};
use scenegate_system::{FileContext, FileError, Secret, new_id};
use serde_json::Value;

use super::append::OpenFile;
use super::kept::KeptFiles;
use super::line::{Line, Outcome};
use super::parameters::Parameters;
use super::rolling::RollingFiles;
use crate::folder::Home;
use crate::tokens::conceal_named_tokens;

pub struct AuditLog {
    rolling: RollingFiles,
    kept: KeptFiles,
    state: Mutex<State>,
    /// A caller could put one in its arguments.
    secrets: Mutex<Vec<Secret>>,
    /// With the count, an id that no other process gives.
    id_prefix: String,
    ids_given: AtomicU64,
}

/// What may be dropped to make room. The default drops nothing.
#[derive(Clone, Copy, Default)]
pub struct Retention {
    /// The size at which `audit.jsonl` rotates.
    pub max_file_bytes: Option<usize>,
    /// How long changes are kept.
    pub days: Option<u32>,
}

/// A line that the operating system has, and may not have put on the disk yet.
pub struct Written(Vec<(PathBuf, File)>);

#[derive(Default)]
struct State {
    rolling_end: u64,
    has_kept_folder: bool,
    /// The day's file when old ones were last removed.
    tidied_for: PathBuf,
    fault: Option<String>,
}

impl AuditLog {
    pub fn new(home: &Home) -> Self {
        Self {
            rolling: RollingFiles::new(home),
            kept: KeptFiles::new(home),
            state: Mutex::default(),
            secrets: Mutex::new(home.caller_token().into_iter().chain(home.operator_token()).collect()),
            id_prefix: new_id("call"),
            ids_given: AtomicU64::new(0),
        }
    }

    pub fn new_id(&self) -> String {
        format!("{}-{}", self.id_prefix, self.ids_given.fetch_add(1, Ordering::Relaxed))
    }

    pub fn conceal(&self, secret: &Secret) {
        let mut secrets = self.secrets.lock();
        if !secrets.iter().any(|known| known.matches(secret.expose().as_bytes())) {
            secrets.push(secret.clone());
        }
    }

    /// Why the latest line could not be written, if so.
    pub fn fault(&self) -> Option<String> {
        self.state.lock().fault.clone()
    }

    /// The line's text, with the present time and without tokens.
    pub fn render(&self, line: &Line) -> String {
        let mut text = line.to_json();
        for secret in self.secrets.lock().iter().map(Secret::expose) {
            // A short one, set by the operator, could also match the log's own keys.
            if secret.len() >= 8 && memchr::memmem::find(text.as_bytes(), secret.as_bytes()).is_some() {
                text = text.replace(secret, "[token]");
            }
        }
        conceal_named_tokens(text)
    }

    /// `is_kept`: the line must outlive any number of reads.
    pub fn append(&self, text: &str, is_kept: bool, retention: Retention) -> Result<Written, FileError> {
        let mut state = self.state.lock();
        let written = self.write(&mut state, text, is_kept, retention);
        let fault = written.as_ref().err().map(|error| format!("The audit log {error}."));
        if let Some(fault) = fault.as_ref().filter(|_| state.fault.is_none()) {
            tracing::warn!("{fault}");
        }
        state.fault = fault;
        written
    }

    /// Records what an operator has just done, such as `allow.add`. A full disk must not keep anyone from taking a
    /// right away, so a failure is only reported.
    pub fn record_edit(&self, by: Approver, action: &str, details: &Value) {
        let line = Line {
            id: self.new_id(),
            tool: action.into(),
            caller: if by == Approver::Console { Caller::Http } else { Caller::Cli },
            edited_by: Some(by),
            outcome: Some(Outcome::Done),
            parameters: Parameters::new(details, true),
            ..Line::default()
        };
        let _ = self.append(&self.render(&line), true, Retention::default()).and_then(Written::sync);
    }

    /// The rolling file gets the line first, which a reader relies on.
    fn write(&self, state: &mut State, text: &str, is_kept: bool, retention: Retention) -> Result<Written, FileError> {
        if is_kept || !state.has_kept_folder {
            let created = self.kept.create(&self.rolling);
            state.has_kept_folder = created.is_ok();
            created.or_else(|error| if is_kept { Err(error) } else { Ok(()) })?;
        }
        // An earlier release's changes are not rotated out before they have been copied.
        let max_bytes = retention.max_file_bytes.filter(|_| state.has_kept_folder).map_or(u64::MAX, |max| max as u64);
        let newest = self.rolling.newest();
        let file = self.rolling.append(text, max_bytes, &mut state.rolling_end).cannot_be("written", newest)?;
        if !is_kept {
            return Ok(Written(Vec::new()));
        }
        let todays = self.kept.todays();
        let kept = OpenFile::new(&todays).and_then(|file| file.append(text, &mut 0)).cannot_be("written", &todays)?;
        if let Some(days) = retention.days.filter(|_| state.tidied_for != todays) {
            self.kept.remove_older_than(days);
            state.tidied_for.clone_from(&todays);
        }
        Ok(Written(vec![(newest.into(), file), (todays, kept)]))
    }
}

impl Written {
    /// Blocks until a kept line is on the disk.
    pub fn sync(self) -> Result<(), FileError> {
        self.0.iter().try_for_each(|(path, file)| file.sync_data().cannot_be("written", path))
    }
}
