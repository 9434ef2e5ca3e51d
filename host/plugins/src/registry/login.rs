//! What `docker login` has stored.

use docker_credential::{CredentialRetrievalError as Error, DockerCredential};
use oci_client::Reference;
use scenegate_gate::names::quote;
use scenegate_home::environment;
use scenegate_system::read::{self, BOM};
use serde_json::Value;

use crate::transfer::TransferError;

/// What every credential helper prints for a registry that it has no login for.
const NO_LOGIN: &str = "credentials not found";

pub struct Login {
    pub user: String,
    pub password: String,
}

/// `None` is anonymous. A public plugin needs no login, so a helper that fails is a warning.
pub fn login(reference: &Reference) -> Result<Option<Login>, TransferError> {
    let server = match reference.resolve_registry() {
        "index.docker.io" => "https://index.docker.io/v1/",
        registry => registry,
    };
    let anonymous = |why: String| {
        tracing::warn!("{why}, so {server} is asked without a login.");
        Ok(None)
    };
    // The library's own search looks only at HOME, which Windows does not set.
    let Ok(folder) = environment::folder(&["DOCKER_CONFIG"], ".docker") else { return Ok(None) };
    let file = folder.join("config.json");
    let text = match read::text(&file) {
        Ok(text) => text,
        Err(error) if error.is_not_found() => return Ok(None),
        Err(error) => return anonymous(error.to_string()),
    };
    let config = text.trim_start_matches(BOM);
    let of_helper = |what: &str| format!("Docker's credential helper {} {what}", helper(config, server));
    match docker_credential::get_credential_from_reader(config.as_bytes(), server) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok(Some(Login { user, password })),
        Ok(DockerCredential::IdentityToken(_)) => {
            Err("Docker's login is an identity token: log in with a password".into())
        }
        Err(error @ (Error::CredentialDecodingError | Error::CredentialMismatchError)) => {
            Err(format!("Docker's login for {server} is damaged ({error}): log in again").into())
        }
        Err(Error::NoCredentialConfigured | Error::ConfigNotFound) => Ok(None),
        Err(Error::HelperFailure { stdout, .. }) if stdout.contains(NO_LOGIN) => Ok(None),
        // Its output is never shown, since it can hold the secret.
        Err(Error::HelperFailure { .. } | Error::MalformedHelperResponse) => anonymous(of_helper("failed")),
        Err(Error::HelperCommunicationError) => anonymous(of_helper("is missing or cannot be run")),
        Err(Error::ConfigReadError) => anonymous(format!("{} is not a valid Docker config", file.display())),
    }
}

fn helper(config: &str, server: &str) -> String {
    let config: Value = serde_json::from_str(config).unwrap_or_default();
    let own = config.get("credHelpers").and_then(|helpers| helpers.get(server)?.as_str());
    let name = own.filter(|name| !name.is_empty()).or_else(|| config.get("credsStore")?.as_str());
    quote(&format!("docker-credential-{}", name.unwrap_or_default()))
}
