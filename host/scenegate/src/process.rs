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

/// Whether this process is in a job that kills all it starts once the job's owner quits, as under Codex.
#[cfg(windows)]
#[expect(unsafe_code, reason = "no safe wrapper asks about the job of the calling process")]
pub fn children_end_with_parent() -> bool {
    use std::ptr::null_mut;

    use windows_sys::Win32::System::JobObjects::{
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, QueryInformationJobObject,
    };

    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let (size, buffer) = (size_of_val(&limits) as u32, (&raw mut limits).cast());
    // SAFETY: the buffer has the type and size that this class takes. A null job is the caller's own.
    let is_in_job =
        unsafe { QueryInformationJobObject(null_mut(), JobObjectExtendedLimitInformation, buffer, size, null_mut()) }
            != 0;
    let has = |limit| limits.BasicLimitInformation.LimitFlags & limit != 0;
    // Node's job kills too, but what its members start is left out of it.
    is_in_job && has(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE) && !has(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK)
}

/// Here Unity's CLI gets a process group of its own, which an agent's end does not reach.
#[cfg(unix)]
pub fn children_end_with_parent() -> bool {
    false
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
