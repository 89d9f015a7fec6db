//! Choosing calls that are as short as they can be and still test everything.

use anyhow::Result;
use catalogue::{Batches, Subject};

use crate::device::Direction::{Decrypt, Encrypt};
use crate::device::{Device, Direction, Operation};
use crate::firmware::Image;
use crate::machine::{Masks, Observer, SP, Step};

/// What a test must call, in each direction, to reach all the code that handles secrets.
pub struct Coverage {
    /// A few blocks that, with the one-block call, reach all the code that a long batch does.
    pub batch: usize,
    /// Whether the one-block call has code of its own. If not, it only jumps to the batch's.
    pub one_block: bool,
}

impl Coverage {
    /// The image takes its key and blocks in `shares` parts.
    pub fn find(subject: Subject, key_len: usize, shares: usize, image: &Image) -> Result<Self> {
        // The last is more than two groups of a masked type, or a bit plane's 32 lanes, and a rest.
        let (shorter, longest) = match subject.variant.properties().batches {
            Batches::Blocks | Batches::Shares => (&[2, 3][..], 5),
            Batches::Lanes | Batches::Planes => (&[2, 3, 7][..], 35),
        };
        let mut device = Device::new(image)?;
        device.set_key(&vec![0; key_len * shares], Masks::Seeded(0), &mut ())?;
        let reached = |operation: &dyn Fn(Direction) -> Operation| {
            let mut code = vec![false; image.code().len() / 2];
            for operation in [Encrypt, Decrypt].map(operation) {
                let data = vec![0; operation.blocks() * subject.block * shares];
                device.run(
                    operation,
                    &data,
                    &mut Reached { start: image.code().start, code: &mut code, loaded: false },
                )?;
            }
            anyhow::Ok(code)
        };
        let in_batch = |blocks| reached(&|direction| Operation::Batch(direction, blocks));
        let (one, all) = (reached(&Operation::One)?, in_batch(longest)?);
        let choose = |batch, code: &[bool]| Self {
            batch,
            one_block: (0..all.len()).any(|at| one[at] && !code[at]),
        };
        for &blocks in shorter {
            let batch = in_batch(blocks)?;
            if (0..all.len()).all(|at| !all[at] || one[at] || batch[at]) {
                return Ok(choose(blocks, &batch));
            }
        }
        Ok(choose(longest, &all))
    }
}

/// Marks the instructions of one call that could see a secret.
struct Reached<'a> {
    start: u32,
    /// One for each halfword from `start`.
    code: &'a mut [bool],
    /// Whether the call has gone below its stack, where the key and the data are.
    loaded: bool,
}

impl Observer for Reached<'_> {
    fn step(&mut self, step: &Step) {
        let stack = step.before.r[SP].min(step.after.r[SP]);
        self.loaded |= step.transfers.iter().any(|&address| address < stack);
        self.code[(step.address() - self.start) as usize / 2] |= self.loaded;
    }
}
