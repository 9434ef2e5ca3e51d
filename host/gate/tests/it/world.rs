//! A made-up policy, Editor and plugin for the gate to decide about.

use std::path::PathBuf;
use std::sync::Arc;

use scenegate_gate::*;
use serde_json::{Value, json};

/// Written out, not derived from the catalogue: a slip in that table must fail a test.
pub const READ_ONLY: &str = "app.getState asset.find asset.getPath component.get component.list console.getErrors \
    console.getLogs debug.hierarchy debug.log debug.screenshot editor.focusWindow editor.getState editor.listWindows \
    gameobject.find gameobject.getAll gameobject.getData input.getMousePosition material.getInfo material.list \
    package.list package.search scene.getActive scene.getData scene.list script.list script.read \
    scriptableobject.getField scriptableobject.list scriptableobject.load session.getInfo shader.getInfo \
    shader.getKeywords shader.list test.getResults test.list texture.getInfo texture.list transform.getPosition \
    transform.getRotation transform.getScale";

#[derive(Clone, Default)]
pub struct World {
    pub policy: Policy,
    pub custom_tools: Vec<String>,
    pub site: Option<Site>,
    pub sees_files: bool,
}

impl Surroundings for World {
    fn is_plugin(&self, plugin: &str) -> bool {
        plugin == "lint"
    }

    fn custom_tools(&self) -> &[String] {
        &self.custom_tools
    }

    fn resolve_links(&self, path: &str, _: bool) -> Result<Option<PathBuf>, String> {
        match path {
            "Assets/Alias.asset" => Ok(Some("/game/Assets/Resources/OpenClawConfig.asset".into())),
            _ if path.starts_with("Assets/Outside") || path == "Assets/Trap.png" => Err("it leads outside".into()),
            _ => Ok(None),
        }
    }

    fn look_at(&self, path: &str) -> Option<OnDisk> {
        let links =
            [("Sandbox/ToScenes", "Scenes"), ("ToSandbox", "Sandbox"), ("Sandbox/ToScript.txt", "Scripts/a.cs")];
        let real_path = links.iter().fold(path.to_owned(), |path, (link, target)| path.replace(link, target));
        let is_folder =
            ["Assets", "Assets/Scripts", "Assets/Art", "Assets/Sandbox", "Assets/Flat/Folder.mat"].contains(&path);
        self.sees_files.then_some(OnDisk { real_path, exists: is_folder || path == "Assets/Old.png", is_folder })
    }

    fn holds_code(&self, folder: &str) -> bool {
        folder == "Assets/Scripts"
    }

    fn site(&self) -> Option<Site> {
        self.site.clone()
    }
}

impl World {
    pub fn opted_in() -> Self {
        Self { policy: Policy { allow_changes: true, ..Policy::default() }, ..Self::default() }
    }

    pub fn allowing(mut self, entries: &[(&str, Option<Digest>)]) -> Self {
        let entries =
            entries.iter().map(|(tool, sha256)| AllowlistEntry { sha256: *sha256, ..AllowlistEntry::named(tool) });
        self.policy.allowlist = Allowlist::new(entries);
        self
    }

    /// With one more profile, given as its table in the config.
    pub fn under(mut self, table: Value) -> Self {
        self.policy.profiles.push(Arc::new(serde_json::from_value(table).unwrap()));
        self
    }

    /// With the Editor chosen, in the project /game.
    pub fn on(self, addon: Addon) -> Self {
        Self { site: Some(Site { project: Some("/game".into()), addon }), sees_files: true, ..self }
    }

    pub fn announcing(mut self, names: &[&str]) -> Self {
        self.custom_tools = names.iter().map(ToString::to_string).collect();
        self
    }

    pub fn call(&self, tool: &str, arguments: &Value) -> Call {
        Call::to_editor(tool, arguments, &self.policy, self)
    }

    pub fn decide(&self, tool: &str, arguments: &Value, confirmed: bool) -> Decision {
        decide(&self.policy, self.call(tool, arguments), confirmed)
    }

    pub fn risk(&self, tool: &str, arguments: Value) -> Risk {
        self.decide(tool, &arguments, false).verdict().risk
    }
}

/// What a confirmed call would send.
pub fn approved(tool: &str, arguments: Value) -> Result<EditorCall, Failure> {
    World::opted_in().decide(tool, &arguments, true).allow()?.into_editor_call()
}

pub fn sent(tool: &str, arguments: Value) -> Value {
    json!(approved(tool, arguments).unwrap().command().parameters)
}

#[track_caller]
pub fn assert_invalid(tool: &str, arguments: Value, words: &str) {
    let failure = approved(tool, arguments).unwrap_err();
    assert_eq!(failure.code, Code::InvalidArguments);
    assert!(failure.message.contains(words), "{words:?} is not in: {failure}");
}

pub fn plugin_tool(name: &str, access: Risk, schema: Value, editor_tools: &[&str]) -> Arc<PluginTool> {
    let tool = DeclaredTool {
        name: name.into(),
        description: String::new(),
        access,
        input_schema: schema.to_string(),
        editor_tools: editor_tools.iter().map(ToString::to_string).collect(),
        ..DeclaredTool::default()
    };
    let manifest = Manifest { name: "lint".into(), version: "1".into(), tools: vec![tool], ..Manifest::default() };
    Plugin::check("lint", Digest::of(b"lint"), &[], manifest).unwrap().tools.remove(0)
}

pub fn batch(commands: Value) -> Value {
    json!({"commands": commands})
}
