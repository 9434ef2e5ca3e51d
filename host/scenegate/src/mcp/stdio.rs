//! The standard streams. tokio's own hand each read and write to another thread, which takes longer than a call.

use tokio::io::{AsyncRead, AsyncWrite};

pub fn input() -> Box<dyn AsyncRead + Send + Unpin> {
    #[cfg(unix)]
    if let Some(Ok(pipe)) = pollable(std::io::stdin()).map(tokio::net::unix::pipe::Receiver::from_file_unchecked) {
        return Box::new(pipe);
    }
    Box::new(tokio::io::stdin())
}

pub fn output() -> Box<dyn AsyncWrite + Send + Unpin> {
    #[cfg(unix)]
    if let Some(Ok(pipe)) = pollable(std::io::stdout()).map(tokio::net::unix::pipe::Sender::from_file_unchecked) {
        return Box::new(pipe);
    }
    Box::new(tokio::io::stdout())
}

/// A client gives a pipe or, if it runs on Node, a socket. A terminal is shared with its shell, and must stay blocking.
#[cfg(unix)]
fn pollable(stream: impl std::os::fd::AsFd) -> Option<std::fs::File> {
    use std::os::unix::fs::FileTypeExt;

    let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
    let kind = file.metadata().ok()?.file_type();
    ((kind.is_fifo() || kind.is_socket()) && rustix::io::ioctl_fionbio(&file, true).is_ok()).then_some(file)
}
