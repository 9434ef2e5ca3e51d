//! The parts of a gateway that all its calls share.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use scenegate_bridge::Bridge;
use scenegate_gate::Failure;
use scenegate_home::history::History;
use scenegate_home::{Rules, Settings, Tokens};
use scenegate_plugins::Finder;
use scenegate_project::OfflineEditor;
use scenegate_sandbox::{Compiler, Sandbox};
use scenegate_system::Secret;
use scenegate_unity_cli::UnityCli;
use tokio::sync::watch;

use crate::approvals::Approvals;
use crate::in_flight::InFlight;
use crate::record::Recorder;

pub struct Services {
    pub settings: Settings,
    pub tokens: Tokens,
    pub finder: Finder,
    pub bridge: Bridge,
    pub sandbox: Sandbox,
    pub offline: Arc<OfflineEditor>,
    pub package_folders: Arc<[PathBuf]>,
    pub unity_cli: UnityCli,
    pub may_open_editor: AtomicBool,
    pub approvals: Approvals,
    pub in_flight: InFlight,
    pub recorder: Arc<Recorder>,
    pub history: Arc<History>,
    pub news: watch::Sender<()>,
    /// Those that the bridge and the sandbox have been told of.
    applied_rules: Mutex<Arc<Rules>>,
}

impl Services {
    pub fn new(settings: Settings, compiler: Compiler, bridge_token: Option<Secret>) -> Result<Self, Failure> {
        let (home, rules, news) = (settings.home(), settings.rules(), watch::Sender::new(()));
        let bridge = Bridge::new(bridge_token, &rules.policy);
        bridge.set_path_map(&rules.config.path_map);
        let recorder = Arc::new(Recorder::new(home, news.clone()));
        Ok(Self {
            tokens: Tokens::new(home),
            finder: Finder::new(home),
            bridge,
            sandbox: Sandbox::new(&home.cache(), compiler)?,
            offline: Arc::new(OfflineEditor::storing_in(home.cache().join("index"))),
            package_folders: home.package_folders().into(),
            unity_cli: UnityCli::default(),
            may_open_editor: AtomicBool::new(true),
            approvals: Approvals::new(news.clone(), recorder.clone()),
            in_flight: InFlight::default(),
            recorder,
            history: Arc::new(History::new(home)),
            applied_rules: Mutex::new(rules),
            news,
            settings,
        })
    }

    /// As they are now.
    pub fn rules(&self) -> Arc<Rules> {
        let mut applied = self.applied_rules.lock();
        let rules = self.settings.rules();
        if !Arc::ptr_eq(&applied, &rules) {
            self.bridge.set_policy(&rules.policy);
            self.bridge.set_path_map(&rules.config.path_map);
            self.sandbox.forget_failures();
            *applied = rules.clone();
        }
        rules
    }

    pub fn close(&self) {
        self.approvals.close();
        self.bridge.close();
        self.sandbox.close();
        self.unity_cli.close();
    }
}
