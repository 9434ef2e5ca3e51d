//! Starts a project's baseline as soon as an opted-in gateway meets it, so that no change need wait for it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::Duration;

use scenegate_home::config::HistoryMode;
use scenegate_project::Project;

use crate::services::Services;

/// A baseline that takes less goes without saying.
const QUIET_TIME: Duration = Duration::from_secs(2);

/// Also deals with what the last gateway left open, if it was killed.
pub fn start(services: &Arc<Services>) {
    services.history.host();
    let (history, rules) = (services.history.clone(), services.rules());
    std::thread::spawn(move || history.settle(&rules.config).map_err(|error| tracing::warn!("The history {error}.")));
    tokio::spawn(follow_editors(Arc::downgrade(services)));
}

async fn follow_editors(services: Weak<Services>) {
    let mut met = HashSet::new();
    while let Some(services) = services.upgrade() {
        let (changed, rules) = (services.bridge.sessions_changed(), services.rules());
        let of_editors = services.bridge.status().sessions.into_iter().filter_map(|session| session.project_path);
        let folders = of_editors.map(PathBuf::from).chain(services.settings.project().map(PathBuf::from));
        let is_wanted = rules.policy.allow_changes && rules.config.history != HistoryMode::Off;
        for folder in folders.filter(|folder| is_wanted && folder.is_absolute() && met.insert(folder.clone())) {
            let (history, rules) = (services.history.clone(), rules.clone());
            // A thread of its own, which a gateway that stops does not wait for.
            std::thread::spawn(move || {
                let Ok(project) = Project::open(&folder, &rules.config.linked_folders) else { return };
                let (done, is_done) = mpsc::channel::<()>();
                let teller = folder.clone();
                std::thread::spawn(move || tell_if_slow(&teller, &is_done));
                match history.take_baseline(&project, &rules.config) {
                    Ok(()) => drop(done.send(())),
                    Err(why) => tracing::warn!(
                        "The history has no baseline of {folder:?}. A change would be told: {}",
                        why.message
                    ),
                }
            });
        }
        drop(services);
        changed.await;
    }
}

fn tell_if_slow(folder: &Path, is_done: &Receiver<()>) {
    if is_done.recv_timeout(QUIET_TIME) == Err(RecvTimeoutError::Timeout) {
        tracing::info!("Keeping the files of {folder:?} for the history. `scenegate status` shows how far that is.");
        if is_done.recv().is_ok() {
            tracing::info!("The history has its baseline of {folder:?}.");
        }
    }
}
