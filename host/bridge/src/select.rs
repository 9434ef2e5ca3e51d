//! Chooses the Editor for a call, and never guesses between two.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use scenegate_gate::names::{self, quote};
use scenegate_gate::{Code, Failure};
use tokio::sync::RwLock;
use tokio::time::{Instant, timeout_at};

use crate::Bridge;
use crate::registry::{Registry, STOPPING};
use crate::session::{Identity, Session};
use crate::succession::GRACE;

/// How long a call waits to hear the folder of an Editor whose project has another name.
const COURTESY: Duration = Duration::from_secs(2);

/// What a caller said about the Editor that it wants.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub session_id: Option<&'a str>,
    /// Canonical. Only an Editor with this folder open may answer.
    pub folder: Option<&'a Path>,
    /// The name under which that folder's Editor would register. Asked for only while some folder is not known.
    pub product_name: &'a (dyn Fn() -> Option<String> + Sync),
    /// Whether the caller needs [`Editor::folder`].
    pub needs_folder: bool,
}

/// An Editor, as it was when it was chosen.
#[derive(Clone, Debug)]
pub struct Editor {
    pub session_id: String,
    pub folder: Option<PathBuf>,
    /// Known whenever the folder is, unless the add-on does not say.
    pub process_id: Option<u64>,
    pub is_stock: bool,
    pub(crate) features: Arc<[String]>,
    /// Shared by single changes, and held alone by a changing run, so that nothing lands inside its Undo step.
    pub turn: Arc<RwLock<()>>,
    /// The caller did not care which Editor, so a queued read may pass to a presumed successor.
    pub(crate) was_the_only_one: bool,
}

enum Choice {
    Made(Option<Editor>),
    /// Look again when the sessions change, or at the given time. These sessions must say who they are.
    Wait {
        ask: Vec<String>,
        until: Option<Instant>,
    },
}

impl Session {
    pub(crate) fn as_editor(&self, was_the_only_one: bool) -> Editor {
        Editor {
            session_id: self.id.clone(),
            folder: self.folder().map(Path::to_owned),
            process_id: self.process_id(),
            is_stock: self.addon().is_none(),
            features: self.features(),
            turn: self.turn.clone(),
            was_the_only_one,
        }
    }

    fn is_identified(&self) -> bool {
        !self.is_due_a_question() && !matches!(self.identity, Identity::Asked(_))
    }
}

impl Bridge {
    /// `None` means that no connected Editor fits. This may ask a stock add-on for its folder.
    pub async fn select(&self, target: Target<'_>) -> Result<Option<Editor>, Failure> {
        let timeout = self.limits().command_timeout();
        let deadline = Instant::now() + timeout;
        loop {
            let (changed, until) = {
                let mut registry = self.registry.lock();
                let (ask, until) = match registry.choose(target)? {
                    Choice::Made(editor) => return Ok(editor),
                    Choice::Wait { ask, until } => (ask, until),
                };
                if Instant::now() >= deadline {
                    let message = format!(
                        "Nothing was sent: within {timeout:?}, no Editor showed that it is the one meant. Connected: {}.",
                        describe(registry.present())
                    );
                    return Err(Failure::new(Code::Timeout, message));
                }
                ask.iter().for_each(|id| self.ask_identity(&mut registry, id));
                (registry.changed.clone().notified_owned(), until)
            };
            let _ = timeout_at(until.map_or(deadline, |until| until.min(deadline)), changed).await;
        }
    }

    /// The Editor that [`Self::select`] would give, if that is clear without asking any.
    pub fn peek(&self, target: Target<'_>) -> Option<Editor> {
        match self.registry.lock().choose(target) {
            Ok(Choice::Made(editor)) => editor,
            _ => None,
        }
    }

    /// Whether `later` is the same Editor as the session `earlier`, perhaps after a reload.
    pub fn is_same_editor(&self, earlier: &str, later: &Editor) -> bool {
        self.registry.lock().follow(earlier).is_some_and(|session| session.id == later.session_id)
    }
}

