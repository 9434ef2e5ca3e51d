//! Compiles components in a child process. wasmtime cannot limit or cancel a compile; a process can be killed.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;

use crate::engine;

const WASM_MAGIC: &[u8] = b"\0asm";
const CORE_MODULE_HEADER: &[u8] = b"\0asm\x01\0\0\0";

/// A program that calls [`compile_stdin_to_stdout`], and exits non-zero with the error on stderr.
pub struct CompilerCommand {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl CompilerCommand {
    pub(crate) async fn compile(&self, component: &[u8], time_limit: Duration) -> Result<Vec<u8>, String> {
        if component.starts_with(CORE_MODULE_HEADER) {
            return Err("it is a core module, not a component. Build it for wasm32-wasip2".into());
        }
        if component.is_empty() {
            return Err("it is empty, so it was cut off. Build, copy or download it again".into());
        }
        if !component.starts_with(WASM_MAGIC) {
            return Err("it is not a WebAssembly file".into());
        }
        let output = timeout(time_limit, self.exchange(component)).await;
        let output = output.map_err(|_| format!("it did not compile within {time_limit:?} (compile_timeout_ms)"))?;
        let output = output.map_err(|error| format!("the compiler {} did not run: {error}", self.program.display()))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            if complaint.contains("unexpected end-of-file") {
                return Err("it ends too early, so it was cut off. Build, copy or download it again".into());
            }
            return Err(format!("it does not compile ({}): {}", output.status, complaint.trim()));
        }
        Ok(output.stdout)
    }

    async fn exchange(&self, component: &[u8]) -> io::Result<std::process::Output> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // A compiler that died early says why through its exit status.
            let _ = stdin.write_all(component).await;
        }
        child.wait_with_output().await
    }
}

/// The child's whole job: a component in, native code out.
pub fn compile_stdin_to_stdout() -> Result<(), String> {
    let compile = || -> wasmtime::Result<()> {
        let mut component = Vec::new();
        io::stdin().read_to_end(&mut component)?;
        let mut stdout = io::stdout();
        stdout.write_all(&engine::for_compiling()?.precompile_component(&component)?)?;
        Ok(stdout.flush()?)
    };
    yield_to_the_gateway();
    compile().map_err(|error| format!("{error:#}"))
}

/// Best effort: without it a compile is merely less polite.
#[cfg(unix)]
fn yield_to_the_gateway() {
    use rustix::process::{Resource, Rlimit, nice, setrlimit};

    /// Several times what a Python component needs.
    const MEMORY_BYTES: Option<u64> = Some(4 << 30);
    let _ = nice(10);
    let _ = setrlimit(Resource::Data, Rlimit { current: MEMORY_BYTES, maximum: MEMORY_BYTES });
}

#[cfg(not(unix))]
fn yield_to_the_gateway() {}
