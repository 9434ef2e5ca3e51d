//! The DeepSeek Harness plugin. Through its MCP client the harness would prefix the tools' names and end calls at 60 s.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use reqwest::Url;
use scenegate_home::environment::folder;
use scenegate_system::read::BOM;
use serde_json::{Value, json};

use super::agents::{ENTRY_NAME, Launch};
use super::document::Document;
use super::{CONNECTION, Edit, Place, skill};
use crate::mcp;

const ORIGINAL_PLUGIN: &str = "@opdsh/unity-plugin";
const ROW_ID: &str = "scenegate-plugin";
/// Our rows take one line of JSON, which is YAML too, so that the user's own lines need no parsing.
const LINE_START: &str = r#"- {"insert":[{"id":"scenegate-plugin","#;

const WORKFLOW_SKILL: &str = concat!(
    include_str!("../../../integrations/skills/deepseek.md"),
    "\n",
    include_str!("../../../integrations/skills/workflow.md")
);

const FILES: [(&str, &str); 6] = [
    ("index.js", include_str!("../../../integrations/deepseek-plugin/index.js")),
    ("unity-cli.js", include_str!("../../../integrations/deepseek-plugin/unity-cli.js")),
    ("cli-tools.json", mcp::CLI_DEFINITIONS),
    ("package.json", include_str!("../../../integrations/deepseek-plugin/package.json")),
    ("tools.json", mcp::DEFINITIONS),
    CONNECTION,
];

fn harness_home() -> Result<PathBuf> {
    Ok(folder(&["DSH_HOME"], ".dsh")?)
}

fn plugin_folder() -> Result<PathBuf> {
    Ok(harness_home()?.join("plugins").join(ENTRY_NAME))
}

/// The patch that the harness applies to each of its profiles.
pub fn patch() -> Result<Place> {
    Ok(Place::of_user(&harness_home()?.join("cordis.patch.yml")))
}

fn launch() -> Result<Document> {
    Document::open(Place::of_user(&plugin_folder()?.join("launch.json")))
}

/// How the plugin starts scenegate, if the harness loads the plugin.
pub fn entry() -> Result<Option<Value>> {
    let is_loaded = patch()?.read()?.is_some_and(|text| text.contains(ROW_ID));
    is_loaded.then(|| Ok(launch()?.get(&[]).unwrap_or_default())).transpose()
}

/// Whether the installed files are this program's.
pub fn is_current() -> Result<bool> {
    Ok(files()?.iter().all(Edit::is_done))
}

/// The command that removes the original plugin, which has the same tool names and passes no gate.
pub fn original_plugin() -> Result<Option<String>> {
    let has_it = |profile: &fs::DirEntry| {
        let manifest = Document::open(Place::of_user(&profile.path().join("package.json")));
        manifest.is_ok_and(|manifest| manifest.get(&["dependencies", ORIGINAL_PLUGIN]).is_some())
    };
    let profile = fs::read_dir(harness_home()?.join("profiles")).into_iter().flatten().flatten().find(has_it);
    Ok(profile
        .map(|profile| format!("dsh plugin --profile {} remove {ORIGINAL_PLUGIN}", profile.file_name().display())))
}

/// The plugin's files, then the patch that loads it. `unity_skills` is where `skill fetch` puts Unity's own.
pub fn edits(project: Option<&Path>, profile: Option<&str>, unity_skills: Option<PathBuf>) -> Result<Vec<Edit>> {
    if let Some(removal) = original_plugin()? {
        bail!(
            "Nothing was changed. The harness has the original plugin, whose tools clash with ours. Run `{removal}`."
        );
    }
    let mut launch = launch()?;
    let ours = Launch::new(project, profile)?.write(&mut launch, &[])?;

    let (place, line) = (patch()?, line(unity_skills)?);
    let text = with_line(&place.read()?.unwrap_or_default(), &line).with_context(|| {
        format!(
            "Nothing was changed. {} must be a list whose items begin their lines with \"- \", and any row \
             {ROW_ID} in it must be the one that this command wrote. Mend it, then try again.",
            place.path().display()
        )
    })?;
    Ok(files()?.into_iter().chain([launch.into_edit(format!("{ours:#}")), Edit { place, text, ours: line }]).collect())
}

fn files() -> Result<Vec<Edit>> {
    let folder = plugin_folder()?;
    let skills = [("unity-workflow", WORKFLOW_SKILL)].into_iter().chain(skill::FIXED);
    let skills = skills.map(|(name, text)| Edit::unshown(&folder.join("skills").join(name).join("SKILL.md"), text));
    Ok(FILES.into_iter().map(|(name, text)| Edit::unshown(&folder.join(name), text)).chain(skills).collect())
}

fn line(unity_skills: Option<PathBuf>) -> Result<String> {
    let folder = plugin_folder()?;
    // Node imports no bare Windows path.
    let module = Url::from_file_path(folder.join("index.js")).map_err(|()| anyhow!("{folder:?} has no file URL."))?;
    let skill_folders = serde_json::to_value(Vec::from_iter([folder.join("skills")].into_iter().chain(unity_skills)))?;
    let skills = json!({"providerName": ENTRY_NAME, "includeDefaultRoots": false, "customSkillDirs": skill_folders});
    let rows = json!({"insert": [
        {"id": ROW_ID, "name": module.as_str()},
        {"id": "scenegate-skills", "name": "@deepseek-ai/dsh-skill-filesystem", "config": skills},
    ]});
    Ok(format!("- {rows}"))
}

/// `None` unless the patch is a plain block list or an empty one, with no copy of our rows in another form.
fn with_line(patch: &str, ours: &str) -> Option<String> {
    let (bom, patch) = patch.strip_prefix(BOM).map_or(("", patch), |rest| (BOM, rest));
    let mut lines: Vec<&str> = patch.lines().filter(|line| line.trim_end() != "[]").collect();
    if let Some(earlier) = lines.iter_mut().find(|line| line.starts_with(LINE_START)) {
        *earlier = ours;
    } else {
        let is_content = |line: &&&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let content: Vec<&&str> = lines.iter().filter(is_content).skip_while(|line| line.trim_end() == "---").collect();
        let starts_item = |line: &str| line.starts_with("- ") || line.trim_end() == "-";
        let is_list = content.first().is_none_or(|line| starts_item(line))
            && content.iter().all(|line| starts_item(line) || line.starts_with(' '));
        if !is_list || content.iter().any(|line| line.contains(ROW_ID)) {
            return None;
        }
        lines.push(ours);
    }
    let line_end = if patch.contains("\r\n") { "\r\n" } else { "\n" };
    Some(format!("{bom}{}{line_end}", lines.join(line_end)))
}
