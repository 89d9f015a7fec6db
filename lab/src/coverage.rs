//! Choosing a batch that is as short as it can be and still tests everything.

use anyhow::Result;

use crate::device::Direction::Encrypt;
use crate::device::{Device, Operation};
use crate::firmware::Image;
use crate::machine::{Masks, Observer, Step};
use crate::subject::{Subject, Variant};

/// For each halfword of code, whether an instruction there was executed.
struct Reached(Vec<bool>);

impl Observer for Reached {
    fn step(&mut self, step: &Step) {
        self.0[step.address() as usize / 2] = true;
    }
}

/// A few blocks that, with the one-block call, reach all the code that a long batch does.
///
/// The image takes its key and blocks in `shares` parts.
pub fn batch_len(subject: Subject, key_len: usize, shares: usize, image: &Image) -> Result<usize> {
    // The last is more than two groups of a masked type, or a bit plane's 32 lanes, and a rest.
    let (shorter, longest) = match subject.variant {
        Variant::Masked(_) | Variant::MaskedTable | Variant::Compact => (&[2, 3][..], 5),
        Variant::Table | Variant::Default | Variant::Bitsliced => (&[2, 3, 7][..], 35),
    };
    let mut device = Device::new(image)?;
    device.set_key(&vec![0; key_len * shares], Masks::Zero, &mut ())?;
    let reached = |operation: Operation| {
        let mut reached = Reached(vec![false; image.code.end() as usize / 2]);
        let data = vec![0; operation.blocks() * subject.block * shares];
        device.run(operation, &data, &mut reached).map(|_| reached.0)
    };
    let all = reached(Operation::Batch(Encrypt, longest))?;
    let one = reached(Operation::One(Encrypt))?;
    for &blocks in shorter {
        let batch = reached(Operation::Batch(Encrypt, blocks))?;
        if (0..all.len()).all(|at| !all[at] || one[at] || batch[at]) {
            return Ok(blocks);
        }
    }
    Ok(longest)
}
