//! The commands that the test bench sends, with the crate's answers.

use std::fmt;

use aes_finalists::{BlockCipher, Rijndael};
use anyhow::{Result, ensure};
use results::Random;

/// FIPS 197, appendix C.1.
const EXAMPLE_KEY: u128 = 0x000102030405060708090a0b0c0d0e0f;
const EXAMPLE_PLAINTEXT: u128 = 0x00112233445566778899aabbccddeeff;
const EXAMPLE_CIPHERTEXT: u128 = 0x69c4e0d86a7b0430d8cdb78070b4c55a;

/// This many cycles after its first word, every command is still under way.
const LATEST_RESET: u64 = 43;

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Key,
    Encrypt,
    Decrypt,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Steady,
    /// Sender and receiver both pause at random.
    Stalling,
    /// A reset comes this many cycles after the first word, with or without stalls before it.
    Interrupted {
        after: u64,
        stalls: bool,
    },
}

pub struct Command {
    pub operation: Operation,
    pub pace: Pace,
    data: u128,
    /// Keys and interrupted blocks have none.
    pub result: Option<u128>,
}

pub struct Script {
    pub commands: Vec<Command>,
}

impl Script {
    /// FIPS 197's example, and then random keys, each with a block in either direction.
    pub fn new(seed: u64, keys: usize) -> Result<Self> {
        use Operation::{Decrypt, Encrypt};

        let mut script = Self { commands: Vec::new() };
        let example = [(Encrypt, EXAMPLE_PLAINTEXT), (Decrypt, EXAMPLE_CIPHERTEXT)];
        let cipher = script.push_key(EXAMPLE_KEY, Pace::Steady)?;
        for (operation, block) in example {
            script.push_block(&cipher, operation, block, Pace::Steady);
        }
        let answers = script.results().eq([EXAMPLE_CIPHERTEXT, EXAMPLE_PLAINTEXT]);
        ensure!(answers, "the crate disagrees with FIPS 197");

        let mut random = Random::new(seed);
        let mut draw = || u128::from(random.word()) << 64 | u128::from(random.word());
        for index in 0..keys {
            // Runs of four steady keys and four stalling ones.
            let stalls = index / 4 % 2 == 1;
            let pace = if stalls { Pace::Stalling } else { Pace::Steady };
            let [first, second] = [[Encrypt, Decrypt], [Decrypt, Encrypt]][draw() as usize % 2];
            let after = 1 + draw() as u64 % LATEST_RESET;
            let interrupted = Pace::Interrupted { after, stalls };

            if index % 20 == 10 {
                script.push_key(draw(), interrupted)?;
            }
            let cipher = script.push_key(draw(), pace)?;
            script.push_block(&cipher, first, draw(), pace);
            if index % 5 == 1 {
                script.push_block(
                    &cipher,
                    [first, second][draw() as usize % 2],
                    draw(),
                    interrupted,
                );
            }
            script.push_block(&cipher, second, draw(), pace);
        }
        Ok(script)
    }

    fn push_key(&mut self, key: u128, pace: Pace) -> Result<Rijndael> {
        self.commands.push(Command { operation: Operation::Key, pace, data: key, result: None });
        Ok(Rijndael::with_key(&key.to_be_bytes())?)
    }

    fn push_block(&mut self, cipher: &Rijndael, operation: Operation, data: u128, pace: Pace) {
        let mut block = data.to_be_bytes();
        if operation == Operation::Decrypt {
            cipher.decrypt(&mut block);
        } else {
            cipher.encrypt(&mut block);
        }
        let result = (!pace.is_interrupted()).then_some(u128::from_be_bytes(block));
        self.commands.push(Command { operation, pace, data, result });
    }

    pub fn results(&self) -> impl Iterator<Item = u128> {
        self.commands.iter().filter_map(|command| command.result)
    }

    /// How many keys are loaded to the end.
    pub fn keys(&self) -> usize {
        self.commands.len() - self.results().count() - self.resets()
    }

    pub fn resets(&self) -> usize {
        self.commands.iter().filter(|command| command.pace.is_interrupted()).count()
    }
}

impl Pace {
    fn is_interrupted(self) -> bool {
        matches!(self, Self::Interrupted { .. })
    }
}

/// The format that `testbench.v` reads.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Command { operation, pace, data, .. } in &self.commands {
            let (stalls, reset_after) = match *pace {
                Pace::Steady => (false, 0),
                Pace::Stalling => (true, 0),
                Pace::Interrupted { after, stalls } => (stalls, after),
            };
            let [is_key, decrypt, stalls] =
                [*operation == Operation::Key, *operation == Operation::Decrypt, stalls]
                    .map(u8::from);
            writeln!(f, "{is_key} {decrypt} {stalls} {reset_after:x} {data:032x}")?;
        }
        Ok(())
    }
}
