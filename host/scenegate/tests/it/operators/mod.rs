//! An operator's commands.
