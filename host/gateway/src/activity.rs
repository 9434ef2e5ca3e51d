//! The running and latest calls, kept in memory for the console.

use std::collections::VecDeque;

use parking_lot::Mutex;
use scenegate_home::audit::Record;
use serde_json::Value;
use tokio::sync::watch;

const MAX_CALLS: usize = 100;
const MAX_PICTURES: usize = 4;

pub struct Activity {
    /// Each one's id and audit line, oldest first.
    calls: Mutex<VecDeque<(String, String)>>,
    /// Each one's call id, type and base64.
    pictures: Mutex<VecDeque<[String; 3]>>,
    news: watch::Sender<()>,
}

impl Activity {
    pub(crate) fn new(news: watch::Sender<()>) -> Self {
        Self { calls: Mutex::default(), pictures: Mutex::default(), news }
    }

    /// Oldest first, each with whether it has a picture. A call without an `outcome` is running.
    pub fn recent(&self) -> Vec<(Record, bool)> {
        let calls = self.calls.lock().clone();
        let describe = |(id, line): (String, String)| {
            let has_picture = self.pictures.lock().iter().any(|[call, ..]| *call == id);
            Some((Record::parse(line.as_bytes())?, has_picture))
        };
        calls.into_iter().filter_map(describe).collect()
    }

    pub fn picture(&self, id: &str) -> Option<(String, String)> {
        let pictures = self.pictures.lock();
        pictures.iter().find(|[call, ..]| call == id).map(|[_, kind, data]| (kind.clone(), data.clone()))
    }

    pub(crate) fn show(&self, id: &str, line: String, result: Option<&Value>) {
        let image = |key: &str| result?.get("image")?.get(key)?.as_str();
        if let Some(data) = image("data").filter(|data| !data.is_empty()) {
            let picture = [id, image("mimeType").unwrap_or_default(), data].map(str::to_owned);
            push_within(&mut self.pictures.lock(), picture, MAX_PICTURES);
        }
        let mut calls = self.calls.lock();
        match calls.iter_mut().rev().find(|(call, _)| call == id) {
            Some((_, earlier)) => *earlier = line,
            None => push_within(&mut calls, (id.into(), line), MAX_CALLS),
        }
        // Fails while no console is open.
        let _ = self.news.send(());
    }
}

fn push_within<T>(items: &mut VecDeque<T>, item: T, max: usize) {
    if items.len() == max {
        items.pop_front();
    }
    items.push_back(item);
}
