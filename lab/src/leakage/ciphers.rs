//! Traces of a whole cipher: key setup, and both directions for one block and for a batch.

use anyhow::Result;

use super::inputs::{Inputs, unshare};
use super::trace::Probe;
use crate::coverage::Coverage;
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
        let coverage = Coverage::find(subject, key_len, subject.variant.shares(), image)?;
        let singles = coverage.one_block.then(|| [Encrypt, Decrypt].map(Operation::One));
        let batches = [Encrypt, Decrypt].map(|it| Operation::Batch(it, coverage.batch));
        Ok(Self {
            subject,
            key_len,
            operations: singles.into_iter().flatten().chain(batches).collect(),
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
            let data = inputs.secret(self.fixed_data(operation));
            probe.begin(operation.name());
            let output = device.run(operation, &inputs.share(&data, block, shares), probe)?;
            reference.check(operation, &data, &unshare(&output, block, shares))?;
        }
        Ok(())
    }

    /// A fixed word with 16 ones hides among random ones, so each direction gets two kinds of
    /// block: zeros first, and then arbitrary bytes.
    fn fixed_data(&self, operation: Operation) -> Vec<u8> {
        let mut data = Random::new(0).bytes(self.subject.block * operation.blocks());
        if operation.blocks() == self.operations[0].blocks() {
            data[..self.subject.block].fill(0);
        }
        data
    }
}
