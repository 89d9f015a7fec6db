//! Traces of a whole cipher: key setup, both directions, and both directions in a batch.

use anyhow::Result;

use super::inputs::{Inputs, unshare};
use super::trace::Probe;
use crate::coverage;
use crate::device::Direction::{Decrypt, Encrypt};
use crate::device::{Device, Operation};
use crate::firmware::Image;
use crate::machine::Masks;
use crate::random::Random;
use crate::reference::Reference;
use crate::subject::Subject;

pub struct Calls {
    subject: Subject,
    key_len: usize,
    operations: Vec<Operation>,
}

impl Calls {
    pub fn all(subject: Subject, key_len: usize, image: &Image) -> Result<Self> {
        let blocks = coverage::batch_len(subject, key_len, subject.variant.shares(), image)?;
        let batches = [Encrypt, Decrypt].map(|direction| Operation::Batch(direction, blocks));
        Ok(Self {
            subject,
            key_len,
            operations: [[Encrypt, Decrypt].map(Operation::One), batches].concat(),
        })
    }

    /// One encryption is enough for a control.
    pub fn control(subject: Subject, key_len: usize) -> Self {
        Self { subject, key_len, operations: vec![Operation::One(Encrypt)] }
    }

    pub fn batch(&self) -> Option<usize> {
        self.operations.iter().find(|it| matches!(it, Operation::Batch(..))).map(|it| it.blocks())
    }

    /// Key and data are both fixed or both random, and both come as fresh shares.
    pub fn trace(
        &self,
        device: &mut Device,
        inputs: &mut Inputs,
        probe: &mut impl Probe,
    ) -> Result<()> {
        let (block, shares) = (self.subject.block, self.subject.variant.shares());
        device.machine.reset();
        let key = inputs.secret(vec![0; self.key_len]);
        let key_shares = inputs.share(&key, key.len(), shares);
        if self.subject.variant.is_masked() {
            probe.begin("key setup");
            device.set_key(&key_shares, inputs.masks(), probe)?;
        } else {
            // The key schedule of a `Table` may branch on the key.
            device.set_key(&key, Masks::Zero, &mut ())?;
        }

        let reference = Reference::new(self.subject, &key)?;
        for &operation in &self.operations {
            // A fixed word with 16 ones hides among random ones, so the calls differ in theirs.
            let data = inputs.secret(match operation {
                Operation::One(_) => vec![0; block],
                Operation::Batch(_, blocks) => Random::new(0).bytes(block * blocks),
            });
            probe.begin(operation.name());
            let output = device.run(operation, &inputs.share(&data, block, shares), probe)?;
            reference.check(operation, &data, &unshare(&output, block, shares))?;
        }
        Ok(())
    }
}
