//! The values that a step would replace in an asset, in the project's settings, or among the open scenes.

use scenegate_gate::{Command, StepPreview};
use serde_json::{Value, json};

use super::facts::Facts;
use super::values::{Values, field_at};

/// Each parameter of `material.modify`, and the shader properties that it may mean.
const MATERIAL_PROPERTIES: [(&str, &[&str]); 4] = [
    ("color", &["color"]),
    ("metallic", &["_Metallic"]),
    ("smoothness", &["_Smoothness", "_Glossiness"]),
    ("emission", &["_EmissionColor"]),
];

/// The members of Unity's importers for which `asset.describe` has another name.
const IMPORT_SETTINGS: [(&str, &str); 13] = [
    ("isReadable", "readWrite"),
    ("mipmapEnabled", "mipmaps"),
    ("sRGBTexture", "sRGB"),
    ("maxTextureSize", "maxSize"),
    ("textureCompression", "compression"),
    ("crunchedCompression", "crunched"),
    ("spriteImportMode", "spriteMode"),
    ("globalScale", "scale"),
    ("meshCompression", "compression"),
    ("addCollider", "colliders"),
    ("generateSecondaryUV", "lightmapUVs"),
    ("animationType", "rig"),
    ("importAnimation", "importsAnimation"),
];

#[derive(Default)]
pub struct Assets {
    values: Values,
    /// Whether an earlier step would have made another scene the active one.
    has_switched_scene: bool,
}

impl Assets {
    pub fn describe(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
        let given = |parameter: &str| command.parameters.get(parameter).cloned();
        let only = |names: &[&str]| names.iter().filter_map(|name| Some((*name, given(name)?))).collect::<Value>();
        match command.tool {
            "material.modify" => {
                let material = facts.for_step("material.getInfo", only(&["path", "name"]), step)?;
                step.subject = material.get("path")?.as_str().map(str::to_owned);
                let settings = command.parameters.iter().filter(|(name, _)| !["path", "name"].contains(&name.as_str()));
                for (parameter, after) in settings {
                    let meant = MATERIAL_PROPERTIES.iter().filter(|(name, _)| name == parameter);
                    let before =
                        meant.flat_map(|(_, meant)| *meant).find_map(|name| material.get("properties")?.get(name));
                    self.values.change(step, parameter, before, |_| after.clone());
                }
            }
            "scriptableobject.setField" => {
                let field = facts.for_step("scriptableobject.getField", only(&["path", "field"]), step)?;
                let after = given("value").unwrap_or_default();
                self.values.change(step, given("field")?.as_str()?, field.get("value"), |_| after);
            }
            "texture.resize" => {
                let texture = facts.for_step("texture.getInfo", only(&["path"]), step)?;
                for side in ["width", "height"] {
                    self.values.change(step, side, texture.get(side), |_| given(side).unwrap_or_default());
                }
            }
            "scene.setBuildList" => {
                let before = build_list(&facts.for_step("scene.list", json!({}), step)?);
                self.values.change(step, "scenes", Some(&before), |_| build_list(&given("scenes").unwrap_or_default()));
            }
            "asset.setImporter" => self.describe_importer(command, facts, step)?,
            "package.add" | "package.remove" => self.describe_package(command, facts, step)?,
            "scene.save" | "scene.open" | "scene.create" | "scene.load" | "scene.setActive" => {
                self.describe_scene(command, facts, step)?;
            }
            _ => {}
        }
        Some(())
    }

    fn describe_importer(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
        let text = |name: &str| command.parameters.get(name).and_then(Value::as_str);
        let meta = facts.for_step("asset.describe", json!({"path": format!("{}.meta", text("path")?)}), step)?;
        let general = meta.get("summary")?;
        let platform = text("platform").filter(|platform| !platform.eq_ignore_ascii_case("Default"));
        // A meta has the old name of iOS.
        let saved_name = platform.map(|platform| platform.to_lowercase().replace("ios", "iphone"));
        let is_chosen = |row: &&Value| row.get("platform").and_then(Value::as_str).map(str::to_lowercase) == saved_name;
        let own = general.get("platformOverrides").and_then(Value::as_array).into_iter().flatten().find(is_chosen);
        let Some(settings) = command.parameters.get("settings").and_then(Value::as_object) else {
            self.values.change(step, platform?, Some(own.unwrap_or(&Value::Null)), |_| Value::Null);
            return Some(());
        };
        for (member, after) in settings {
            let renamed = IMPORT_SETTINGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(member));
            let before = field_at(own.unwrap_or(general), renamed.map_or(member.as_str(), |(_, name)| name));
            let label = platform.map_or_else(|| member.clone(), |platform| format!("{platform}.{member}"));
            self.values.change(step, &label, before, |_| after.clone());
        }
        Some(())
    }

    fn describe_package(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
        let wanted = command.parameters.get("package")?.as_str()?;
        // Only its download tells which package an address holds.
        if wanted.contains([':', '/']) {
            return None;
        }
        let (name, version) = wanted.split_once('@').unwrap_or((wanted, "the latest"));
        let list = facts.for_step("package.list", json!({"includeBuiltIn": true}), step)?;
        let installed = list.get("packages")?.as_array()?.iter().find(|row| row.get("name") == Some(&json!(name)));
        step.subject = Some(name.into());
        let before = installed.and_then(|row| row.get("version")).unwrap_or(&Value::Null);
        self.values
            .change(step, "version", Some(before), |_| json!((command.tool == "package.add").then_some(version)));
        Some(())
    }

    fn describe_scene(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) -> Option<()> {
        let given = |name: &str| command.parameters.get(name);
        let saves = command.tool == "scene.save";
        let adds = given("additive") == Some(&json!(true)) || given("mode") == Some(&json!("Additive"));
        if std::mem::replace(&mut self.has_switched_scene, !saves) || adds {
            self.has_switched_scene = true;
            return None;
        }
        let active = facts.for_step("scene.getActive", json!({}), step)?;
        let path = active.get("path").filter(|path| *path != "").or(active.get("name"))?;
        if saves {
            step.subject = path.as_str().map(str::to_owned);
            return Some(());
        }
        let next = given("path").or(given("name")).cloned().unwrap_or(json!("a new scene"));
        self.values.change(step, "active scene", Some(path), |_| next);
        if given("discardChanges") == Some(&json!(true)) && active.get("isDirty") == Some(&json!(true)) {
            step.notes.push(format!("The unsaved changes in {path} are lost."));
        }
        Some(())
    }
}

/// Each scene is a path, or `{path, enabled}`.
fn build_list(scenes: &Value) -> Value {
    let entry = |scene: &Value| match (scene.get("path").and_then(Value::as_str), scene.get("enabled")) {
        (Some(path), Some(Value::Bool(false))) => json!(format!("{path} (off)")),
        (Some(path), _) => json!(path),
        (None, _) => scene.clone(),
    };
    scenes.as_array().into_iter().flatten().map(entry).collect()
}
