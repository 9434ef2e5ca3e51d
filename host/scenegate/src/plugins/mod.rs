//! Plugins as files: where they come from, and how they are installed.
