//! What a test case gives a run in place of the operator's settings, the plugin's store and the network.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use scenegate_gate::{Code, Failure, HttpRequest, HttpResponse, Object};
use scenegate_plugins::authoring::difference::Match;
use scenegate_plugins::authoring::{Case, Content, Exchange};
use scenegate_sandbox::StateDraft;

/// The tool's manifest and the limits still bind it. It is as if everything that it declares had been granted.
pub struct Staged {
    settings: Object,
    state: BTreeMap<String, Content>,
    /// The run's, once it has one.
    draft: OnceLock<StateDraft>,
    exchanges: Vec<Exchange>,
    matching: Match,
    requests_made: AtomicUsize,
    departure: OnceLock<String>,
}

impl Staged {
    pub fn new(case: &Case) -> Self {
        let (settings, state, exchanges) = (case.settings.clone(), case.state.clone(), case.requests.clone());
        let (draft, requests_made, departure) = Default::default();
        Self { settings, state, draft, exchanges, matching: case.matching(), requests_made, departure }
    }

    pub fn settings(&self) -> Object {
        self.settings.clone()
    }

    pub fn state(&self, max_bytes: usize) -> StateDraft {
        self.draft.get_or_init(|| StateDraft::new(self.stored(), max_bytes)).clone()
    }

    /// What a real store would hold after the run.
    pub fn state_after(&self, keeps_writes: bool) -> Result<BTreeMap<String, Content>, Failure> {
        let mut stored = self.stored();
        if let Some(draft) = self.draft.get().filter(|_| keeps_writes) {
            draft.apply_to(&mut stored).map_err(Failure::invalid)?;
        }
        Ok(stored.into_iter().map(|(key, value)| (key, Content(value))).collect())
    }

    fn stored(&self) -> BTreeMap<String, Vec<u8>> {
        self.state.iter().map(|(key, value)| (key.clone(), value.0.clone())).collect()
    }

    /// The next exchange's response, if this is its request.
    pub fn respond(&self, request: &HttpRequest) -> Result<HttpResponse, Failure> {
        let index = self.requests_made.fetch_add(1, Ordering::Relaxed);
        let how =
            match self.exchanges.get(index).map(|exchange| (exchange, exchange.differs_from(request, self.matching))) {
                Some((exchange, None)) => return exchange.reply(),
                Some((_, Some(how))) => how,
                None => format!("expected no more requests, got {} {}", request.method, request.url),
            };
        self.departure.get_or_init(|| format!("Request {}: {how}", index + 1));
        Err(Failure::new(Code::ToolFailed, "The case has no response to this request."))
    }

    /// The first request that was not the case's. The tool may hide the error that it got for it.
    pub fn departure(&self) -> Option<String> {
        self.departure.get().cloned()
    }

    pub fn unmade_request(&self) -> Option<String> {
        let made = self.requests_made.load(Ordering::Relaxed);
        let Exchange { method, url, .. } = self.exchanges.get(made)?;
        Some(format!("Request {}: expected {method} {url}, got no request", made + 1))
    }
}
