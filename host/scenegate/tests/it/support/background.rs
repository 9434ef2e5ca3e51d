//! A command that runs while the test goes on.

use std::fs::File;
use std::process::{Child, Stdio};

use tempfile::NamedTempFile;

use super::{Output, Scratch, eventually};

/// Dropping it kills the process.
pub struct Background {
    pub process: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Scratch {
    pub fn start(&self, arguments: &[&str]) -> Background {
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let into = |file: &NamedTempFile| Stdio::from(File::create(file).unwrap());
        let process = self.command(arguments).stdout(into(&stdout)).stderr(into(&stderr)).spawn().unwrap();
        Background { process, stdout, stderr }
    }
}

impl Background {
    /// So far.
    pub fn stdout(&self) -> String {
        std::fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(&self.stderr).unwrap()
    }

    #[track_caller]
    pub fn await_complaint(&self, words: &str) {
        eventually(|| self.stderr().contains(words).then_some(()));
    }

    #[track_caller]
    pub fn finish(mut self) -> Output {
        let code = eventually(|| self.process.try_wait().unwrap()).code().unwrap();
        Output { code, stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
