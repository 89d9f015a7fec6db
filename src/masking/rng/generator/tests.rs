//! Each path against the `aes`, `ctr` and `chacha20` crates. The lab checks the Thumb-2 code.

use std::collections::BTreeSet;
use std::vec::Vec;

use chacha20::ChaCha12Rng;
use ctr::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use rand_core::{Rng, SeedableRng};

use super::aes_ctr::AesCtr;
use super::chacha_stream::ChaCha;
use super::keystream::LIFETIME;
use super::*;
use crate::low::memory::casts::as_blocks;
use crate::simd::AesInstructions;

const SEED: &[u8; 32] = b"thirty-two bytes, all of them in";

/// Where each comparison starts.
const FIRST_STEPS: [u32; 3] = [0, 0xffff, LIFETIME + keystream::MOST_STEPS as u32];

fn seeded() -> Generator {
    Generator::new(SEED, Lineage::watch().unwrap())
}

#[test]
fn chacha_is_the_chacha20_crates() {
    let (mut ours, mut theirs) =
        (ChaCha::new(chacha::read_key(SEED)), ChaCha12Rng::from_seed(*SEED));
    ours.prepare();
    for first in FIRST_STEPS {
        let mut steps = [[0; STEP_WORDS]; 3];
        ours.fill(first, &mut steps);
        theirs.set_word_pos(u128::from(first) * STEP_WORDS as u128);
        for step in steps {
            assert_eq!(BTreeSet::from(step), step.iter().map(|_| theirs.next_u32()).collect());
        }
    }
}

#[test]
fn aes_is_the_aes_and_ctr_crates() {
    let Some(instructions) = AesInstructions::detect() else { return };
    let mut key = [0; 16];
    ChaCha12Rng::from_seed(*SEED).fill_bytes(&mut key);
    let mut theirs = ctr::Ctr64LE::<aes::Aes128>::new(&key.into(), &Default::default());
    let mut ours = AesCtr::BLANK;
    ours.set_key(instructions, &chacha::read_key(SEED));
    for first in FIRST_STEPS {
        for count in 1..=3 {
            let steps = &mut [[0; STEP_WORDS]; 3][..count];
            ours.fill(instructions, first, steps);
            for (number, step) in (u64::from(first)..).zip(steps) {
                let mut expected = [0; size_of::<Step>()];
                theirs.seek(256 * 16 * number);
                theirs.apply_keystream(&mut expected);
                assert_eq!(as_blocks(step).as_flattened(), expected);
            }
        }
    }
}

#[test]
fn bytes_repeat_no_word_and_do_not_depend_on_alignment() {
    let outputs = [0, 1, 2, 3].map(|offset| {
        let (mut generator, mut words) = (seeded(), Vec::new());
        for len in [0, 3, 4, 31, 32, 63, 64, 65, 511, 512, 1067, 2048, 7] {
            let mut buffer = std::vec![0; offset + len];
            generator.fill(&mut buffer[offset..]);
            words.extend(buffer[offset..].chunks(4).map(<[u8]>::to_vec));
        }
        words
    });
    assert!(outputs.iter().all(|words| *words == outputs[0]));
    assert_eq!(BTreeSet::from_iter(&outputs[0]).len(), outputs[0].len());
    assert!(outputs[0].iter().all(|word| word.iter().any(|&byte| byte != 0)));
}

#[test]
fn a_spent_key_is_replaced() {
    let draws: [fn(&mut Generator) -> u32; 2] = [
        |generator| generator.lend::<1>().read(0),
        |generator| {
            let mut bytes = [0; size_of::<Step>()];
            generator.fill(&mut bytes);
            u32::from_ne_bytes(bytes.as_chunks().0[0])
        },
    ];
    for draw in draws {
        let (mut generator, mut twin) = (seeded(), seeded());
        generator.keep_fresh();
        generator.stream.position = LIFETIME;
        let word = draw(&mut generator);
        assert_ne!(word, draw(&mut twin), "the stream started again");
        assert_eq!(generator.stream.position, twin.stream.position);
    }
}

#[test]
fn forgetting_leaves_neither_the_words_nor_their_key() {
    let mut generator = seeded();
    let drawn = [(); 8].map(|()| generator.lend::<1>().read(0));
    let old_key = *generator.stream.key();
    assert!(drawn.iter().all(|word| generator.words.contains(word)));

    generator.forget();
    assert_eq!(generator.words, [0; CAPACITY]);
    assert!(
        generator.stream.key().iter().all(|word| !old_key.contains(word) && !drawn.contains(word))
    );
    assert!((0..2 * CAPACITY).all(|_| !drawn.contains(&generator.lend::<1>().read(0))));
}
