//! Calls a check's tools through the gate, and gathers every page of their findings.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use scenegate_gate::{Answer, Caller, Code, Failure, Object, Progress, names};
use scenegate_gateway::{Gateway, Request, Success};
use scenegate_project::{Check, OwnAsset, Project};
use serde_json::Value;
use tokio::sync::watch;

use super::finding::Finding;
use crate::fields::list;
use crate::terminal::ProgressBar;

/// The bundled plugin's largest. Each page costs it the whole check again.
const BUNDLED_PAGE: usize = 5_000;
const MAX_PAGES: usize = 1_000;
const MAX_FINDINGS: usize = 1_000_000;

#[derive(Clone, PartialEq)]
pub struct Tool {
    pub name: String,
    parameters: Object,
}

impl Tool {
    pub fn parse(given: &str) -> Result<Self> {
        let (name, parameters) = given.split_once('=').unwrap_or((given, "{}"));
        names::check_tool_name(name).map_err(anyhow::Error::msg)?;
        ensure!(name.contains('.'), "name one of a plugin's tools, such as project.checkMetas");
        let parameters = serde_json::from_str(parameters).ok();
        let parameters = parameters.context(r#"write parameters as a JSON object: TOOL='{"folder": "Assets"}'"#)?;
        Ok(Self { name: name.into(), parameters })
    }
}

pub struct Runner<'a> {
    pub gateway: Arc<Gateway>,
    pub folder: &'a Path,
    pub tools: &'a [Tool],
}

impl Runner<'_> {
    /// Also gives the tools' warnings, each once.
    pub async fn run(&self, view: &Check) -> Result<(Vec<Finding>, Vec<String>)> {
        let (view, mut findings, mut warnings) = (Arc::new(view.clone()), Vec::new(), Vec::new());
        for tool in self.tools {
            let ran = self.run_tool(tool, &view, &mut findings, &mut warnings).await;
            ran.with_context(|| format!("The check stopped at {}", tool.name))?;
        }
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok((findings, warnings))
    }

    async fn run_tool(
        &self,
        tool: &Tool,
        view: &Arc<Check>,
        findings: &mut Vec<Finding>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut parameters = tool.parameters.clone();
        for _ in 0..MAX_PAGES {
            let answer = self.call(&tool.name, &parameters, view).await?;
            let entries = answer.result.get("findings").and_then(Value::as_array);
            let entries = entries.context("Its result has no findings list, so it is not a check.")?;
            findings.extend(entries.iter().map(|entry| Finding::from_entry(&tool.name, entry)));
            warnings.extend(list(&answer.result, "warnings").iter().filter_map(Value::as_str).map(str::to_owned));
            warnings.extend(answer.warnings);
            match answer.result.get("nextCursor").filter(|cursor| !cursor.is_null() && *cursor != "") {
                None => return Ok(()),
                Some(cursor) if findings.len() >= MAX_FINDINGS || parameters.get("cursor") == Some(cursor) => break,
                Some(cursor) => _ = parameters.insert("cursor".into(), cursor.clone()),
            }
            // Only now is it known that the tool has pages.
            if names::family(&tool.name).as_deref() == Some("project") {
                parameters.entry("limit").or_insert(BUNDLED_PAGE.into());
            }
        }
        let message = format!("Its pages do not end within {MAX_PAGES} pages and {MAX_FINDINGS} findings.");
        bail!(Failure::new(Code::LimitExceeded, message))
    }

    async fn call(&self, tool: &str, parameters: &Object, view: &Arc<Check>) -> Result<Answer> {
        let request = Request {
            project: Some(self.folder.into()),
            caller: Caller::Cli,
            check: Some(view.clone()),
            ..Request::new(tool, parameters.clone().into())
        };
        let (mut bar, (sender, mut progress)) = (ProgressBar::default(), watch::channel(Progress::default()));
        let mut reply = std::pin::pin!(self.gateway.clone().execute(request, Some(sender)));
        let reply = loop {
            tokio::select! {
                reply = &mut reply => break reply,
                Ok(()) = progress.changed() => bar.show(&progress.borrow_and_update().clone()),
            }
        };
        match reply.outcome {
            Ok(Success::Done { answer, .. }) => Ok(answer),
            Ok(_) => bail!("It was not run."),
            Err(mut failure) => {
                if failure.code == Code::Refused {
                    failure.message += "\nA check runs only tools that read, whatever the opt-in.";
                }
                bail!(failure)
            }
        }
    }

    pub fn project(&self) -> Result<Project> {
        Ok(Project::open(self.folder, &self.gateway.rules().config.linked_folders)?)
    }

    /// Gives each finding the GUID of its file, and returns all the project's assets.
    pub fn identify(&self, view: &Check, findings: &mut [Finding]) -> Result<Vec<OwnAsset>> {
        let assets = self.gateway.offline().own_assets(&self.project()?.for_check(Some(view.clone().into())))?;
        let guids: HashMap<&str, _> = assets.iter().map(|asset| (asset.path.as_str(), asset.guid)).collect();
        for Finding { description, .. } in findings {
            let asset = description.path.as_deref().map(|path| path.strip_suffix(".meta").unwrap_or(path));
            description.file_guid = asset.and_then(|asset| Some(guids.get(asset)?.to_string()));
        }
        Ok(assets)
    }
}
