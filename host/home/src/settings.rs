//! What the operator has set, from flags, the environment and the config.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::Digest;
use scenegate_project::enclosing_project;
use scenegate_system::{FileContext, FileError};

use crate::config::{self, Config};
use crate::environment;
use crate::error::HomeError;
use crate::folder::Home;
use crate::live_rules::{LiveRules, Predecessor};
use crate::rule_source::RuleSource;
use crate::rules::Rules;

const SAVED_RULES: &str = "rules.json";

/// The flags that a gateway is built from.
#[derive(Clone, Default)]
pub struct Options {
    pub project: Option<PathBuf>,
    pub plugins: Vec<PathBuf>,
    pub config: Option<PathBuf>,
    pub allow_changes: bool,
}

/// The flags and the environment, resolved once. The config has not been read yet.
#[derive(Clone)]
pub struct Launch {
    pub home: Home,
    /// Answers calls that name no project while no Editor is connected.
    pub project: Option<PathBuf>,
    source: RuleSource,
    is_config_named: bool,
}

pub struct Settings {
    pub launch: Launch,
    rules: Mutex<LiveRules>,
}

impl Launch {
    pub fn new(home: Home, options: &Options) -> Result<Self, HomeError> {
        home.create()?;
        let absolute = |path: &PathBuf| std::path::absolute(path).cannot_be("found", path);
        let config_file = absolute(options.config.as_ref().unwrap_or(&home.config()))?;
        let project = project_folder(options.project.as_deref())?;
        // A folder that is named as the project counts as one, even without Unity's own files.
        if let (Some(project), Ok(file)) = (&project, dunce::canonicalize(&config_file))
            && file.starts_with(project)
            && project.join("Assets").is_dir()
        {
            return Err(HomeError::InsideProject { what: "The config", path: file, project: project.clone() });
        }
        let plugin_folders = options.plugins.iter().map(|folder| absolute(folder).map(PathBuf::into_os_string));
        let source = RuleSource {
            allow_changes: options.allow_changes || environment::switch("ALLOW_DESTRUCTIVE"),
            read_only_tools: environment::read_only_tools(),
            is_legacy: environment::switch("ALLOW_LEGACY_UNAUTHENTICATED"),
            plugin_folders: plugin_folders.collect::<Result<_, _>>()?,
            config_file: config_file.into(),
            ..RuleSource::default()
        };
        Ok(Self { home, project, source, is_config_named: options.config.is_some() })
    }

    /// For `scenegate check`: no change is allowed, and these tools count as the environment's allowlist entries do.
    #[must_use]
    pub fn for_check(mut self, tools: impl IntoIterator<Item = String>) -> Self {
        self.source.allow_changes = false;
        self.source.read_only_tools.extend(tools);
        self
    }

    /// It may not exist.
    pub fn config_file(&self) -> &Path {
        self.source.config_file()
    }

    /// Equal for two processes that allow the same things, and will after an edit of the config.
    pub fn policy_digest(&self) -> Digest {
        let RuleSource { allow_changes, read_only_tools, plugin_folders, .. } = &self.source;
        let folders = Vec::from_iter(plugin_folders.iter().map(PathBuf::from).chain([self.home.plugins()]));
        Digest::of(format!("{:?}", ((allow_changes, read_only_tools), self.config_file(), folders)).as_bytes())
    }

    /// Fails unless what the flags name is there, and the config is valid.
    pub fn check(&self) -> Result<Config, HomeError> {
        if self.is_config_named && !self.config_file().exists() {
            return Err(HomeError::ConfigMissing(self.config_file().into()));
        }
        if let Some(folder) = self.source.plugin_folders.iter().find(|folder| !Path::new(folder).is_dir()) {
            return Err(HomeError::NoPluginFolder(folder.into()));
        }
        Config::parse(&config::read(self.config_file())?, self.config_file())
    }

    /// With no rules but its own.
    pub fn settings(self) -> Result<Settings, HomeError> {
        self.check()?;
        Ok(Settings { rules: LiveRules::start(self.source.clone())?.into(), launch: self })
    }

    /// For a command that works beside the running gateway, and so shares its last good config.
    pub fn settings_beside_gateway(self) -> Result<Settings, HomeError> {
        if let Err(error @ (HomeError::ConfigMissing(_) | HomeError::NoPluginFolder(_))) = self.check() {
            return Err(error);
        }
        let rules = LiveRules::beside_gateway(self.source.clone(), &self.home.file(SAVED_RULES));
        Ok(Settings { rules: rules.into(), launch: self })
    }

    /// For an `mcp` that becomes the gateway, whose rules are never wider than those that it finds.
    pub fn settings_after(self, predecessor: Predecessor) -> Settings {
        let (is_sound, saved) = (self.check().is_ok(), self.home.file(SAVED_RULES));
        Settings { rules: LiveRules::after(predecessor, self.source.clone(), is_sound, &saved).into(), launch: self }
    }
}

impl Settings {
    pub fn home(&self) -> &Home {
        &self.launch.home
    }

    pub fn project(&self) -> Option<&Path> {
        self.launch.project.as_deref()
    }

    pub fn config_file(&self) -> &Path {
        self.launch.config_file()
    }

    /// As they are now.
    pub fn rules(&self) -> Arc<Rules> {
        self.rules.lock().current()
    }

    /// The running gateway does this, so that whichever follows it knows its rules.
    pub fn publish_rules(&self) -> Result<(), FileError> {
        self.rules.lock().publish(self.home().file(SAVED_RULES))
    }
}

/// The folder that `--project` named, else the project around the working directory.
pub fn project_folder(named: Option<&Path>) -> Result<Option<PathBuf>, FileError> {
    match named {
        Some(folder) => dunce::canonicalize(folder).map(Some).cannot_be("opened as the project folder", folder),
        None => Ok(std::env::current_dir().ok().as_deref().and_then(enclosing_project)),
    }
}
