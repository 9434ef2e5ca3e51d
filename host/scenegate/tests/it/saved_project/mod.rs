//! The offline Editor and the bundled plugin.
