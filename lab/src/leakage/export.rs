//! Traces as NumPy files, in the types that SCALib takes.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::inputs::Class;
use super::trace::Model;
use crate::paths;

const HEADER_LEN: usize = 128;
const MOST_BYTES: u64 = 8 << 30;

/// `NAME-weight.npy` and `NAME-distance.npy` hold a row of `int16` for each trace.
/// `NAME-labels.npy` holds a `uint16` for each: 0 for the fixed class, 1 for the random one.
pub struct Export {
    samples: [Rows; 2],
    labels: Rows,
}

impl Export {
    pub fn create(folder: &Path, name: &str, traces: usize, points: usize) -> Result<Self> {
        let bytes = 4 * traces as u64 * points as u64;
        ensure!(bytes <= MOST_BYTES, "the export would take {} GiB; lower `--traces`", bytes >> 30);
        let path = |part: &str| paths::result(folder, name, &format!("-{part}.npy"));
        let shape = format!("{traces}, {points}");
        let [weight, distance] = Model::BOTH.map(|it| Rows::create(&path(it.name()), "i2", &shape));
        let labels = Rows::create(&path("labels"), "u2", &format!("{traces},"))?;
        Ok(Self { samples: [weight?, distance?], labels })
    }

    pub fn write(&self, trace: usize, class: Class, samples: &[[u8; 2]]) -> Result<()> {
        for (model, rows) in self.samples.iter().enumerate() {
            rows.write(trace, samples.iter().map(|sample| sample[model]))?;
        }
        self.labels.write(trace, [class as u8].into_iter())
    }
}

/// An array of 16-bit numbers whose rows come in any order.
struct Rows(Mutex<File>);

impl Rows {
    fn create(path: &Path, element: &str, shape: &str) -> Result<Self> {
        // Version 1.0: the magic string, the length of the rest, and a padded dictionary.
        let rest = HEADER_LEN - 10;
        let fields =
            format!("{{'descr': '<{element}', 'fortran_order': False, 'shape': ({shape})}}");
        let fields = format!("{fields:<0$}\n", rest - 1);
        paths::write(
            path,
            [b"\x93NUMPY\x01\x00", &[rest as u8, 0][..], fields.as_bytes()].concat(),
        )?;
        Ok(Self(Mutex::new(File::options().write(true).open(path)?)))
    }

    fn write(&self, row: usize, values: impl Iterator<Item = u8>) -> Result<()> {
        let bytes: Vec<_> = values.flat_map(|value| [value, 0]).collect();
        let mut file = self.0.lock().expect("a worker panicked");
        file.seek(SeekFrom::Start(HEADER_LEN as u64 + row as u64 * bytes.len() as u64))?;
        file.write_all(&bytes).context("cannot write the export")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn rows_land_in_order_after_a_numpy_header() {
        let folder = tempfile::tempdir().unwrap();
        let export = Export::create(folder.path(), "a b", 2, 2).unwrap();
        export.write(1, Class::Random, &[[5, 6], [7, 8]]).unwrap();
        export.write(0, Class::Fixed, &[[1, 2], [3, 4]]).unwrap();
        let read = |part| fs::read(folder.path().join(format!("a-b-{part}.npy"))).unwrap();
        let header =
            b"\x93NUMPY\x01\0\x76\0{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2)}";
        assert!(read("weight").starts_with(header));
        assert_eq!(read("weight")[HEADER_LEN - 1..], [b'\n', 1, 0, 3, 0, 5, 0, 7, 0]);
        assert_eq!(read("distance")[HEADER_LEN..], [2, 0, 4, 0, 6, 0, 8, 0]);
        assert_eq!(read("labels")[HEADER_LEN..], [0, 0, 1, 0]);
    }

    #[test]
    fn an_export_that_would_fill_the_disk_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Export::create(folder.path(), "long", 20_000, 1_000_000).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
