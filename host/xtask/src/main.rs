//! The repository's own tasks.

mod archive;
mod guests;
#[cfg(test)]
mod imports;
mod reference;
mod result_shapes;
mod sdk_types;
mod sources;

use std::env;
use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "usage:
  cargo xtask guests [NAME]            rebuild the components in guest-tools/built
  cargo xtask reference                rewrite docs/tools.md and the SDKs' types from the catalogue
  cargo xtask archive [--binary FILE]  pack a release build, or that binary, into target/dist";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["guests"] => guests::PLUGINS.into_iter().try_for_each(guests::rebuild),
        ["guests", name] if guests::PLUGINS.contains(&name) => guests::rebuild(name),
        ["reference"] => reference::write().and_then(|()| sdk_types::write()),
        ["archive"] => archive::pack(&archive::build_release()?),
        ["archive", "--binary", file] => archive::pack(Path::new(file)),
        _ => bail!(USAGE),
    }
}

fn workspace() -> &'static Path {
    let manifest_folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest_folder.ancestors().nth(2).unwrap_or(manifest_folder)
}
