use std::path::PathBuf;

use scenegate_system::FileError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HomeError {
    #[error("{0}.")]
    File(FileError),
    #[error("There is no home folder: set HOME.")]
    NoUserFolder,
    #[error("The config {} does not exist.", .0.display())]
    ConfigMissing(PathBuf),
    #[error("The config {} is not valid: {}", .file.display(), .why.trim_end())]
    ConfigInvalid { file: PathBuf, why: String },
    #[error("Nothing was changed. {0}")]
    NotEdited(Box<HomeError>),
    #[error(
        "{what} {} is inside the Unity project {}, which must not be able to grant itself anything. Keep it outside.",
        .path.display(),
        .project.display()
    )]
    InsideProject { what: &'static str, path: PathBuf, project: PathBuf },
    #[error("--plugins takes a folder of .wasm files, and {} is not one.", .0.display())]
    NoPluginFolder(PathBuf),
    #[error(
        "{} is damaged ({why}). Delete it, then run `scenegate sync` in each project that has a studio file.",
        .file.display()
    )]
    StudiosDamaged { file: PathBuf, why: String },
    #[error("The path {} is not Unicode, so it cannot be recorded. Rename the folder.", .0.display())]
    NotUnicode(PathBuf),
}

impl From<FileError> for HomeError {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}
