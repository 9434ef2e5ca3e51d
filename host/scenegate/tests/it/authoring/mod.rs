//! A tool author's commands. What needs a real toolchain is in `.ci/suites/authors.sh`.

#[cfg(unix)]
mod build;
mod cases;
mod completions;
mod create;
mod standalone;

use crate::support::Output;

#[track_caller]
fn stdout_of(output: Output) -> String {
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    output.stdout
}
