#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test's helpers may panic")]

mod arguments;
mod catalogue;
mod classification;
mod grants;
mod paths;
mod pins;
mod profile_properties;
mod profiles;
mod properties;
mod publishers;
mod settings;
mod stock;
mod world;
