//! The git revision that `--since` names.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use scenegate_project::git::{Commit, Repository};
use scenegate_project::{Check, Guid, copy_revision};
use tempfile::TempDir;

use super::finding::Description;
use super::runner::Runner;

pub struct Revision {
    repository: Repository,
    commit: Commit,
}

impl Revision {
    pub fn open(project: &Path, name: &str) -> Result<Self> {
        let repository = Repository::open(project)?;
        Ok(Self { commit: repository.resolve(name)?, repository })
    }

    /// Those that resolved then, each with its asset's path.
    pub fn guids(&self) -> Result<HashMap<Guid, String>> {
        Ok(self.repository.guids(&self.commit)?)
    }

    /// What the same tools find in a copy of the revision.
    pub async fn findings(
        &self,
        runner: &Runner<'_>,
        view: Check,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Description>> {
        // The system's own temporary folder may be memory, or on another disk than the project.
        let folder = runner.gateway.settings().home().cache().join("revisions");
        let copy = fs::create_dir_all(&folder).and_then(|()| TempDir::new_in(dunce::canonicalize(&folder)?));
        let copy = copy.with_context(|| format!("{} cannot be written", folder.display()))?;
        for path in copy_revision(&runner.project()?, (&self.repository, &self.commit), copy.path())? {
            warnings.push(format!(
                "The submodule {path} has changed. --since does not see what that breaks; a baseline does."
            ));
        }

        let view = Check { revision: Some(copy.path().into()), ..view };
        let mut findings = match runner.run(&view).await {
            Ok((findings, _)) => findings,
            Err(error) => {
                warnings.push(format!("The earlier revision could not be checked, so it excuses nothing. {error:#}"));
                return Ok(Vec::new());
            }
        };
        runner.identify(&view, &mut findings)?;

        // The copy has today's form of what git does not track, which says nothing of how old a finding there is.
        let files = self.repository.files(&self.commit)?;
        let tracked: HashSet<&Path> = files.iter().flat_map(|file| Path::new(&file.path).ancestors()).collect();
        let is_tracked =
            |finding: &Description| finding.path.as_ref().is_none_or(|path| tracked.contains(Path::new(path)));
        Ok(findings.into_iter().map(|finding| finding.description).filter(is_tracked).collect())
    }
}
