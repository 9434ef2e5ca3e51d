use std::path::Path;
use std::sync::Arc;

use scenegate_gate::Failure;
use serde_json::Value;

use crate::client::Client;
use crate::gateway::{Gateway, ProgressSender, Request, failed};

/// A gateway, in this process or another. The commands and MCP do not care which.
pub enum Access {
    Own(Arc<Gateway>),
    Remote(Client),
}

impl Access {
    pub async fn execute(&self, request: Request, progress: ProgressSender) -> Value {
        match self {
            Self::Own(gateway) => gateway.clone().execute(request, progress).await,
            Self::Remote(client) => client.execute(&request, progress).await.unwrap_or_else(|failure| failed(&failure)),
        }
    }

    pub async fn status(&self) -> Result<Value, Failure> {
        match self {
            Self::Own(gateway) => Ok(gateway.status()),
            Self::Remote(client) => client.get("/v1/status").await,
        }
    }

    pub async fn tools(&self, project: Option<&Path>) -> Result<Value, Failure> {
        match self {
            Self::Own(gateway) => Ok(gateway.tools(project).await),
            Self::Remote(client) => {
                let project = project.map(|folder| ("project", folder.to_string_lossy()));
                let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(project).finish();
                client.get(&format!("/v1/tools?{query}")).await
            }
        }
    }
}
