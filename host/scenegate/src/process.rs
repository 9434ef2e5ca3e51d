//! This process, as the operating system sees it.

use std::io;

use scenegate_sandbox::Compiler;

pub const COMPILE_COMMAND: &str = "compile-component";

/// This very program. On Linux it is still reached after an upgrade has replaced its file.
pub fn own_compiler() -> io::Result<Compiler> {
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    Ok(Compiler::Child { program, arguments: vec![COMPILE_COMMAND.into()] })
}

/// Listens from the call on, so that a signal during start-up still ends in a clean stop.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut close) = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
        }
    })
}

/// The files that guests hold open must not starve the gateway's sockets. Best effort.
pub fn allow_more_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        /// Above what all guests together may hold. macOS allows less, so its ceiling is tried next.
        const WANTED: [u64; 2] = [32_768, 10_240];
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let raise = |wanted: u64| {
            let raised = maximum.map_or(wanted, |maximum| maximum.min(wanted));
            current.is_none_or(|current| current >= raised)
                || setrlimit(Resource::Nofile, Rlimit { current: Some(raised), maximum }).is_ok()
        };
        let _ = WANTED.into_iter().any(raise);
    }
}
