//! Chooses a request's one Editor, live or offline, when it is first needed, and then keeps it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use scenegate_bridge::{Editor, Target};
use scenegate_gate::{Call, Code, Failure, Site, catalogue, pipeline};
use scenegate_sandbox::Origin;
use serde_json::Value;

use crate::backends::{Addon, Backend, SavedProject, UnityCli};
use crate::context::Context;
use crate::destination::{Destination, Source};
use crate::normalise::{Needs, Normaliser};

pub struct Chooser<'a> {
    context: &'a Context<'a>,
    /// The request's `project`, or the one that Unity's CLI was aimed at. Canonical.
    project: Option<PathBuf>,
    chosen: Option<Arc<dyn Backend>>,
    has_used_cli: bool,
    /// While a test case is replayed, `chosen` answers every call, and this is the only plugin that there is.
    plugin_under_test: Option<&'a str>,
}

impl<'a> Chooser<'a> {
    pub fn new(context: &'a Context<'a>) -> Result<Self, Failure> {
        let named = context.request.project.as_deref().map(|named| context.rules.config.path_map.apply(named));
        let project = named.as_deref().map(canonical_folder).transpose()?;
        Ok(Self { context, project, chosen: None, has_used_cli: false, plugin_under_test: None })
    }

    pub fn for_test(context: &'a Context<'a>, plugin: &'a str, backend: Arc<dyn Backend>) -> Self {
        Self { context, project: None, chosen: Some(backend), has_used_cli: false, plugin_under_test: Some(plugin) }
    }

    /// As far as it is known by now.
    pub fn destination(&self) -> Destination {
        let source = if self.has_used_cli { Source::UnityCli } else { Source::Sandbox };
        let undecided = || Destination { source, ..Destination::default() };
        let known = self.chosen.as_ref().map_or_else(undecided, |backend| backend.destination().clone());
        Destination { folder: known.folder.or_else(|| self.project.clone()), ..known }
    }

    /// The Editor that would be chosen, if that is clear without asking any.
    pub fn likely_editor(&self) -> Option<Editor> {
        self.context.services.bridge.peek(self.target(false, &|| None))
    }

    /// Whether a test case answers every call.
    pub fn is_replaying(&self) -> bool {
        self.plugin_under_test.is_some()
    }

    pub fn named_project(&self) -> Option<&Path> {
        self.project.as_deref()
    }

    /// The project that the request names, else the gateway's own.
    fn saved_project(&self) -> Option<&Path> {
        self.project.as_deref().or(self.context.services.settings.project())
    }

    /// The project whose own plugins count.
    pub fn plugin_project(&self) -> Option<PathBuf> {
        let editors = || self.likely_editor()?.folder;
        self.project.clone().or_else(editors).or_else(|| self.saved_project().map(Path::to_owned))
    }

    pub fn find_plugin(&self, name: &str) -> Option<Origin> {
        let Context { services, rules, .. } = self.context;
        let project = if rules.config.trusted.is_empty() { None } else { self.plugin_project() };
        services.finder.search(rules, project.as_deref()).component(name)
    }

    /// Where the request's calls go, once that is settled.
    pub fn site(&self) -> Option<Site> {
        (self.chosen.is_some() || self.has_used_cli).then(|| self.destination().site())
    }

    /// Without a `destination`, the call must be normalised again if its `Needs` say so.
    pub fn normalise(&self, tool: &str, parameters: &Value, destination: Option<&Destination>) -> (Call, Needs) {
        let (folder, site) = (destination.and_then(|to| to.folder.as_deref()), destination.map(Destination::site));
        self.normalise_for(self.session_id(), (folder, site), tool, parameters)
    }

    /// Normalises a call as well as can be done without asking any Editor, and gives the one that would get it.
    pub fn preview(&self, tool: &str, parameters: &Value) -> (Call, Option<Editor>) {
        let editor = self.likely_editor().filter(|_| !catalogue::is_cli_tool(tool));
        let (session_id, folder) = match &editor {
            Some(editor) => (Some(editor.session_id.as_str()), editor.folder.as_deref().or(self.project.as_deref())),
            None => (self.session_id(), self.saved_project()),
        };
        (self.normalise_for(session_id, (folder, self.site()), tool, parameters).0, editor)
    }

    fn normalise_for(
        &self,
        session_id: Option<&str>,
        (folder, site): (Option<&Path>, Option<Site>),
        tool: &str,
        given: &Value,
    ) -> (Call, Needs) {
        let is_plugin = |name: &str| match self.plugin_under_test {
            Some(only) => name == only,
            None => self.find_plugin(name).is_some(),
        };
        let Context { services, rules, policy, .. } = self.context;
        Normaliser {
            bridge: &services.bridge,
            rules,
            policy,
            session_id,
            folder,
            site,
            is_plugin: &is_plugin,
            is_for_preview: false,
        }
        .normalise(tool, given)
    }

