use std::path::Path;
use std::sync::Arc;

use scenegate_gate::Failure;
use scenegate_gateway::{Gateway, Identity, ProgressSender, Request, Status};
use scenegate_plugins::Listing;
use serde_json::Value;

use crate::client::Client;
use crate::fields::failed;

/// A gateway, in this process or another. The commands and MCP do not care which.
pub enum Access {
    Own(Arc<Gateway>),
    Remote(Client),
}

impl Access {
    /// Gives the reply's JSON, so that what a newer gateway adds to it reaches the caller.
    pub async fn execute(&self, request: Request, progress: ProgressSender) -> Value {
        match self {
            Self::Own(gateway) => gateway.clone().execute(request, progress).await.into_json(),
            Self::Remote(client) => client.execute(&request, progress).await.unwrap_or_else(failed),
        }
    }

    pub async fn status(&self) -> Result<Status, Failure> {
        match self {
            Self::Own(gateway) => Ok(gateway.status()),
            Self::Remote(client) => client.status().await,
        }
    }

    pub async fn tools(&self, project: Option<&Path>) -> Result<Listing, Failure> {
        self.tools_for(project, &Identity::default()).await
    }

    /// Another process's gateway knows the caller by its token, so only the profile is sent there.
    pub async fn tools_for(&self, project: Option<&Path>, identity: &Identity) -> Result<Listing, Failure> {
        match self {
            Self::Own(gateway) => Ok(gateway.tools(project, identity).await),
            Self::Remote(client) => client.tools(project, identity.profile.as_deref()).await,
        }
    }
}
