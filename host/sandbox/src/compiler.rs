//! Compiles components in a child process. wasmtime cannot limit or cancel a compile; a process can be killed.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;
use wasmparser::BinaryReader;

use crate::engine;

const WASM_MAGIC: &[u8] = b"\0asm";
const CORE_MODULE_HEADER: &[u8] = b"\0asm\x01\0\0\0";

#[derive(Clone)]
pub enum Compiler {
    /// A program that calls [`compile_stdin_to_stdout`], and exits non-zero with the error on stderr.
    Child { program: PathBuf, arguments: Vec<OsString> },
    /// For tests, which have no such program. Nothing limits the time or the memory that this takes.
    InProcess,
}

impl Compiler {
    pub(crate) async fn compile(&self, component: &[u8], time_limit: Duration) -> Result<Vec<u8>, String> {
        check_shape(component)?;
        let Self::Child { program, arguments } = self else {
            return tokio::task::block_in_place(|| precompile(component))
                .map_err(|error| format!("it does not compile: {error:#}"));
        };
        let output = timeout(time_limit, exchange(Command::new(program).args(arguments), component)).await;
        let output = output.map_err(|_| format!("it did not compile within {time_limit:?} (compile_timeout_ms)"))?;
        let output = output.map_err(|error| format!("the compiler {} did not run: {error}", program.display()))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("it does not compile ({}): {}", output.status, complaint.trim()));
        }
        Ok(output.stdout)
    }
}

/// Names the common mistakes, for which a compiler's words would be no help.
fn check_shape(component: &[u8]) -> Result<(), &'static str> {
    if component.starts_with(CORE_MODULE_HEADER) {
        return Err("it is a core module, not a component. Build it for wasm32-wasip2");
    }
    if !component.is_empty() && !component.starts_with(WASM_MAGIC) {
        return Err("it is not a WebAssembly file");
    }
    if is_cut_off(component) {
        return Err("it ends too early, so it was cut off. Build, copy or download it again");
    }
    Ok(())
}

/// Whether the header, or one of the outermost sections, runs past the end.
fn is_cut_off(component: &[u8]) -> bool {
    let mut reader = BinaryReader::new(component, 0);
    let mut is_whole = reader.read_bytes(CORE_MODULE_HEADER.len()).is_ok();
    while is_whole && !reader.eof() {
        is_whole = reader.read_u8().and_then(|_section_kind| reader.read_reader()).is_ok();
    }
    !is_whole
}

async fn exchange(command: &mut Command, component: &[u8]) -> io::Result<std::process::Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A compiler that died early says why through its exit status.
        let _ = stdin.write_all(component).await;
    }
    child.wait_with_output().await
}

fn precompile(component: &[u8]) -> wasmtime::Result<Vec<u8>> {
    engine::for_compiling()?.precompile_component(component)
}

/// The child's whole job: a component in, native code out.
pub fn compile_stdin_to_stdout() -> Result<(), String> {
    let compile = || -> wasmtime::Result<()> {
        let mut component = Vec::new();
        io::stdin().read_to_end(&mut component)?;
        let mut stdout = io::stdout();
        stdout.write_all(&precompile(&component)?)?;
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
