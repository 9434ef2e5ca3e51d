//! The end of a stream, in bounded memory.

use std::collections::VecDeque;

use tokio::io::{AsyncRead, AsyncReadExt};

pub struct Tail {
    bytes: VecDeque<u8>,
    limit: usize,
    pub is_cut: bool,
}

impl Tail {
    pub fn new(limit: usize) -> Self {
        Self { bytes: VecDeque::new(), limit, is_cut: false }
    }

    pub fn of(bytes: &[u8], limit: usize) -> Self {
        let mut tail = Self { bytes: bytes.to_vec().into(), limit, is_cut: false };
        tail.keep(limit);
        tail
    }

    /// False at the stream's end. Nothing is lost if this is cancelled.
    pub async fn read_some(&mut self, stream: &mut (impl AsyncRead + Unpin)) -> bool {
        let mut chunk = Vec::with_capacity(16 << 10);
        let has_more = stream.read_buf(&mut chunk).await.is_ok_and(|count| count > 0);
        self.bytes.extend(&chunk);
        self.keep(self.limit);
        has_more
    }

    pub async fn read_all(&mut self, stream: &mut (impl AsyncRead + Unpin)) {
        while self.read_some(stream).await {}
    }

    pub fn keep(&mut self, count: usize) {
        let excess = self.bytes.len().saturating_sub(count);
        self.bytes.drain(..excess);
        self.is_cut |= excess > 0;
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes.make_contiguous()).trim_start_matches('\u{feff}').trim_end().to_owned()
    }
}
