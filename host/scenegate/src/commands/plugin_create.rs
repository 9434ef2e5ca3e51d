//! `scenegate plugin create`

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum};
use scenegate_gate::names;
use scenegate_home::{Home, project_folder};
use scenegate_plugins::authoring::{Language, SourceCode, embedded};
use scenegate_plugins::{component_files, project_plugins, scripts};
use scenegate_project::Project;

use crate::exit::Exit;
use crate::terminal::{complain, say, shell_word};

#[derive(Args)]
#[command(
    after_help = "The plugin's folder is made in the project's .scenegate/plugins. Outside a project, it is made \
                        in the working directory."
)]
pub struct Create {
    /// Lower-case letters, digits and inner hyphens
    name: String,
    /// The language to write it in
    #[arg(long, default_value = "csharp")]
    lang: Lang,
    /// Make it in SCENEGATE_HOME, for all your projects
    #[arg(short, long, conflicts_with = "project")]
    global: bool,
    /// The Unity project [default: the one around the working directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    Rust,
    #[value(alias = "javascript")]
    Js,
    Python,
    /// A script plugin, which runs inside the Editor with no sandbox
    Csharp,
}

pub fn run(create: &Create) -> Result<Exit> {
    let name = &create.name;
    names::check_plugin_name(name).map_err(|why| anyhow!("The plugin was not made: {why}."))?;
    let project = if create.global { None } else { project_folder(create.project.as_deref())? };
    let home = Home::locate()?;
    home.create()?;
    let plugins = match &project {
        Some(project) => project_plugins(Project::open(project, &[])?.root()),
        None => home.plugins(),
    };
    if let Some((_, file)) = component_files(&plugins).into_iter().find(|(installed, _)| installed == name) {
        bail!("{name} would replace {}. Choose another name, or remove that plugin.", file.display());
    }
    let language = match create.lang {
        Lang::Rust => Language::Rust,
        Lang::Js => Language::Js,
        Lang::Python => Language::Python,
        Lang::Csharp => {
            let steps = project.map(|_| format!("plugin trust {name}")).into_iter();
            let steps = steps.chain([format!("call {name}.hello --confirm")]);
            return Ok(announce(create, &scripts::create(&plugins, name)?, steps));
        }
    };
    let parent = if create.global || project.is_some() { plugins } else { std::env::current_dir()? };
    let source = SourceCode { folder: new_folder(&parent, name)?, language };
    embedded::write_template(&source, name)?;
    embedded::write_sdk(&source)?;

    let tool = format!("{name}.{}", embedded::TEMPLATE_VERB);
    if let Some(why) = names::never_exempt(&tool) {
        complain(&format!("warning: No tool of {name} can be allowlisted: {why}."));
    }
    let (trust, elsewhere) = if project.is_some() { (" --trust", "") } else { ("", "   # in a Unity project") };
    let steps = [format!("plugin build {name}{trust}"), format!("allow add {tool}"), format!("call {tool}{elsewhere}")];
    Ok(announce(create, &source.folder, steps))
}

fn announce(create: &Create, folder: &Path, steps: impl IntoIterator<Item = String>) -> Exit {
    let project = create.project.as_ref().map(|folder| format!(" --project {}", shell_word(&folder.to_string_lossy())));
    say(&format!("Made {}. Next:", folder.display()));
    for step in steps {
        say(&format!("  scenegate {step}{}", project.as_deref().unwrap_or_default()));
    }
    Exit::Done
}

fn new_folder(parent: &Path, name: &str) -> Result<PathBuf> {
    let folder = parent.join(name);
    fs::create_dir_all(parent).with_context(|| format!("{} cannot be created", parent.display()))?;
    match fs::create_dir(&folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already, and was left as it is. Choose another name.", folder.display())
        }
        made => made.with_context(|| format!("{} cannot be created", folder.display())).map(|()| folder),
    }
}
