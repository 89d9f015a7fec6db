//! What masked types must do besides.

use std::collections::HashSet;

use aes_finalists::Error;
use aes_finalists::masking::MaskRng;
use proptest::prelude::*;

use super::{MaskedSubject, VECTOR_BATCH, bytes, keys};
use crate::support::cipher::Direction::{Decrypt, Encrypt};
use crate::support::cipher::OnShares;
use crate::support::rng::{self, Masks};
use crate::support::{backend_name, runner};

impl MaskedSubject {
    /// A cipher whose key shares are all the same.
    pub fn build(&self, key_len: usize, masks: &Masks) -> Box<dyn OnShares> {
        let share = vec![5; key_len];
        (self.with_key_shares)(&vec![&share[..]; self.shares], masks.clone()).unwrap()
    }

    /// The width of the vectors that its batches run on, from 0 for the narrowest.
    fn vector_width(&self) -> Option<usize> {
        let width = match backend_name().as_str() {
            "portable" => return None,
            "ssse3" | "neon" => 0,
            "avx2" => 1,
            _ => 2,
        };
        (width < self.vector_words.len()).then_some(width)
    }

    /// A number of blocks that reaches its vectors, if it has any.
    pub fn long_batch(&self) -> usize {
        self.vector_width().map_or(3, |_| VECTOR_BATCH)
    }

    /// Shares of blocks, all zero.
    pub fn zeros(&self, blocks: usize) -> Vec<u8> {
        vec![0; blocks * self.shares * self.definition.block_len]
    }

    fn split(&self, secret: &[u8], rng: &mut MaskRng) -> Vec<Vec<u8>> {
        let mut shares = Vec::from_iter((1..self.shares).map(|_| rng::bytes(secret.len(), rng)));
        shares.push(shares.iter().fold(secret.to_vec(), |sum, share| xor(sum, share)));
        shares
    }

    fn split_blocks(&self, blocks: &[u8], rng: &mut MaskRng) -> Vec<u8> {
        let blocks = blocks.chunks(self.definition.block_len);
        blocks.flat_map(|block| self.split(block, rng).concat()).collect()
    }

    fn join_blocks(&self, blocks: &[u8]) -> Vec<u8> {
        let len = self.definition.block_len;
        let blocks = blocks.chunks(self.shares * len);
        blocks.flat_map(|shares| shares.chunks(len).fold(vec![0; len], xor)).collect()
    }
}

fn xor(mut sum: Vec<u8>, share: &[u8]) -> Vec<u8> {
    sum.iter_mut().zip(share).for_each(|(sum, byte)| *sum ^= byte);
    sum
}

pub fn output_does_not_depend_on_the_masks(subject: &MaskedSubject) {
    let (definition, len) = (&subject.definition, subject.definition.block_len);
    let inputs = (keys(definition.key_lengths()), bytes(subject.long_batch() * len), any::<u64>());
    runner(6)
        .run(&inputs, |(key, plaintext, seed)| {
            let mut ciphertext = plaintext.clone();
            (definition.reference)(&key).crypt_batch(Encrypt, &mut ciphertext);
            let steps = [(Encrypt, &ciphertext), (Decrypt, &plaintext)];
            let rng = &mut rng::seeded(seed);
            for masks in [Masks::seeded(!seed), Masks::stuck_at(0), Masks::stuck_at(u32::MAX)] {
                let key = subject.split(&key, rng);
                let key = Vec::from_iter(key.iter().map(Vec::as_slice));
                let cipher = (subject.with_key_shares)(&key, masks).unwrap();
                let mut batch = subject.split_blocks(&plaintext, rng);
                let mut one = subject.split_blocks(&plaintext[..len], rng);
                for (direction, expected) in steps {
                    cipher.crypt_shares_batch(direction, &mut batch);
                    prop_assert_eq!(&subject.join_blocks(&batch), expected);
                    cipher.crypt_shares(direction, &mut one);
                    prop_assert_eq!(subject.join_blocks(&one), &expected[..len]);
                }
            }
            Ok(())
        })
        .unwrap();
}

/// The same input shares, in two calls and in each lane of a batch, give output shares that have no
/// word in common. With a stuck generator, the control, they repeat.
pub fn output_shares_are_fresh(subject: &MaskedSubject) {
    let repeats = |masks| {
        let cipher = subject.build(16, &masks);
        let mut outputs = [1, 1, subject.long_batch()].map(|blocks| subject.zeros(blocks));
        cipher.crypt_shares(Encrypt, &mut outputs[0]);
        cipher.crypt_shares(Encrypt, &mut outputs[1]);
        cipher.crypt_shares_batch(Encrypt, &mut outputs[2]);
        let words = outputs.concat();
        HashSet::<_>::from_iter(words.chunks(4)).len() < words.len() / 4
    };
    assert!(!repeats(Masks::seeded(4)));
    assert!(repeats(Masks::stuck_at(0)));
}

/// A missing refresh changes no output, but it changes these counts. The masks themselves must not.
pub fn draws_its_random_words(subject: &MaskedSubject) {
    for masks in [Masks::seeded(5), Masks::stuck_at(0)] {
        let cipher = subject.build(16, &masks);
        let setup = masks.take_count();
        let [encrypt, decrypt] = [Encrypt, Decrypt].map(|direction| {
            cipher.crypt_shares(direction, &mut subject.zeros(1));
            masks.take_count()
        });
        cipher.crypt_shares_batch(Encrypt, &mut subject.zeros(2));
        let drawn = [setup, encrypt, decrypt, masks.take_count()];
        assert_eq!(drawn, subject.random_words, "if that is meant, change tests/suite/masked.rs");
        if let Some(width) = subject.vector_width() {
            cipher.crypt_shares_batch(Encrypt, &mut subject.zeros(512));
            assert_eq!(masks.take_count(), subject.vector_words[width], "on vectors");
        }
    }
}

pub fn refuses_bad_key_shares(subject: &MaskedSubject) {
    let refusal = |key: &[&[u8]]| (subject.with_key_shares)(key, Masks::stuck_at(0)).err().unwrap();
    let last = subject.shares - 1;
    for odd in [&[0; 24][..], &[]] {
        let mut key = vec![&[0; 16][..]; subject.shares];
        key[last] = odd;
        let error = refusal(&key);
        assert!(matches!(error, Error::UnequalKeyShares { index, given, expected: 16, .. }
            if index == last && given == odd.len()));
    }
    let error = refusal(&vec![&[0; 256][..]; subject.shares]);
    assert!(matches!(error, Error::KeyLength { given: 256, .. }));
}
