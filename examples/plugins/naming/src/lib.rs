//! Holds the names of assets to a studio's conventions, which are the plugin's settings.

use scenegate_sdk::tools::{AssetFind, Call};
use scenegate_sdk::{Context, Plugin, Result, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Settings {
    /// One for each type of asset that has a convention.
    #[schemars(length(min = 1))]
    rules: Vec<Rule>,
    /// Folders whose assets are not yours to rename, such as Assets/Plugins.
    #[serde(default)]
    ignore: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// An asset type, such as Material, Prefab or Texture2D.
    r#type: String,
    /// What each name starts with, such as M_.
    #[serde(default)]
    prefix: String,
    /// How the rest is written. Without it, any way will do.
    case: Option<Case>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
enum Case {
    #[serde(rename = "PascalCase")]
    Pascal,
    #[serde(rename = "snake_case")]
    Snake,
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// The folder to check, with its subfolders. Default: Assets.
    folder: Option<String>,
}

#[derive(Default, JsonSchema, Serialize)]
struct Report {
    checked: usize,
    /// How many assets lie in the ignored folders.
    ignored: usize,
    findings: Vec<Finding>,
}

#[derive(JsonSchema, Serialize)]
struct Finding {
    kind: &'static str,
    path: String,
    message: String,
}

impl Rule {
    /// The name itself, if it keeps the rule.
    fn correct(&self, name: &str) -> String {
        let rest = name.strip_prefix(&self.prefix).unwrap_or(name);
        let rest = match self.case {
            None => rest.to_owned(),
            Some(Case::Pascal) => words(rest).iter().map(|word| capitalised(word)).collect(),
            Some(Case::Snake) => words(rest).join("_").to_lowercase(),
        };
        format!("{}{rest}", self.prefix)
    }
}

/// A word ends at a space, `_` or `-`, and before a capital that follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split([' ', '_', '-']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Unity takes no account of a path's letter case.
fn is_within(path: &str, folder: &str) -> bool {
    let folder = folder.replace('\\', "/").to_lowercase();
    path.to_lowercase().starts_with(&format!("{}/", folder.trim_end_matches('/')))
}

fn check(context: &Context, Arguments { folder }: Arguments) -> Result<Report> {
    let Settings { rules, ignore } = context.settings()?;
    let mut report = Report::default();
    for rule in rules {
        let mut find = AssetFind { r#type: Some(rule.r#type.clone()), folder: folder.clone(), ..AssetFind::default() };
        loop {
            let page = context.send(&find)?;
            for asset in page.assets {
                if ignore.iter().any(|folder| is_within(&asset.path, folder)) {
                    report.ignored += 1;
                    continue;
                }
                report.checked += 1;
                let correct = rule.correct(&asset.name);
                if correct != asset.name {
                    let message = format!("This {} should be named {correct}.", rule.r#type);
                    report.findings.push(Finding { kind: "misnamed", path: asset.path, message });
                }
            }
            find.cursor = page.next_cursor;
            if find.cursor.is_none() {
                break;
            }
        }
    }
    Ok(report)
}

fn plugin() -> Plugin {
    let check = Tool::read_only("check", "Find assets whose names break the studio's conventions.", check);
    Plugin::new("naming", env!("CARGO_PKG_VERSION"), "Holds the names of assets to your conventions")
        .settings::<Settings>()
        .tool(check.calls([AssetFind::NAME]).returns::<Report>())
}

scenegate_sdk::export!(plugin);