    pub async fn backend_for(&mut self, tool: &str, needs_folder: bool) -> Result<Arc<dyn Backend>, Failure> {
        if catalogue::is_cli_tool(tool) && self.plugin_under_test.is_none() {
            if self.context.request.check.is_some() {
                let message = format!("{tool} was refused: a check reads the saved files, and never runs Unity's CLI.");
                return Err(Failure::new(Code::Refused, message));
            }
            self.has_used_cli = true;
            self.aim_cli().await?;
            let turn = self.likely_editor().map(|editor| editor.turn);
            let destination = Destination { source: Source::UnityCli, turn, ..self.destination() };
            let may_open_editor = self.context.services.may_open_editor.load(Ordering::Relaxed);
            return Ok(Arc::new(UnityCli { destination, may_open_editor }));
        }
        if catalogue::is_saved_tool(tool) && self.plugin_under_test.is_none() {
            return self.saved_files().await;
        }
        self.editor(needs_folder).await
    }

    /// The files of the chosen Editor's project, whether or not that Editor is a running one.
    async fn saved_files(&mut self) -> Result<Arc<dyn Backend>, Failure> {
        let backend = self.editor(true).await?;
        match backend.destination() {
            Destination { source: Source::Offline, .. } => Ok(backend),
            Destination { folder: Some(folder), .. } => {
                Ok(Arc::new(SavedProject::beside_editor(self.context.open_project(folder)?)))
            }
            _ => Err(Failure::new(Code::NoEditor, "The Editor did not say where its project is. Name the project.")),
        }
    }

    /// Chooses now for a run that will call these tools.
    pub async fn settle_for(&mut self, tools: &[String]) -> Result<(), Failure> {
        let is_for_cli = |tool: &String| catalogue::is_cli_tool(tool) || pipeline::is_allowlist_name(tool);
        match tools {
            [] => Ok(()),
            tools if tools.iter().all(is_for_cli) => self.aim_cli().await,
            _ => self.editor(false).await.map(drop),
        }
    }

    /// A connected Editor, else the saved project. This may ask a stock add-on for its folder.
    pub async fn editor(&mut self, needs_folder: bool) -> Result<Arc<dyn Backend>, Failure> {
        let suffices = |backend: &&Arc<dyn Backend>| {
            !needs_folder || backend.destination().folder.is_some() || self.plugin_under_test.is_some()
        };
        if let Some(backend) = self.chosen.as_ref().filter(suffices) {
            return Ok(backend.clone());
        }
        let context = self.context;
        let product_name = || context.open_project(self.project.as_deref()?).ok()?.product_name();
        let connected = context.services.bridge.select(self.target(needs_folder, &product_name)).await?;
        let backend: Arc<dyn Backend> = match (connected, self.saved_project()) {
            (Some(editor), _) => Arc::new(Addon::new(editor)),
            (None, Some(folder)) => Arc::new(SavedProject::new(context.open_project(folder)?)),
            (None, None) => {
                let message = "No Editor is connected, and no project was named. Open the project in Unity while \
                               `scenegate serve` runs, or name its folder with project (--project) to read its files.";
                return Err(Failure::new(Code::NoEditor, message));
            }
        };
        Ok(self.chosen.insert(backend).clone())
    }

    /// Settles the project, which then binds the request's plan, its approval and its other calls.
    pub async fn aim_cli(&mut self) -> Result<(), Failure> {
        if self.session_id().is_some() && self.editor(true).await?.destination().folder.is_none() {
            return Err(Failure::new(Code::NoEditor, "The Editor did not say where its project is. Name the project."));
        }
        if self.destination().folder.is_none() {
            let default = self.context.rules.config.unity_cli.project_path().or(self.saved_project());
            self.project = default.map(|folder| dunce::canonicalize(folder).unwrap_or_else(|_| folder.into()));
        }
        Ok(())
    }

    fn target<'t>(&'t self, needs_folder: bool, product_name: &'t (dyn Fn() -> Option<String> + Sync)) -> Target<'t> {
        Target { session_id: self.session_id(), folder: self.project.as_deref(), product_name, needs_folder }
    }

    fn session_id(&self) -> Option<&str> {
        let chosen = self.chosen.as_ref().and_then(|backend| backend.destination().session_id());
        chosen.or(self.context.request.session_id.as_deref())
    }
}

fn canonical_folder(folder: &Path) -> Result<PathBuf, Failure> {
    let unusable = |why: String| Failure::invalid(format!("The project {folder:?} cannot be used: {why}."));
    if !folder.is_absolute() {
        return Err(unusable("give the absolute path of the folder that holds Assets".into()));
    }
    let advice = "If the gateway knows that folder by another path, its config needs an entry under [path_map]";
    dunce::canonicalize(folder).map_err(|error| unusable(format!("{error}. {advice}")))
}
