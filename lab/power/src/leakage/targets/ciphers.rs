//! Traces of a whole cipher: key setup, and both directions for one block and for a batch.

use anyhow::Result;
use catalogue::Subject;
use emulator::device::Direction::{Decrypt, Encrypt};
use emulator::device::{DATA, Operation};
use emulator::firmware::Image;
use emulator::{Coverage, Reference};
use results::Random;

use crate::leakage::claims;
use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::{Class, Inputs, unshare};
use crate::replay::Call;

/// What is fixed in the fixed class and random in the other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Secret {
    KeyAndData,
    /// The key is always the fixed one.
    Data,
}

/// The key and the data come as fresh shares, which the firmware only passes on by address.
pub struct Calls {
    subject: Subject,
    fixed_key: Vec<u8>,
    secret: Secret,
    operations: Vec<Operation>,
    /// How many bytes into their buffers the key and the data start.
    offset: usize,
}

impl Calls {
    pub fn all(subject: Subject, fixed_key: Vec<u8>, image: &Image) -> Result<Self> {
        // The cipher's own error says which lengths it takes.
        Reference::new(subject, &fixed_key)?;
        let coverage = Coverage::find(subject, fixed_key.len(), subject.variant.shares(), image)?;
        // Where any pair of words counts, so does what a lone block leaves in the unused bits.
        let one_block = coverage.one_block || claims::of(subject.variant).include_pairs();
        let singles = one_block.then(|| [Encrypt, Decrypt].map(Operation::One));
        let batches = [Encrypt, Decrypt].map(|it| Operation::Batch(it, coverage.batch));
        let batches = batches.into_iter().filter(|_| subject != claims::LONGEST_IN_PAIRS);
        let operations = singles.into_iter().flatten().chain(batches).collect();
        Ok(Self { subject, fixed_key, secret: Secret::KeyAndData, operations, offset: 0 })
    }

    pub fn at_offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// One encryption is enough for a control. A `Table` may branch on its key, so that stays fixed.
    pub fn control(subject: Subject, fixed_key: Vec<u8>) -> Result<Self> {
        Reference::new(subject, &fixed_key)?;
        let secret = if subject.variant.is_masked() { Secret::KeyAndData } else { Secret::Data };
        let operations = vec![Operation::One(Encrypt)];
        Ok(Self { subject, fixed_key, secret, operations, offset: 0 })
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

impl Job for Calls {
    fn calls(&self) -> Vec<Call> {
        let shares = self.subject.variant.shares();
        let setup = Call::key_setup(self.offset, self.fixed_key.len() * shares);
        let call = |operation: &Operation| {
            let blocks = operation.blocks();
            let len = self.offset + blocks * self.subject.block * shares;
            Call::on_data(operation.name(), &[DATA + self.offset as u32, blocks as u32], len)
        };
        [setup].into_iter().chain(self.operations.iter().map(call)).collect()
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let (block, shares) = (self.subject.block, self.subject.variant.shares());
        let key = match self.secret {
            Secret::KeyAndData => inputs.secret(self.fixed_key.clone()),
            Secret::Data => self.fixed_key.clone(),
        };
        let mut all = vec![inputs.share(&key, key.len(), shares)];
        for &operation in &self.operations {
            let data = inputs.secret(self.fixed_data(operation));
            all.push(inputs.share(&data, block, shares));
        }
        all.iter().map(|bytes| [&vec![0; self.offset][..], bytes].concat()).collect()
    }

    fn secrets(&self, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Vec<(&'static str, Vec<u8>)> {
        let join = |buffers: &[Vec<u8>], len| {
            let shares = self.subject.variant.shares();
            buffers.iter().flat_map(|it| unshare(&it[self.offset..], len, shares)).collect()
        };
        let (key, block) = (join(&inputs[..1], self.fixed_key.len()), self.subject.block);
        vec![("key", key), ("input", join(&inputs[1..], block)), ("output", join(outputs, block))]
    }

    fn check(&self, _: Class, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()> {
        let (block, shares) = (self.subject.block, self.subject.variant.shares());
        let key = unshare(&inputs[0][self.offset..], self.fixed_key.len(), shares);
        let reference = Reference::new(self.subject, &key)?;
        for ((&operation, input), output) in self.operations.iter().zip(&inputs[1..]).zip(outputs) {
            let [input, output] =
                [input, output].map(|it| unshare(&it[self.offset..], block, shares));
            reference.check(operation, &input, &output)?;
        }
        Ok(())
    }
}
