//! A tool author's commands.
