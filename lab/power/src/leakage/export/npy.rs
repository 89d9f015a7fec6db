//! NumPy's file format, written a row at a time so that no array has to fit in memory.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

const HEADER_LEN: usize = 128;
const FAILURE: &str = "cannot write the export";

/// What an array holds. Each is below 256.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Byte,
    /// A `uint16`, in an array of one dimension.
    Label,
    /// An `int16`.
    Sample,
}

impl Element {
    fn size(self) -> usize {
        if self == Self::Byte { 1 } else { 2 }
    }
}

pub struct Rows {
    file: BufWriter<File>,
    element: Element,
}

impl Rows {
    /// Of the file, in bytes. An array without columns has none.
    pub fn size(element: Element, rows: usize, width: usize) -> u64 {
        if width == 0 { 0 } else { (HEADER_LEN + rows * width * element.size()) as u64 }
    }

    pub fn create(path: &Path, element: Element, rows: usize, width: usize) -> Result<Self> {
        let (kind, shape) = match element {
            Element::Byte => ("|u1", format!("{rows}, {width}")),
            Element::Label => ("<u2", format!("{rows},")),
            Element::Sample => ("<i2", format!("{rows}, {width}")),
        };
        // Version 1.0: the magic string, the length of the rest, and a padded dictionary.
        let rest = HEADER_LEN - 10;
        let fields = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape})}}");
        let fields = format!("{fields:<0$}\n", rest - 1);
        let header = [b"\x93NUMPY\x01\x00", &[rest as u8, 0][..], fields.as_bytes()].concat();
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut file = BufWriter::new(file);
        file.write_all(&header).context(FAILURE)?;
        Ok(Self { file, element })
    }

    pub fn write(&mut self, row: &[u8]) -> Result<()> {
        let size = self.element.size();
        let mut bytes = vec![0; size * row.len()];
        bytes.iter_mut().step_by(size).zip(row).for_each(|(low, &value)| *low = value);
        self.file.write_all(&bytes).context(FAILURE)
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.flush().context(FAILURE)
    }
}
