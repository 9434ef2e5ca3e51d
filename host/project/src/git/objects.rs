//! Reads stored objects through `git cat-file`, which is started once and asked many times.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::command::Git;
use super::error::GitError;
use super::listing::ObjectId;

pub(super) struct Header {
    pub id: ObjectId,
    pub size: u64,
}

pub(super) struct Objects {
    git: Git,
    headers: RefCell<Option<CatFile>>,
    contents: RefCell<Option<CatFile>>,
}

impl Objects {
    pub fn new(git: Git) -> Self {
        Self { git, headers: RefCell::default(), contents: RefCell::default() }
    }

    /// `None` if the name stands for nothing. It must hold no line break.
    pub fn header(&self, name: &str) -> Result<Option<Header>, GitError> {
        let header = self.with(&self.headers, "--batch-check", |process| {
            process.input.write_all(format!("{name}\n").as_bytes())?;
            read_header(&mut process.output)
        })?;
        if header.is_none() {
            // It may have ended.
            self.headers.take();
        }
        Ok(header)
    }

    pub fn read(&self, id: &ObjectId, limit: u64) -> Result<Vec<u8>, GitError> {
        self.with(&self.contents, "--batch", |process| {
            process.input.write_all(format!("{id}\n").as_bytes())?;
            let size = size_of(id, &mut process.output)?;
            if size > limit {
                return Err(GitError::TooLarge { size, limit });
            }
            read_content(&mut process.output, size)
        })
    }

    /// What `make` makes of each object. It gets `None` for one that is longer than `limit`.
    pub fn read_each<T>(
        &self,
        ids: &[&ObjectId],
        limit: u64,
        mut make: impl FnMut(Option<Vec<u8>>) -> T,
    ) -> Result<Vec<T>, GitError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.with(&self.contents, "--batch", |CatFile { child, input, output }| {
            let mut read = |id: &&ObjectId| match size_of(id, output)? {
                size if size > limit => {
                    io::copy(&mut output.by_ref().take(size.saturating_add(1)), &mut io::sink())?;
                    Ok(make(None))
                }
                size => Ok(make(Some(read_content(output, size)?))),
            };
            // Asking from another thread keeps both pipes moving.
            std::thread::scope(|scope| {
                std::thread::Builder::new().spawn_scoped(scope, || {
                    let mut input = BufWriter::new(input);
                    ids.iter().try_for_each(|id| writeln!(input, "{id}")).and_then(|()| input.flush())
                })?;
                let made: Result<Vec<T>, GitError> = ids.iter().map(&mut read).collect();
                // The other thread may be waiting for git to read on.
                made.inspect_err(|_| drop(child.kill()))
            })
        })
    }

    /// After a failure the process is in the middle of an answer, so the next question starts a new one.
    fn with<T>(
        &self,
        slot: &RefCell<Option<CatFile>>,
        mode: &str,
        ask: impl FnOnce(&mut CatFile) -> Result<T, GitError>,
    ) -> Result<T, GitError> {
        let mut process = slot.take().map_or_else(|| CatFile::start(&self.git, mode), Ok)?;
        let answer = ask(&mut process)?;
        slot.replace(Some(process));
        Ok(answer)
    }
}

struct CatFile {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl CatFile {
    fn start(git: &Git, mode: &str) -> Result<Self, GitError> {
        let mut command = git.command(["cat-file", mode]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(GitError::NotStarted)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::Error::other("it has no pipes"))?;
        Ok(Self { child, input, output: BufReader::with_capacity(64 << 10, output) })
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// `ID TYPE SIZE`, or `NAME missing`. For some names, and for an object that it may not fetch, git ends instead.
fn read_header(output: &mut impl BufRead) -> Result<Option<Header>, GitError> {
    let mut line = String::new();
    output.read_line(&mut line)?;
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let [id, _, size] = words.as_slice() else { return Ok(None) };
    Ok(ObjectId::parse(id.as_bytes()).zip(size.parse().ok()).map(|(id, size)| Header { id, size }))
}

fn size_of(id: &ObjectId, output: &mut impl BufRead) -> Result<u64, GitError> {
    Ok(read_header(output)?.ok_or_else(|| GitError::Missing(id.to_string()))?.size)
}

fn read_content(output: &mut impl Read, size: u64) -> Result<Vec<u8>, GitError> {
    let mut bytes = vec![0; size as usize];
    output.read_exact(&mut bytes)?;
    // A line break follows.
    output.read_exact(&mut [0])?;
    Ok(bytes)
}
