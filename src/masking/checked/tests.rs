//! Damage that only this crate can do to a schedule.

extern crate std;

use std::panic::{AssertUnwindSafe, catch_unwind};

use chacha20::ChaCha12Rng;
use rand_core::{CryptoRng, SeedableRng};

use super::Twice;
use crate::direction::{Direction, Encrypt};
use crate::key::KeyLengths;
use crate::masking::vector::{self, Batch, Form, VectorMasking, VectorScheme};
use crate::masking::{Boolean, KeyShares, MaskedWord, Scheme};
use crate::simd::Simd;

/// XORs its key into its last four words, or into one row of a batch.
#[derive(Clone, Copy)]
struct Toy {
    key: [Boolean<2>; 4],
    row: usize,
}

impl Scheme<2> for Toy {
    type Word = Boolean<2>;

    const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "toy", min: 16, max: 16, step: 1 };
    const BLANK: Self = Self { key: [Boolean::ZERO; 4], row: 0 };

    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, 2>, rng: &mut R) {
        self.key = core::array::from_fn(|index| key.word(index, rng));
    }

    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [Boolean<2>], _: &mut R) {
        words.iter_mut().rev().zip(self.key).for_each(|(word, key)| *word ^= key);
    }
}

impl VectorScheme<2> for Toy {
    const BLOCKS_PER_LANE: usize = 2;
    const FEWEST_BLOCKS: usize = 1;

    fn pass<S: Simd, D: Direction>(
        &mut self,
        engine: &mut VectorMasking<S, 2>,
        mut blocks: Batch<2>,
    ) {
        let mut words = blocks.load(engine, self.row, 0);
        for (word, key) in words.iter_mut().zip(&self.key) {
            *word = *word ^ engine.key(key);
        }
        blocks.store(engine, self.row, 0, &mut words);
    }
}

fn keyed(rng: &mut ChaCha12Rng) -> Twice<Toy> {
    let mut twice = Twice::BLANK;
    twice.expand(KeyShares::Bytes(&[&[3; 16], &[4; 16]]), rng);
    twice
}

fn panics(job: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(job)).is_err()
}

#[test]
fn any_damaged_bit_wipes_all_and_panics_from_then_on() {
    let rng = &mut ChaCha12Rng::seed_from_u64(1);
    for bit in 0..128 {
        let (mut twice, len) = (keyed(rng), 4 + bit % 2 * 4);
        let mut words = [Boolean::mask(5, rng); 8];
        twice.crypt::<Encrypt, _>(&mut words[..len], rng);
        assert_eq!(words[len - 1].unmask(rng), 5 ^ 0x0707_0707);

        twice.schemes[bit / 2 % 2].key[bit / 32].0[0] ^= 1 << (bit % 32);
        assert!(panics(|| twice.crypt::<Encrypt, _>(&mut words[..len], rng)));
        let subkeys = twice.schemes.iter().flat_map(|toy| &toy.key);
        assert!(subkeys.chain(&words[..len]).all(|word| word.0 == [0; 2]));
        assert!(panics(|| twice.crypt::<Encrypt, _>(&mut words[..len], rng)));
    }
}

#[test]
fn a_cipher_whose_key_setup_was_skipped_panics() {
    let rng = &mut ChaCha12Rng::seed_from_u64(2);
    let mut blank = Twice::<Toy>::BLANK;
    assert!(panics(|| blank.crypt::<Encrypt, _>(&mut [Boolean::ZERO; 4], rng)));
}

#[test]
fn damage_in_any_row_of_a_batch_releases_no_block_of_its_pass() {
    let rng = &mut ChaCha12Rng::seed_from_u64(3);
    let mut run = |twice: &mut Twice<Toy>, bytes: &mut [u8]| {
        let batch = &mut Batch::new(bytes, 16, Form::Whole);
        vector::crypt::<_, Encrypt, _, 2>(twice, batch, &mut ChaCha12Rng::from_rng(rng));
        batch.len()
    };
    let fresh = keyed(&mut ChaCha12Rng::seed_from_u64(4));
    let mut bytes = [0; 16 * 32];
    if !vector::IS_AVAILABLE || run(&mut { fresh }, &mut bytes) > 0 {
        return;
    }
    assert_eq!(bytes[..16], [7; 16]);
    for bit in 0..128 {
        let (mut twice, mut bytes) = (fresh, [9; 16 * 32]);
        twice.schemes.iter_mut().for_each(|toy| toy.row = bit % 2);
        twice.schemes[bit / 2 % 2].key[bit / 32].0[1] ^= 1 << (bit % 32);
        assert!(panics(|| _ = run(&mut twice, &mut bytes)));
        assert_eq!(bytes, [9; 16 * 32]);
        assert!(panics(|| _ = run(&mut twice, &mut bytes)));
    }
}
