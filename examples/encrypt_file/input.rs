//! The input file, with a progress bar that is drawn only on a terminal.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use indicatif::{ProgressBar, ProgressBarIter, ProgressFinish, ProgressStyle};

use crate::{Result, cannot};

pub struct Input<'a> {
    file: ProgressBarIter<File>,
    path: &'a Path,
}

impl<'a> Input<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let failed = |error| cannot("read", path, error);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_dir() {
            Err(failed(io::Error::other("it is a folder")))?;
        }
        let template = match metadata.len() {
            0 => "{spinner} {bytes}, {bytes_per_sec}",
            _ => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
        };
        let style = ProgressStyle::with_template(template)?;
        let bar = ProgressBar::new(metadata.len()).with_style(style);
        Ok(Self { file: bar.with_finish(ProgressFinish::AndClear).wrap_read(file), path })
    }

    pub fn read_iv(&mut self) -> io::Result<[u8; 16]> {
        let mut bytes = Vec::new();
        self.take(16).read_to_end(&mut bytes)?;
        let short = |_| io::Error::other("it is shorter than the 16-byte IV that should lead it");
        bytes.try_into().map_err(short).map_err(|error| cannot("decrypt", self.path, error))
    }
}

impl Read for Input<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.read(bytes).map_err(|error| cannot("read", self.path, error))
    }
}
