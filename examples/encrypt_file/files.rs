//! An input with a progress bar, and an output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::NamedTempFile;

use crate::Result;

/// Adds to an error what was being done, and to which file.
pub fn cannot(verb: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
}

/// Reading moves a progress bar, which is drawn only on a terminal.
pub fn open(path: &Path) -> Result<impl Read> {
    let file = File::open(path).map_err(|error| cannot("read", path, error))?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        Err(cannot("read", path, io::ErrorKind::IsADirectory.into()))?;
    }
    let template = match metadata.len() {
        0 => "{spinner} {bytes}, {bytes_per_sec}",
        _ => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
    };
    let bar = ProgressBar::new(metadata.len()).with_style(ProgressStyle::with_template(template)?);
    Ok(bar.with_finish(ProgressFinish::AndClear).wrap_read(file))
}

/// A temporary file beside the destination. Dropping it without `commit` deletes it.
pub struct Output {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl Output {
    /// Refuses to replace one of `sources`, since a wrong key would then destroy the data.
    pub fn create(path: &Path, sources: [&Path; 2]) -> Result<Self> {
        // A link stays a link, and the file behind it is replaced.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if sources.iter().flat_map(fs::canonicalize).any(|source| source == destination) {
            Err(format!("the output {} is the input or the key file", path.display()))?;
        }
        if destination.exists() && !destination.is_file() {
            Err(format!("the output {} is not a regular file", path.display()))?;
        }
        let temporary = NamedTempFile::new_in(destination.parent().unwrap_or(&destination))
            .map_err(|error| cannot("write", path, error.kind().into()))?;
        Ok(Self { temporary, destination })
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        match self.temporary.persist(&self.destination) {
            Ok(_) => Ok(()),
            Err(failure) => Err(cannot("write", &self.destination, failure.error)),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.temporary.as_file().write(bytes);
        written.map_err(|error| cannot("write", &self.destination, error))
    }

    /// Some file systems report a full disk only here.
    fn flush(&mut self) -> io::Result<()> {
        let synced = self.temporary.as_file().sync_all();
        synced.map_err(|error| cannot("write", &self.destination, error))
    }
}
