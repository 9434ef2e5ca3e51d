//! The history: what is kept around a change, `scenegate changes`, `scenegate revert` and `asset.writeText`.

mod bounds;
mod cut_off;
mod kept;
mod listing;
mod open_scenes;
mod reverting;
mod rig;
mod seeded;
mod write_text;
