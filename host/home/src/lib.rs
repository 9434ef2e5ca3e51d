//! All that scenegate stores, and what the operator has set. None of it comes from a project.

pub mod audit;
pub mod config;
mod config_edit;
pub mod environment;
mod error;
mod folder;
mod gateway_lock;
pub mod history;
mod host_name;
mod live_rules;
mod outside_projects;
mod plans;
mod profiles;
mod publishers;
mod rule_source;
mod rules;
mod settings;
pub mod studio;
mod tokens;

pub use config_edit::ConfigEditor;
pub use error::HomeError;
pub use folder::{BRIDGE_TOKEN_FILE, Home, read_token, token_folder};
pub use gateway_lock::{Address, GatewayLock, HostKind};
pub use host_name::HostName;
pub use live_rules::Predecessor;
pub use plans::{Plan, Plans};
pub use profiles::Profiles;
pub use publishers::{PublicKey, Publisher};
pub use rules::Rules;
pub use settings::{Launch, Options, Settings, project_folder};
pub use tokens::{Agent, Tokens};
