//! `scenegate skill fetch`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use scenegate_gate::Digest;
use scenegate_home::config::Skills;
use scenegate_system::FileContext;
use tempfile::TempDir;

use super::flags::GatewayFlags;
use crate::exit::Exit;
use crate::setup::{Edit, Place};
use crate::terminal::{complain, say};

const CACHE_FOLDER: &str = "unity-skills";

/// Set when this runs inside a git hook, where they would turn git on the user's own repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

#[derive(Subcommand)]
pub enum Command {
    /// Bring Unity's own skills into the cache, once for each ref, and list them
    Fetch {
        /// The operator's config [default: config.toml in SCENEGATE_HOME]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
}

pub fn run(Command::Fetch { config }: Command) -> Result<Exit> {
    let operator = GatewayFlags { config, ..GatewayFlags::default() }.settings()?;
    let rules = operator.rules();
    let settings = &rules.config.skills;
    if settings.repository.trim().is_empty() {
        say("Fetching is off, because repository under [skills] in the config is empty.");
        return Ok(Exit::Done);
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._/-".contains(&byte);
    ensure!(
        !settings.revision.is_empty() && settings.revision.bytes().all(is_plain),
        "ref under [skills] must be a commit, a tag or a branch, and {:?} is not one.",
        settings.revision
    );
    let cache = operator.home().cache().join(CACHE_FOLDER);
    let latest = Place::of_user(&cache.join("latest"));
    let mut name = folder_name(settings);

    if let Err(error) = fetch_once(settings, &cache, &name) {
        complain(&format!("Unity's skills at {} could not be fetched: {error:#}", settings.revision));
        let Some(earlier) = latest.read()?.filter(|earlier| !skills_in(&cache.join(earlier)).is_empty()) else {
            return Ok(Exit::Failed);
        };
        complain("The skills that were fetched before still serve.");
        name = earlier;
    }
    Edit::whole(latest, name.clone()).apply()?;
    skills_in(&cache.join(name)).iter().for_each(|skill| say(&skill.display().to_string()));
    Ok(Exit::Done)
}

/// Where the configured skills are, once they have been fetched.
pub fn destination() -> Result<PathBuf> {
    let operator = GatewayFlags::default().settings()?;
    Ok(operator.home().cache().join(CACHE_FOLDER).join(folder_name(&operator.rules().config.skills)).join("skills"))
}

/// Short, because paths on Windows are.
fn folder_name(settings: &Skills) -> String {
    let digest = Digest::of(format!("{}\n{}", settings.repository, settings.revision).as_bytes());
    digest.to_string().chars().take(16).collect()
}

/// The folder appears whole or not at all.
fn fetch_once(settings: &Skills, cache: &Path, name: &str) -> Result<()> {
    let folder = cache.join(name);
    if !skills_in(&folder).is_empty() {
        return Ok(());
    }
    let work = fs::create_dir_all(cache).and_then(|()| TempDir::new_in(cache)).cannot_be("written", cache)?;
    git(work.path(), &["init", "--quiet", "--template="])?;
    git(work.path(), &["fetch", "--quiet", "--depth=1", "--no-tags", "--", &settings.repository, &settings.revision])?;
    git(work.path(), &["checkout", "--quiet", "--detach", "FETCH_HEAD"])?;
    ensure!(!skills_in(work.path()).is_empty(), "it has no skills/<name>/SKILL.md");
    fs::remove_dir_all(work.path().join(".git")).cannot_be("tidied", work.path())?;
    // Another fetch may have finished meanwhile. What has no skills is the remains of one that was partly deleted.
    if skills_in(&folder).is_empty() {
        let _ = fs::remove_dir_all(&folder);
        fs::rename(work.path(), &folder).cannot_be("created", &folder)?;
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<()> {
    // A link could lead an agent that reads a skill to any file. A stalled server ends the fetch after a minute.
    let options = ["core.symlinks=false", "core.hooksPath=.git/hooks", "http.lowSpeedLimit=1", "http.lowSpeedTime=60"];
    let mut git = std::process::Command::new("git");
    git.args(options.iter().flat_map(|option| ["-c", option])).args(arguments);
    for name in REPOSITORY_VARIABLES {
        git.env_remove(name);
    }
    git.current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    let output = git.output().context("git did not start. Install it, and put it on PATH")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

fn skills_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join("skills")).into_iter().flatten().flatten();
    let mut skills: Vec<_> = entries.map(|entry| entry.path().join("SKILL.md")).filter(|file| file.is_file()).collect();
    skills.sort();
    skills
}
