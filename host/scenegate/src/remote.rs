//! `SCENEGATE_URL` and `SCENEGATE_TOKEN`. With either set, this process is a caller of the running gateway and no more.

use std::env::{self, VarError};
use std::path::PathBuf;

use axum::http::Uri;
use scenegate_gate::Failure;
use scenegate_home::Home;
use scenegate_system::Secret;

use crate::client::Client;

const URL: &str = "SCENEGATE_URL";
const TOKEN: &str = "SCENEGATE_TOKEN";
pub const VARIABLES: [&str; 2] = [URL, TOKEN];

#[derive(Clone)]
pub struct Remote {
    /// Without one, the gateway is the home's.
    endpoint: Option<Endpoint>,
    token: Secret,
}

#[derive(Clone)]
pub enum Endpoint {
    /// `http://host:port`
    Http(String),
    Unix(PathBuf),
}

/// The first of the two that is set, even if to nothing.
pub fn variable_in_use() -> Option<&'static str> {
    VARIABLES.into_iter().find(|name| env::var_os(name).is_some())
}

/// For whatever would use the home, or answer in this process.
pub fn ensure_unset() -> Result<(), Failure> {
    let Some(variable) = variable_in_use() else { return Ok(()) };
    Err(Failure::invalid(format!(
        "{variable} is set, so this process only calls the running gateway, and this command works on the gateway's \
         own files. Run it as the operator, on the gateway's machine, with {URL} and {TOKEN} unset."
    )))
}

impl Remote {
    /// `None` when neither is set. No error repeats a value, since either could hold the token.
    pub fn from_environment() -> Result<Option<Self>, Failure> {
        let (url, token) = (variable(URL)?, variable(TOKEN)?);
        let endpoint = url.as_deref().map(Endpoint::parse).transpose()?;
        match token {
            None if endpoint.is_none() => Ok(None),
            None => Err(Failure::invalid(format!(
                "{URL} is set, and {TOKEN} is not. Set it to a token from the gateway's operator: the home's own is \
                 never sent to a URL."
            ))),
            Some(token) if token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Some(Self { endpoint, token: Secret::new(token) }))
            }
            Some(_) => Err(Failure::invalid(format!(
                "{TOKEN} holds a space, a line break or another character that no token has. Set it to the token alone."
            ))),
        }
    }

    pub fn client(&self) -> Result<Client, Failure> {
        match &self.endpoint {
            Some(endpoint) => Client::at(endpoint, self.token.clone()),
            None => {
                let home = Home::locate().map_err(|error| Failure::invalid(error.to_string()))?;
                Client::with_token(&home, self.token.clone())
            }
        }
    }

    pub fn is_beside_home(&self) -> bool {
        self.endpoint.is_none()
    }
}

/// An empty one is what a failed `$(…)` leaves. Taking it for unset would give the caller the home's wider rights.
fn variable(name: &str) -> Result<Option<String>, Failure> {
    match env::var(name) {
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(Failure::invalid(format!("{name} is not Unicode text. Set it again."))),
        Ok(value) if value.trim().is_empty() => Err(Failure::invalid(format!(
            "{name} is set but empty, as when the command that should fill it has failed. Nothing was sent, since \
             going on without it could use wider rights than were meant. Give it a value, or unset it."
        ))),
        Ok(value) => Ok(Some(value.trim().into())),
    }
}

impl Endpoint {
    fn parse(url: &str) -> Result<Self, Failure> {
        let endpoint = match url.strip_prefix("unix:") {
            Some(path) => Some(PathBuf::from(path)).filter(|path| path.has_root()).map(Self::Unix),
            None => url.parse().ok().and_then(|uri: Uri| {
                let authority = uri.authority().filter(|authority| !authority.as_str().contains('@'))?;
                let is_bare = uri.scheme_str() == Some("http") && uri.path() == "/" && !url.contains(['?', '#']);
                let is_whole = !authority.host().is_empty() && authority.port_u16().is_some();
                (is_bare && is_whole).then(|| Self::Http(format!("http://{authority}")))
            }),
        };
        endpoint.ok_or_else(|| {
            Failure::invalid(format!(
                "{URL} must be http://HOST:PORT with nothing after it, such as http://127.0.0.1:27183, or unix: and a \
                 socket's absolute path."
            ))
        })
    }
}
