//! `scenegate skill`

use anyhow::Result;

use crate::Exit;
use crate::cli::Setup;
use crate::install::{Edit, Place, skill};
use crate::terminal::say;

pub fn rebuild(print: bool, setup: &Setup) -> Result<Exit> {
    let listing = super::tools::listing(setup)?;
    super::tools::warn_of_plugins(&listing);
    let text = skill::compose(&listing);
    if print {
        say(text.trim_end());
        return Ok(Exit::Done);
    }
    for file in skill::files()? {
        say(&Edit::whole(Place::of_user(&file), text.clone()).apply()?);
    }
    Ok(Exit::Done)
}
