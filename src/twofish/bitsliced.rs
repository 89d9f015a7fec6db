//! The type that uses gates alone, and its kernel for few blocks.

use core::marker::PhantomData;

use zeroize::ZeroizeOnDrop;

use super::key_schedule::{KeyWords, Schedule, Subkeys};
use super::rounds::{Decrypt, Direction, Encrypt, Network, ROUNDS};
use super::sliced::SlicedKey;
use super::{KEY_LENGTHS, planes};
use crate::engine::{
    Bits, Block, Kernel, PlaneWords, Portable, Register, Scalar, Secret, Simd, Word, dispatch,
};
use crate::{BlockCipher, Error};

/// Twofish from Boolean gates and fixed shifts alone, key schedule included.
///
/// A large batch is sliced into bit planes, one block for each bit of the widest register.
/// Single blocks and small batches slice the eight bytes that a round substitutes.
///
/// ```
/// use aes_finalists::{BlockCipher, twofish};
///
/// let cipher = twofish::Bitsliced::with_key(&[0; 16])?;
/// let mut blocks = [[0; 16]; 256];
/// cipher.encrypt_batch(&mut blocks);
/// assert_eq!(u128::from_be_bytes(blocks[255]), 0x9f589f5c_f6122c32_b6bfec2f_2ae8c35a);
/// # Ok::<(), aes_finalists::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bitsliced(Secret<Schedule>);

impl Bitsliced {
    /// Expands a key of 1 to 32 bytes.
    ///
    /// # Errors
    ///
    /// [`Error::KeyLength`] for any other length.
    pub fn with_key(key: &[u8]) -> Result<Self, Error> {
        KEY_LENGTHS.check(key)?;
        let mut words = Secret::new(KeyWords::BLANK);
        words.read(key);
        Ok(Self(Secret::build(Schedule::BLANK, |schedule| schedule.expand_by_gates(&words))))
    }
}

impl BlockCipher for Bitsliced {
    fn encrypt(&self, block: &mut Block) {
        run_one::<Encrypt>(&self.0, block);
    }

    fn decrypt(&self, block: &mut Block) {
        run_one::<Decrypt>(&self.0, block);
    }

    fn encrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Run::<Encrypt> { schedule: &self.0, blocks, direction: PhantomData });
    }

    fn decrypt_batch(&self, blocks: &mut [Block]) {
        dispatch(Run::<Decrypt> { schedule: &self.0, blocks, direction: PhantomData });
    }
}

impl ZeroizeOnDrop for Bitsliced {}

struct Run<'a, D> {
    schedule: &'a Schedule,
    blocks: &'a mut [Block],
    direction: PhantomData<D>,
}

impl<D: Direction> Kernel for Run<'_, D> {
    type Output = ();

    #[inline(always)]
    fn vector<S: Simd>(self, simd: S) {
        run::<S, D>(simd, self.schedule, self.blocks);
    }

    fn portable(self) {
        run::<_, D>(Portable, self.schedule, self.blocks);
    }
}

/// One pass over bit planes takes about as long as this many passes over lanes.
const LANE_PASSES: usize = 5;

#[inline(always)]
pub(super) fn run<R: Register, D: Direction>(
    register: R,
    schedule: &Schedule,
    blocks: &mut [Block],
) {
    // Two lanes in a `u64` rotate so slowly that one at a time is quicker.
    let lanes = if R::LANES > 2 { R::LANES } else { 1 };
    for blocks in blocks.chunks_mut(PlaneWords::<R>::BLOCKS) {
        if blocks.len() > LANE_PASSES * lanes {
            planes::run(register, schedule, blocks, D::DECRYPTS);
        } else if const { R::LANES > 2 } {
            run_lanes::<R, D>(register, schedule, blocks);
        } else {
            run_lanes::<_, D>(Scalar, schedule, blocks);
        }
    }
}

#[inline(always)]
pub(super) fn run_one<D: Direction>(schedule: &Schedule, block: &mut Block) {
    run_lanes::<_, D>(Scalar, schedule, core::slice::from_mut(block));
}

#[inline(always)]
fn run_lanes<R: Register, D: Direction>(register: R, schedule: &Schedule, blocks: &mut [Block]) {
    register.enter(
        #[inline(always)]
        move || {
            let mut sboxes = Secret::new(SlicedKey::BLANK);
            sboxes.fill(schedule.first_layer, |layer| [schedule.sbox[layer]; 2]);
            let mut network = Lanes { register, subkeys: &schedule.subkeys, sboxes: &sboxes };
            for blocks in blocks.chunks_mut(R::LANES) {
                let words = D::run(&mut network, register.load_words(blocks), ROUNDS);
                register.store_words(words, blocks);
            }
        },
    );
}

/// The network on one block in each lane.
struct Lanes<'k, R> {
    register: R,
    subkeys: &'k Subkeys,
    sboxes: &'k SlicedKey,
}

impl<R: Register> Network for Lanes<'_, R> {
    type Word = R::Lanes;

    #[inline(always)]
    fn whitening(&mut self, pair: usize) -> [R::Lanes; 2] {
        let [even, odd] = self.subkeys.0[pair];
        [self.register.splat(even), self.register.splat(odd)]
    }

    #[inline(always)]
    fn f(&mut self, a: R::Lanes, b: R::Lanes, round: usize) -> [R::Lanes; 2] {
        let [t0, t1] = self.sboxes.h(self.register, a, b.rotl(8));
        let [k0, k1] = self.subkeys.of_round(round);
        [
            add_three(t0, t1, self.register.splat(k0)),
            add_three(t0, t1.shl(1), self.register.splat(k1)),
        ]
    }
}

/// A carry-save adder, and then Kogge and Stone's.
#[inline(always)]
fn add_three<W: Word + Bits>(a: W, b: W, c: W) -> W {
    let (a, b) = (a ^ b ^ c, (a ^ b).select(c, a).shl(1));
    let (mut carries, mut propagate) = (a & b, a ^ b);
    for distance in [1, 2, 4, 8, 16] {
        carries = carries | propagate & carries.shl(distance);
        propagate = propagate & propagate.shl(distance);
    }
    a ^ b ^ carries.shl(1)
}
