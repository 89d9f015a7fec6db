//! Running one type and counting what it uses.

use anyhow::{Result, ensure};

use crate::device::Direction::{Decrypt, Encrypt};
use crate::device::{Device, Operation};
use crate::firmware::{Contents, Image};
use crate::machine::{Masks, Observer, SP, STACK_TOP, Step};
use crate::subject::{Cipher, Subject, Variant};

pub const MASKS: Masks = Masks::Seeded(1);

/// Both the key and the plaintext.
pub const INPUT: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Computed with Crypto++ and other libraries.
fn known_answer(cipher: Cipher) -> [u8; 16] {
    u128::to_be_bytes(match cipher {
        Cipher::Rijndael => 0x0a940bb5416ef045f1c39458c653ea5a,
        Cipher::Serpent => 0x4c7d8a328072a22c823e4a1f3acda16d,
        Cipher::Twofish => 0x9fb63337151be9c71306d159ea7afaa4,
        Cipher::Rc6 => 0x3a96f9c7f6755cfe46f00e3dcd5d2a3c,
        Cipher::Mars => 0xb13c91e678387ae44944aa7e33aca0bd,
    })
}

/// What one call used.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub instructions: u64,
    pub cycles: u64,
    pub random_bytes: u64,
    pub stack: u64,
}

impl Observer for Cost {
    fn step(&mut self, step: &Step) {
        self.instructions += 1;
        self.cycles += step.cycles;
        self.stack = self.stack.max((STACK_TOP - step.after.r[SP]).into());
    }
}

fn run(device: &Device, operation: Operation, data: &[u8]) -> Result<(Cost, Vec<u8>)> {
    let mut cost = Cost::default();
    let drawn = device.machine.bus.pool_read();
    let output = device.run(operation, data, &mut cost)?;
    cost.random_bytes = (device.machine.bus.pool_read() - drawn).into();
    Ok((cost, output))
}

pub struct Row {
    pub subject: Subject,
    pub key: Cost,
    pub encrypt: Cost,
    pub decrypt: Cost,
    /// The type, and any statics.
    pub size: u64,
    pub rom: u64,
}

impl Row {
    pub fn measure(subject: Subject, image: &Image) -> Result<Self> {
        let mut device = Device::new(image)?;
        let mut key = Cost::default();
        device.set_key(&INPUT, MASKS, &mut key)?;
        key.random_bytes = device.machine.bus.pool_read().into();
        let (encrypt, ciphertext) = run(&device, Operation::One(Encrypt), &INPUT)?;
        ensure!(ciphertext == known_answer(subject.cipher), "the ciphertext is wrong");
        let (decrypt, plaintext) = run(&device, Operation::One(Decrypt), &ciphertext)?;
        ensure!(plaintext == INPUT, "decryption is wrong");
        let size = u64::from(device.size()?) + image.size(Contents::Statics) as u64;
        Ok(Self { subject, key, encrypt, decrypt, size, rom: image.rom() as u64 })
    }

    pub fn stack(&self) -> u64 {
        self.key.stack.max(self.encrypt.stack).max(self.decrypt.stack)
    }

    pub fn ram(&self) -> u64 {
        self.size + self.stack()
    }

    pub fn key_and_block(&self) -> u64 {
        self.key.cycles + self.encrypt.cycles
    }
}

/// The cost of encrypting two blocks in one call.
pub fn pair(subject: Subject, image: &Image) -> Result<Cost> {
    let mut device = Device::new(image)?;
    device.set_key(&INPUT, MASKS, &mut ())?;
    let once = known_answer(subject.cipher);
    let twice = device.run(Operation::One(Encrypt), &once, &mut ())?;
    let (cost, output) = run(&device, Operation::Batch(Encrypt, 2), &[INPUT, once].concat())?;
    ensure!(output == [&once[..], &twice].concat(), "the ciphertexts are wrong");
    Ok(cost)
}

/// The cycles that `MaskRng` takes for a byte, averaged over many refills.
pub fn mask_rng(image: &Image) -> Result<f64> {
    const BYTES_DRAWN: f64 = 4096.0;
    let mut device = Device::new(image)?;
    device.set_key(&[], MASKS, &mut ())?;
    let mut cost = Cost::default();
    device.call("draw", 0, &mut cost)?;
    Ok(cost.cycles as f64 / BYTES_DRAWN)
}

/// Everything that a run measured.
#[derive(Default)]
pub struct Rows {
    pub cost: Vec<Row>,
    pub pairs: Vec<(Subject, Cost)>,
    /// Cycles for a random byte.
    pub mask_rng: Option<f64>,
}

impl Rows {
    pub fn get(&self, cipher: Cipher, variant: Variant) -> Option<&Row> {
        self.cost.iter().find(|row| row.subject == Subject::new(cipher, variant))
    }

    /// Of the types with two shares, the one with the cheaper block.
    pub fn first_order(&self, cipher: Cipher) -> Option<&Row> {
        let rows = [Variant::Masked(2), Variant::MaskedTable].map(|it| self.get(cipher, it));
        rows.into_iter().flatten().min_by_key(|row| row.encrypt.cycles)
    }
}
