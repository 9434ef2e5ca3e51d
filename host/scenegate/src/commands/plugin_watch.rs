//! Repeats a build whenever the plugin's source changes.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};
use scenegate_plugins::authoring::{SourceCode, embedded};

use crate::exit::Exit;
use crate::terminal::{complain, say};

/// An editor saves a file in several steps.
const QUIET: Duration = Duration::from_millis(100);

/// Ends only when it is interrupted.
pub fn repeat(source: &SourceCode, build: impl Fn() -> Result<()>) -> Result<Exit> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })?;
    // First, so that it does not count as the author's edit.
    embedded::write_sdk(source)?;
    let mut built = None;
    loop {
        // One by one, since the toolchains' own folders hold thousands more.
        for folder in source.entries().filter(|entry| entry.file_type().is_dir()) {
            let watched = watcher.watch(folder.path(), RecursiveMode::NonRecursive);
            if folder.path().exists() {
                watched.with_context(|| format!("{} cannot be watched", folder.path().display()))?;
            }
        }
        let present = Some(source.digest());
        if std::mem::replace(&mut built, present) != present {
            build().unwrap_or_else(|error| complain(&format!("{error:#}")));
            say(&format!("Watching {}. Ctrl+C stops.", source.folder.display()));
        }
        changes.recv()?;
        while changes.recv_timeout(QUIET).is_ok() {}
    }
}
