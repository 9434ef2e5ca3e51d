//! Rebuilds the components in `guest-tools/built`.
//!
//! They are committed so that the host builds and tests with no wasm target installed. Beside each lies a digest of
//! its sources, which a test compares with the present ones.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use scenegate_gate::Digest;

use crate::{sources, workspace};

const TARGET: &str = "wasm32-wasip2";

/// Folders under `guest-tools`, each named after its component.
pub const PLUGINS: [&str; 4] = ["grants-probe", "probe", "project", "stub-editor"];

/// Its `.builds` file lists every build that an operator may have pinned, so that those pins go on holding.
const BUNDLED: &str = "project";

fn plugin_folder(plugin: &str) -> PathBuf {
    workspace().join("guest-tools").join(plugin)
}

fn built_file(plugin: &str, extension: &str) -> PathBuf {
    workspace().join("guest-tools/built").join(plugin).with_extension(extension)
}

pub fn rebuild(plugin: &str) -> Result<()> {
    let package = sources::package_name(&plugin_folder(plugin))?;
    let target_folder = workspace().join("target/guests");
    let status = Command::new(env!("CARGO"))
        .current_dir(workspace())
        .args(["build", "--profile", "guest", "--target", TARGET, "--package", &package, "--target-dir"])
        .arg(&target_folder)
        .env("CARGO_ENCODED_RUSTFLAGS", path_remapping()?)
        .status()?;
    ensure!(status.success(), "{plugin} did not build. If the target is missing, run: rustup target add {TARGET}");

    let component = target_folder.join(TARGET).join("guest").join(package.replace('-', "_")).with_extension("wasm");
    fs::copy(&component, built_file(plugin, "wasm")).with_context(|| format!("copying {}", component.display()))?;
    fs::write(built_file(plugin, "sources"), sources::digest(workspace(), &plugin_folder(plugin))?)?;
    if plugin == BUNDLED && !fs::read_to_string(built_file(plugin, "builds"))?.contains(&build_line(plugin)?) {
        fs::File::options()
            .append(true)
            .open(built_file(plugin, "builds"))?
            .write_all(build_line(plugin)?.as_bytes())?;
    }
    Ok(())
}

fn build_line(plugin: &str) -> Result<String> {
    Ok(format!("{}\n", Digest::of(&fs::read(built_file(plugin, "wasm"))?)))
}

/// Panic messages name source files; these flags keep the builder's own folders out of them.
fn path_remapping() -> Result<String> {
    let cargo_home = env::var_os("CARGO_HOME").context("run this through cargo: cargo xtask guests")?;
    let mut flags = vec![format!("--remap-path-prefix={}=.", workspace().display())];
    for registry in fs::read_dir(Path::new(&cargo_home).join("registry/src"))? {
        flags.push(format!("--remap-path-prefix={}=crates", registry?.path().display()));
    }
    Ok(flags.join("\x1f"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundled_plugins_present_build_is_listed_for_later_releases() {
        assert!(fs::read_to_string(built_file(BUNDLED, "builds")).unwrap().contains(&build_line(BUNDLED).unwrap()));
    }

    #[test]
    fn the_committed_plugins_were_built_from_the_present_sources() {
        for plugin in PLUGINS {
            assert_eq!(
                fs::read_to_string(built_file(plugin, "sources")).unwrap(),
                sources::digest(workspace(), &plugin_folder(plugin)).unwrap(),
                "the sources of {plugin}.wasm have changed: run `cargo xtask guests` and commit the result"
            );
        }
    }
}
