//! Running one type and counting what it uses.

use anyhow::{Result, ensure};
use catalogue::{Cipher, Subject};

use crate::device::Direction::{Decrypt, Encrypt};
use crate::device::{Device, Operation};
use crate::firmware::{Contents, Image};
use crate::machine::{Machine, Masks, Observer, SP, STACK_TOP, Step};

pub const MASKS: Masks = Masks::Seeded(1);

/// `MaskRng` fills its buffer in one go, and the call that finds it empty pays for the whole refill.
/// Over so many bytes, one refill more or less is under 1% of the generator's work.
const BYTES_TO_AVERAGE: u64 = 64 << 10;
/// The emulator gets through this many in about two seconds.
const MOST_FOREIGN_INSTRUCTIONS: u64 = 10_000_000;

/// Both the key and the plaintext.
pub const INPUT: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// `INPUT` and zeros, as the shares of a key.
pub fn key_shares(subject: Subject) -> Vec<u8> {
    [&INPUT[..], &vec![0; INPUT.len() * (subject.variant.shares() - 1)]].concat()
}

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
    /// From the pool. `MaskRng` takes only its seed from there.
    pub random_bytes: u64,
    pub stack: u64,
}

impl Observer for Cost {
    #[inline]
    fn step(&mut self, step: &Step) {
        self.instructions += 1;
        self.cycles += step.cycles;
        self.stack = self.stack.max((STACK_TOP - step.after.r[SP]).into());
    }
}

impl Cost {
    /// Calls a function of somebody else's image, which may never return.
    pub fn of_foreign_call(machine: &Machine, name: &str, arguments: &[u32]) -> Result<Self> {
        let mut limited = Limited::default();
        let returned = machine.call(name, arguments, &mut limited);
        ensure!(
            !limited.has_seen_enough(),
            "`{name}` has not returned after {MOST_FOREIGN_INSTRUCTIONS} instructions, and is at {}",
            machine.image.describe(limited.address)
        );
        returned.map(|_| Self { random_bytes: machine.bus.pool_read().into(), ..limited.cost })
    }
}

#[derive(Default)]
struct Limited {
    cost: Cost,
    address: u32,
}

impl Observer for Limited {
    fn step(&mut self, step: &Step) {
        self.cost.step(step);
        self.address = step.address();
    }

    fn has_seen_enough(&self) -> bool {
        self.cost.instructions >= MOST_FOREIGN_INSTRUCTIONS
    }
}

/// Makes `calls` calls, each on the output of the last. Gives the mean cost, the deepest stack, and
/// every output.
fn run(
    device: &Device,
    operation: Operation,
    data: &[u8],
    calls: u64,
) -> Result<(Cost, Vec<Vec<u8>>)> {
    let (mut cost, mut outputs) = (Cost::default(), Vec::new());
    let drawn = device.machine.bus.pool_read();
    for _ in 0..calls {
        let input = outputs.last().map_or(data, Vec::as_slice);
        outputs.push(device.run(operation, input, &mut cost)?);
    }
    cost.random_bytes = (device.machine.bus.pool_read() - drawn).into();
    for total in [&mut cost.instructions, &mut cost.cycles, &mut cost.random_bytes] {
        *total = total.div_ceil(calls);
    }
    Ok((cost, outputs))
}

/// How many consecutive calls share the refills of `MaskRng` fairly, if each costs `call`.
fn calls_to_average(call: Cost) -> u64 {
    BYTES_TO_AVERAGE.div_ceil(call.random_bytes.max(1))
}

/// A figure with random words that are ready in memory, and the same with `MaskRng`.
pub struct Both<T> {
    pub pool: T,
    /// A type that needs no generator has the same figure here. `None` if it was not measured.
    pub all_in: Option<T>,
}

/// A type's image with the pool and, if that is to be measured, its image with `MaskRng`.
pub type Firmware<'a> = (&'a Image, Option<&'a Image>);

/// `measure` takes an image and a number of calls, and `call` finds one call's cost in its result.
fn both<T: Clone>(
    subject: Subject,
    (pool, mask_rng): Firmware,
    measure: impl Fn(&Image, u64) -> Result<T>,
    call: impl Fn(&T) -> Cost,
) -> Result<Both<T>> {
    let pool = measure(pool, 1)?;
    let all_in = match mask_rng {
        Some(image) => Some(measure(image, calls_to_average(call(&pool)))?),
        None => (!subject.variant.is_masked()).then(|| pool.clone()),
    };
    Ok(Both { pool, all_in })
}

#[derive(Clone)]
pub struct Row {
    pub subject: Subject,
    /// With `MaskRng`, this includes seeding it.
    pub key: Cost,
    pub encrypt: Cost,
    pub decrypt: Cost,
    pub size: u64,
    pub rom: u64,
}

impl Row {
    pub fn measure(subject: Subject, firmware: Firmware) -> Result<Both<Self>> {
        both(subject, firmware, |image, calls| Self::of(subject, image, calls), |row| row.encrypt)
    }

    fn of(subject: Subject, image: &Image, calls: u64) -> Result<Self> {
        let mut device = Device::new(image)?;
        let mut key = Cost::default();
        device.set_key(&key_shares(subject), MASKS, &mut key)?;
        key.random_bytes = device.machine.bus.pool_read().into();
        let (encrypt, ciphertexts) = run(&device, Operation::One(Encrypt), &INPUT, calls)?;
        ensure!(ciphertexts[0] == known_answer(subject.cipher), "the ciphertext is wrong");
        let last = &ciphertexts[ciphertexts.len() - 1];
        let (decrypt, plaintexts) = run(&device, Operation::One(Decrypt), last, calls)?;
        ensure!(plaintexts[plaintexts.len() - 1] == INPUT, "decryption is wrong");
        let size = size(&device, image)?;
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
pub fn pair(subject: Subject, firmware: Firmware) -> Result<Both<Cost>> {
    let measure = |image: &Image, calls| {
        let mut device = Device::new(image)?;
        device.set_key(&INPUT, MASKS, &mut ())?;
        let once = known_answer(subject.cipher);
        let twice = device.run(Operation::One(Encrypt), &once, &mut ())?;
        let input = [INPUT, once].concat();
        let (cost, outputs) = run(&device, Operation::Batch(Encrypt, 2), &input, calls)?;
        ensure!(outputs[0] == [&once[..], &twice].concat(), "the ciphertexts are wrong");
        Ok(cost)
    };
    both(subject, firmware, measure, |&cost| cost)
}

/// The type, and any statics.
pub fn size(device: &Device, image: &Image) -> Result<u64> {
    Ok(u64::from(device.size()?) + image.size(Contents::Statics) as u64)
}
