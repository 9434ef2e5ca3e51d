//! What `plugin test` prints.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use crate::terminal::{junit, say, say_json};

#[derive(Clone, Copy, Eq, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// It passes now that `--update` has rewritten it.
    Updated,
    Failed,
}

#[derive(Serialize)]
pub struct CaseReport {
    pub name: String,
    pub file: String,
    pub status: Status,
    /// How the run departed from the case, as it was before any update.
    pub faults: Vec<String>,
}

impl Format {
    /// Only text is printed as the cases run.
    pub fn show_case(self, CaseReport { name, status, faults, .. }: &CaseReport) {
        let word = match status {
            Status::Passed => "ok",
            Status::Updated => "updated",
            Status::Failed => "FAILED",
        };
        if self == Self::Text {
            let faults: String = faults.iter().map(|fault| format!("\n{fault}")).collect();
            say(&format!("{word:<8}{name}{}", faults.replace('\n', "\n        ")));
        }
    }

    pub fn show_all(self, plugin: &str, cases: &[CaseReport]) {
        let count = |status| cases.iter().filter(|case| case.status == status).count();
        let [passed, updated, failed] = [Status::Passed, Status::Updated, Status::Failed].map(count);
        match self {
            Self::Text if updated > 0 => say(&format!("{passed} passed, {updated} updated, {failed} failed.")),
            Self::Text => say(&format!("{passed} passed, {failed} failed.")),
            Self::Json => say_json(&json!({
                "success": failed == 0, "plugin": plugin, "passed": passed, "updated": updated, "failed": failed,
                "cases": cases,
            })),
            Self::Junit => say(&junit(plugin, cases, failed)),
        }
    }
}

fn junit(plugin: &str, cases: &[CaseReport], failed: usize) -> String {
    let suite = format!(r#"  <testsuite name="{plugin}" tests="{}" failures="{failed}">"#, cases.len());
    let case = |case: &CaseReport| {
        let [name, file, faults] = [&case.name, &case.file, &case.faults.join(" ")].map(|text| junit::escape(text));
        let failure = (case.status == Status::Failed).then(|| format!(r#"<failure message="{faults}"/>"#));
        format!(
            r#"    <testcase classname="{plugin}" name="{name}" file="{file}">{}</testcase>"#,
            failure.unwrap_or_default()
        )
    };
    junit::document([suite].into_iter().chain(cases.iter().map(case)).chain(["  </testsuite>".into()]))
}
