//! What 0.1.0 offered and stored keeps working. When one of these fails, mend the product, never the sample.

mod catalogue;
mod commands;
mod conversations;
mod home;
mod machine;
mod pattern;
mod plugins;
mod samples;
mod schema;
mod transcript;