impl Registry {
    fn choose(&self, target: Target<'_>) -> Result<Choice, Failure> {
        if self.closed {
            return Err(Failure::new(Code::NoEditor, format!("Nothing was sent, because {STOPPING}.")));
        }
        if let Some(id) = target.session_id {
            return self.choose_by_id(id, target);
        }
        let fits = |session: &&Session| target.folder.is_none() || session.folder() == target.folder;
        let candidates: Vec<&Session> = self.present().filter(fits).collect();
        if let Some(wait) = target.folder.and_then(|_| self.wait_for_folders(&candidates, target)) {
            return Ok(wait);
        }
        match candidates.as_slice() {
            [] => Ok(Choice::Made(None)),
            [only] => Ok(settle_on(only, target)),
            several if several.iter().any(|session| self.is_in_doubt(session)) => {
                let graces = self.present().map(|session| session.registered_at + GRACE);
                Ok(Choice::Wait { ask: Vec::new(), until: graces.filter(|end| *end > Instant::now()).min() })
            }
            several => Err(Failure::new(
                Code::AmbiguousEditor,
                format!(
                    "Nothing was sent, because several Editors are connected. Name one with sessionId (--session): {}.",
                    describe(several.iter().copied())
                ),
            )),
        }
    }

    fn choose_by_id(&self, id: &str, target: Target<'_>) -> Result<Choice, Failure> {
        let no_editor = |message| Failure::new(Code::NoEditor, message);
        let session = self.follow(id).ok_or_else(|| {
            no_editor(format!("No Editor has the session {}. Connected: {}.", quote(id), describe(self.present())))
        })?;
        match target.folder {
            Some(folder) if session.is_identified() && session.folder() != Some(folder) => Err(no_editor(format!(
                "The Editor {} does not have {} open. Name its own project, or another session.",
                describe([session].into_iter()),
                folder.display()
            ))),
            _ => Ok(settle_on(session, target)),
        }
    }

    /// An Editor that could be the project's is waited for in full; any other only briefly, and only once.
    fn wait_for_folders(&self, matches: &[&Session], target: Target<'_>) -> Option<Choice> {
        let strangers: Vec<&Session> = self.present().filter(|session| !session.is_identified()).collect();
        // Unity lets one Editor open a folder, so a stranger matters only if it may have replaced that one.
        if strangers.is_empty() || matches.iter().any(|found| !self.is_in_doubt(found)) {
            return None;
        }
        let name = matches.first().map(|found| found.registration.project.clone()).or_else(target.product_name);
        let could_be_it = |session: &&Session| name.as_ref().is_none_or(|name| *name == session.registration.project);
        let courtesy_ends = strangers.iter().map(|session| match session.identity {
            Identity::Asked(at) => at + COURTESY,
            _ => Instant::now() + COURTESY,
        });
        let until = courtesy_ends.max().filter(|end| matches.is_empty() && *end > Instant::now());
        (until.is_some() || strangers.iter().any(could_be_it))
            .then(|| Choice::Wait { ask: strangers.iter().map(|session| session.id.clone()).collect(), until })
    }
}

fn settle_on(session: &Session, target: Target<'_>) -> Choice {
    if (target.needs_folder || target.folder.is_some()) && !session.is_identified() {
        return Choice::Wait { ask: vec![session.id.clone()], until: None };
    }
    let is_unconstrained = target.session_id.is_none() && session.folder().is_none();
    Choice::Made(Some(session.as_editor(is_unconstrained)))
}

fn describe<'a>(sessions: impl Iterator<Item = &'a Session>) -> String {
    let describe_one = |session: &Session| {
        let place = session.folder().map(|folder| format!(" in {}", quote(&folder.to_string_lossy())));
        let project = quote(&session.registration.project);
        format!("{} ({project}{}, {})", session.id, place.unwrap_or_default(), names::word(&session.state().0))
    };
    let described: Vec<String> = sessions.map(describe_one).collect();
    if described.is_empty() { "none".into() } else { described.join(", ") }
}
