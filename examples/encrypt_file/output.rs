//! What an output's name stands for, and whether it may be written.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::cannot;
use crate::staged::Staged;

pub struct Output<'a> {
    sink: Sink,
    path: &'a Path,
}

enum Sink {
    /// A file, which appears whole or not at all.
    Staged(Staged),
    /// Standard output, a pipe or a device such as `/dev/null`, which gets bytes as they come.
    Stream(File),
}

impl<'a> Output<'a> {
    /// Refuses to write over one of `sources`, since a wrong key would then destroy the data.
    pub fn create(path: &'a Path, sources: [&Path; 2]) -> io::Result<Self> {
        let sink = match fs::metadata(path) {
            Ok(metadata) => existing(path, &metadata, sources),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) if path.is_symlink() => refuse("it is a link to a file that does not exist"),
            Err(_) => std::path::absolute(path).and_then(Staged::new).map(Sink::Staged),
        };
        Ok(Self { sink: sink.map_err(|error| cannot("write", path, error))?, path })
    }

    /// As after `/dev/stdout 2>&1`, where a message would become part of the ciphertext.
    pub fn is_also_stderr(&self) -> bool {
        system::is_same_file(self.path, Path::new("/dev/stderr"))
    }

    pub fn commit(self) -> io::Result<()> {
        match self.sink {
            Sink::Staged(staged) => staged.commit().map_err(|e| cannot("write", self.path, e)),
            Sink::Stream(_) => Ok(()),
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (Sink::Staged(Staged { file, .. }) | Sink::Stream(file)) = &mut self.sink;
        file.write(bytes).map_err(|error| cannot("write", self.path, error))
    }

    /// Nothing is buffered.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn existing(path: &Path, metadata: &Metadata, sources: [&Path; 2]) -> io::Result<Sink> {
    if metadata.is_file() && sources.iter().any(|source| system::is_same_file(source, path)) {
        return refuse("it is the input or the key file");
    }
    if let Some(stream) = system::open_stream(path, metadata)? {
        return Ok(Sink::Stream(stream));
    }
    if !metadata.is_file() {
        return refuse("it is not a regular file");
    }
    if metadata.permissions().readonly() {
        return refuse("it is read-only");
    }
    // Renaming asks only for the folder's permission, so ask for the file's here.
    File::options().write(true).open(path)?;
    // A link stays a link, and the file behind it is replaced.
    Staged::new(fs::canonicalize(path)?).map(Sink::Staged)
}

fn refuse<T>(reason: &str) -> io::Result<T> {
    Err(io::Error::other(reason))
}

#[cfg(unix)]
mod system {
    use std::iter;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    use super::*;

    pub fn is_same_file(a: &Path, b: &Path) -> bool {
        matches!((fs::metadata(a), fs::metadata(b)), (Ok(a), Ok(b)) if identity(&a) == identity(&b))
    }

    pub fn open_stream(path: &Path, metadata: &Metadata) -> io::Result<Option<File>> {
        // Opening `/dev/stdout` anew would forget the shell's `>>` and its place in the file.
        let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        if identity(&stdout.metadata()?) == identity(metadata) {
            Ok(Some(stdout))
        } else if metadata.file_type().is_fifo() || metadata.file_type().is_char_device() {
            File::options().write(true).open(path).map(Some)
        } else if metadata.is_file() && names_a_descriptor(path) {
            refuse("it stands for a file that is already open; use /dev/stdout or the file's name")
        } else {
            Ok(None)
        }
    }

    fn identity(metadata: &Metadata) -> (u64, u64) {
        (metadata.dev(), metadata.ino())
    }

    /// Whether `path` is in `/dev/fd` or `/proc/PID/fd`, or leads through them like `/dev/stderr`.
    fn names_a_descriptor(path: &Path) -> bool {
        let follow = |link: &std::path::PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        iter::successors(std::path::absolute(path).ok(), follow)
            .filter_map(|step| step.parent()?.canonicalize().ok())
            .any(|folder| folder == Path::new("/dev/fd") || folder.starts_with("/proc"))
    }
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn is_same_file(a: &Path, b: &Path) -> bool {
        matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
    }

    pub fn open_stream(_: &Path, _: &Metadata) -> io::Result<Option<File>> {
        Ok(None)
    }
}
