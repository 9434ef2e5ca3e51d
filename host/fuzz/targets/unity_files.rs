//! Parses and expands arbitrary bytes. docs/saved-projects.md says how to run it.

#![no_main]

#[path = "../../unity-files/tests/it/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    exercise::exercise(input);
});
