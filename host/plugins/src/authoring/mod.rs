//! What a tool's author works with: source code, templates, toolchains and test cases.

pub mod advice;
mod case;
pub mod difference;
pub mod embedded;
mod exchange;
mod source_code;
mod standalone;
pub mod toolchain;

pub use case::{Case, Ending, ExpectedCall, Trial};
pub use exchange::{Content, Exchange};
pub use source_code::{CASES_FOLDER, Language, SourceCode};
pub use standalone::{wasmtime_features, with_stub_editor};
