use std::path::Path;

use scenegate_project::enclosing_project;
use scenegate_system::FileContext;

use crate::error::HomeError;

/// Whoever can commit to a project must not be able to grant anything, so this holds for every project.
pub fn ensure_outside_projects(what: &'static str, path: &Path) -> Result<(), HomeError> {
    // Each existing step is resolved: a link inside a project is the project's to redirect.
    let path = std::path::absolute(path).cannot_be("found", path)?;
    let real_steps = path.ancestors().filter(|step| step.is_symlink() || *step == path);
    let places = real_steps.flat_map(|step| [Some(step), step.parent()]).flatten();
    let mut resolved = places.filter_map(|place| place.ancestors().find_map(|step| dunce::canonicalize(step).ok()));
    match resolved.find_map(|place| enclosing_project(&place)) {
        Some(project) => Err(HomeError::InsideProject { what, path: path.clone(), project }),
        None => Ok(()),
    }
}
