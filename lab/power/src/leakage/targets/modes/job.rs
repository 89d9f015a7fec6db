//! Traces of the modes: key setup from a `MaskedKey`, and then each of a mode's calls.
//!
//! No sample is set aside. Instead, whatever is public has one distribution in both classes:
//!
//! - A call that releases nothing gets the same bytes in every trace. All that it computes is then
//!   constant in the fixed class, and its tag is wrong there by a single bit.
//! - A call that releases or accepts something gets a random message, nonce or key-encryption key
//!   in every trace. Tags, ciphertexts and wrapped keys are then random in both classes.

use anyhow::{Result, ensure};
use catalogue::Subject;
use emulator::Reference;
use emulator::device::Direction::Encrypt;
use emulator::device::{DATA, Operation};
use emulator::machine::POOL;

use super::exchange::{Exchange, LABEL, derive};
use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::{Class, Inputs, unshare};
use crate::replay::Call;

/// The masks of the cipher that a new key is given to, well past those of the first.
const SECOND_POOL: u32 = POOL + (16 << 20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scenario {
    /// Here the secret is the key that comes out. In the others it is the cipher's.
    Unwrap,
    RefusedUnwrap,
    Derive,
    Cmac,
    Ccm,
}

impl Scenario {
    pub const ALL: [Self; 5] =
        [Self::Unwrap, Self::RefusedUnwrap, Self::Derive, Self::Cmac, Self::Ccm];

    pub fn name(self) -> &'static str {
        ["unwrap", "unwrap-refused", "derive", "cmac", "ccm"][self as usize]
    }

    fn entries(self) -> &'static [Entry] {
        match self {
            Self::Unwrap | Self::RefusedUnwrap => &[Entry::Unwrap],
            Self::Derive => &[Entry::Derive],
            Self::Cmac => &[Entry::Verify, Entry::Finish, Entry::Verify],
            Self::Ccm => &[Entry::Open, Entry::Seal, Entry::Open],
        }
    }
}

#[derive(Clone, Copy)]
enum Entry {
    Unwrap,
    Derive,
    Finish,
    Verify,
    Seal,
    Open,
}

impl Entry {
    fn name(self) -> &'static str {
        ["unwrap", "derive", "finish", "verify", "seal", "open"][self as usize]
    }
}

pub struct ModeJob {
    scenario: Scenario,
    subject: Subject,
    fixed_key: Vec<u8>,
    /// For the call that gets the same bytes in every trace.
    constant: Exchange,
}

impl ModeJob {
    pub fn new(scenario: Scenario, subject: Subject, fixed_key: Vec<u8>) -> Result<Self> {
        let cipher = &Reference::new(subject, &fixed_key)?;
        let constant = match scenario {
            Scenario::Cmac => Exchange::default().tagged(cipher).spoilt(),
            Scenario::Ccm => Exchange::default().sealed(cipher).spoilt(),
            _ => Exchange::default(),
        };
        Ok(Self { scenario, subject, fixed_key, constant })
    }

    fn shares(&self) -> usize {
        self.subject.variant.shares()
    }

    fn check_call(
        &self,
        entry: Entry,
        cipher: &Reference,
        input: &[u8],
        output: &[u8],
    ) -> Result<()> {
        let [before, after] = [input, output].map(Exchange::from_bytes);
        let new_key = match entry {
            Entry::Unwrap => before.unwrapped(cipher).map(Vec::from),
            Entry::Derive => Some(derive(cipher, LABEL, &before.nonce, 16)),
            _ => None,
        };
        let expected = match entry {
            Entry::Unwrap | Entry::Derive => new_key.as_ref().map(|_| before),
            Entry::Finish => Some(before.tagged(cipher)),
            Entry::Verify => Some(before).filter(|it| it.tagged(cipher) == before),
            Entry::Seal => Some(before.sealed(cipher)),
            Entry::Open => before.opened(cipher),
        };
        let is_right =
            expected.map_or(!after.accepted, |it| after == Exchange { accepted: true, ..it });
        ensure!(is_right, "`{}` gave a wrong result", entry.name());
        let Some(key) = new_key else { return Ok(()) };
        let [input, output] =
            [input, output].map(|it| unshare(&it[Exchange::LEN..], 16, self.shares()));
        Reference::new(self.subject, &key)?.check(Operation::One(Encrypt), &input, &output)
    }
}

impl Job for ModeJob {
    fn calls(&self) -> Vec<Call> {
        let setup = Call::key_setup(0, self.fixed_key.len() * self.shares());
        let len = Exchange::LEN + 16 * self.shares();
        let call = |entry: &Entry| Call::on_data(entry.name(), &[DATA, SECOND_POOL], len);
        [setup].into_iter().chain(self.scenario.entries().iter().map(call)).collect()
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let key = match self.scenario {
            Scenario::Unwrap => inputs.random(self.fixed_key.len()),
            _ => inputs.secret(self.fixed_key.clone()),
        };
        let cipher = &Reference::new(self.subject, &key).expect("`new` has checked the length");
        let mut random = Exchange::default();
        let exchanges = match self.scenario {
            Scenario::Unwrap => vec![Exchange::wrapping(cipher, &inputs.secret(vec![0; 16]))],
            Scenario::RefusedUnwrap | Scenario::Derive => vec![self.constant],
            Scenario::Cmac => {
                random.bytes.copy_from_slice(&inputs.random(24));
                vec![self.constant, random, random.tagged(cipher)]
            }
            Scenario::Ccm => {
                random.nonce.copy_from_slice(&inputs.random(12));
                vec![self.constant, random, random.sealed(cipher)]
            }
        };
        let mut all = vec![inputs.share(&key, key.len(), self.shares())];
        for exchange in exchanges {
            all.push([exchange.to_bytes(), inputs.share(&[0; 16], 16, self.shares())].concat());
        }
        all
    }

    fn check(&self, _: Class, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()> {
        let key = unshare(&inputs[0], self.fixed_key.len(), self.shares());
        let cipher = Reference::new(self.subject, &key)?;
        let mut calls = self.scenario.entries().iter().zip(&inputs[1..]).zip(outputs);
        calls.try_for_each(|((&entry, input), output)| {
            self.check_call(entry, &cipher, input, output)
        })
    }
}
