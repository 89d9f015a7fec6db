//! The running sums of a test on disk, so that it can be interrupted or extended.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::welch::Sums;
use crate::paths;

/// The file holds the identity, then the sums of the fixed class and of the random one.
pub struct Checkpoint {
    path: PathBuf,
    /// Of the code and its addresses, on which the samples depend.
    identity: u64,
    /// How many traces of each class the file had at first.
    held: u32,
}

impl Checkpoint {
    /// Also returns the saved sums, unless they are damaged or for other code.
    pub fn open(
        folder: &Path,
        name: &str,
        identity: u64,
        samples: usize,
    ) -> (Self, Option<[Sums; 2]>) {
        let path = paths::result(folder, name, ".sums");
        let sums = fs::read(&path).ok().and_then(|bytes| {
            let both = bytes.strip_prefix(&identity.to_le_bytes())?;
            let (fixed, random) = both.split_at(both.len() / 2);
            Some([Sums::from_bytes(fixed, samples)?, Sums::from_bytes(random, samples)?])
        });
        let held = sums.as_ref().map_or(0, |[fixed, _]| fixed.traces());
        (Self { path, identity, held }, sums)
    }

    /// Does nothing if the file has more traces.
    pub fn save(&self, [fixed, random]: &[Sums; 2]) -> Result<()> {
        if fixed.traces() < self.held {
            return Ok(());
        }
        let bytes = [self.identity.to_le_bytes().into(), fixed.to_bytes(), random.to_bytes()];
        // An interruption must not cost the earlier sums.
        let draft = self.path.with_extension("draft");
        paths::write(&draft, bytes.concat())?;
        fs::rename(&draft, &self.path)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sums(traces: u8) -> [Sums; 2] {
        [1, 7].map(|start| {
            let mut sums = Sums::new(3);
            (0..traces).for_each(|trace| sums.add(&[start, start + trace, 32]));
            sums
        })
    }

    #[test]
    fn sums_return_only_whole_and_for_the_same_code() {
        let folder = tempfile::tempdir().unwrap();
        let open = |identity, samples| Checkpoint::open(folder.path(), "a b", identity, samples);
        let (checkpoint, nothing) = open(1, 3);
        assert_eq!(nothing, None);
        checkpoint.save(&sums(5)).unwrap();
        assert_eq!(open(1, 3).1, Some(sums(5)));
        assert_eq!(open(2, 3).1, None);
        assert_eq!(open(1, 4).1, None);
        let whole = fs::read(&checkpoint.path).unwrap();
        for len in 0..whole.len() {
            fs::write(&checkpoint.path, &whole[..len]).unwrap();
            assert_eq!(open(1, 3).1, None, "cut to {len} bytes");
        }
    }

    #[test]
    fn a_short_run_replaces_a_long_one_only_for_new_code() {
        let folder = tempfile::tempdir().unwrap();
        let open = |identity| Checkpoint::open(folder.path(), "a b", identity, 3);
        open(1).0.save(&sums(5)).unwrap();
        open(1).0.save(&sums(2)).unwrap();
        assert_eq!(open(1).1, Some(sums(5)));
        open(2).0.save(&sums(2)).unwrap();
        assert_eq!(open(2).1, Some(sums(2)));
    }
}
