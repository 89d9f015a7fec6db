//! A file that has no name until it is complete, so that however the program ends before then,
//! the system deletes it.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::PathBuf;

use tempfile::{NamedTempFile, TempPath};

pub struct Staged {
    pub file: File,
    folder: PathBuf,
    destination: PathBuf,
}

impl Staged {
    /// `destination` is an absolute path.
    pub fn new(destination: PathBuf) -> io::Result<Self> {
        let folder = destination.parent().unwrap_or(&destination).to_owned();
        let file = fs::metadata(&folder).and_then(|_| tempfile::tempfile_in(&folder));
        let file = file.map_err(|error| {
            io::Error::other(format!("no file can be made in {}: {error}", folder.display()))
        })?;
        Ok(Self { file, folder, destination })
    }

    pub fn commit(mut self) -> io::Result<()> {
        // Some file systems report a full disk only here.
        self.file.sync_all()?;
        // Only a rename replaces a file at one stroke, and it needs a name to start from.
        uninterrupted(|| {
            let named = self.link().or_else(|_| self.copy())?;
            Ok(named.persist(&self.destination)?)
        })
    }

    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<TempPath> {
        use nix::fcntl::{AT_FDCWD, AtFlags};
        use std::os::{fd::AsRawFd, unix::fs::PermissionsExt};

        self.file.set_permissions(fs::Permissions::from_mode(0o600))?;
        let source = PathBuf::from(format!("/proc/self/fd/{}", self.file.as_raw_fd()));
        let link = |name: &std::path::Path| {
            Ok(nix::unistd::linkat(AT_FDCWD, &source, AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?)
        };
        Ok(tempfile::Builder::new().make_in(&self.folder, link)?.into_temp_path())
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// For systems, and file systems, that cannot give an open file a name.
    fn copy(&mut self) -> io::Result<TempPath> {
        let mut named = NamedTempFile::new_in(&self.folder)?;
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        named.as_file().sync_all()?;
        Ok(named.into_temp_path())
    }
}

/// Makes signals wait until `work` is done. No other thread is running by now.
#[cfg(unix)]
fn uninterrupted(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    use nix::sys::signal::{SigSet, SigmaskHow};

    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let outcome = work();
    before.thread_set_mask()?;
    outcome
}

#[cfg(not(unix))]
fn uninterrupted(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    work()
}
