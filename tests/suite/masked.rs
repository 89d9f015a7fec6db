//! What masked types must do besides.

use aes_finalists::Error;
use aes_finalists::masking::MaskRng;
use proptest::prelude::*;

use super::checks::{keys, runner};
use super::{Definition, Masks, rng};

type Shares<const BLOCK: usize, const N: usize> = [[u8; BLOCK]; N];

/// The inherent methods of a masked type.
pub struct SharesInterface<C, const BLOCK: usize, const N: usize> {
    pub definition: Definition<BLOCK>,
    pub with_key_shares: fn([&[u8]; N], Masks) -> Result<C, Error>,
    pub encrypt: fn(&C, &mut Shares<BLOCK, N>),
    pub decrypt: fn(&C, &mut Shares<BLOCK, N>),
    pub encrypt_batch: fn(&C, &mut [Shares<BLOCK, N>]),
    pub decrypt_batch: fn(&C, &mut [Shares<BLOCK, N>]),
}

fn split<const N: usize>(secret: &[u8], rng: &mut MaskRng) -> [Vec<u8>; N] {
    let mut shares: [Vec<u8>; N] = std::array::from_fn(|_| rng::bytes(secret.len(), rng));
    for (i, byte) in secret.iter().enumerate() {
        shares[0][i] = shares[1..].iter().fold(*byte, |sum, share| sum ^ share[i]);
    }
    shares
}

fn join<const BLOCK: usize, const N: usize>(shares: &Shares<BLOCK, N>) -> [u8; BLOCK] {
    std::array::from_fn(|i| shares.iter().fold(0, |sum, share| sum ^ share[i]))
}

pub fn output_does_not_depend_on_the_masks<C: Send, const BLOCK: usize, const N: usize>(
    api: &SharesInterface<C, BLOCK, N>,
) {
    let inputs = (keys(&api.definition), any::<[[u8; BLOCK]; 3]>(), any::<u64>());
    runner(6)
        .run(&inputs, |(key, plaintext, seed)| {
            let mut ciphertext = plaintext;
            (api.definition.reference)(&key).encrypt_batch(&mut ciphertext);
            let rng = &mut rng::seeded(seed);
            for masks in [Masks::seeded(!seed), Masks::Stuck(0), Masks::Stuck(u32::MAX)] {
                let key = split::<N>(&key, rng);
                let cipher = (api.with_key_shares)(key.each_ref().map(|k| &k[..]), masks).unwrap();
                let mut blocks =
                    plaintext.map(|block| split::<N>(&block, rng).map(|s| s.try_into().unwrap()));
                (api.encrypt_batch)(&cipher, &mut blocks);
                prop_assert_eq!(blocks.each_ref().map(join), ciphertext);
                (api.decrypt_batch)(&cipher, &mut blocks);
                prop_assert_eq!(blocks.each_ref().map(join), plaintext);
                (api.encrypt)(&cipher, &mut blocks[0]);
                prop_assert_eq!(join(&blocks[0]), ciphertext[0]);
                (api.decrypt)(&cipher, &mut blocks[0]);
                prop_assert_eq!(join(&blocks[0]), plaintext[0]);
            }
            Ok(())
        })
        .unwrap();
}

/// The same input shares twice give output shares that have no word in common.
/// With a stuck generator, the control, they repeat.
pub fn output_shares_are_fresh<C, const BLOCK: usize, const N: usize>(
    api: &SharesInterface<C, BLOCK, N>,
) {
    let repeats = |masks| {
        let cipher = (api.with_key_shares)([&[5; 16]; N], masks).unwrap();
        let mut outputs = [[[0; BLOCK]; N]; 2];
        outputs.iter_mut().for_each(|shares| (api.encrypt)(&cipher, shares));
        let [first, second] = outputs.each_ref().map(|shares| shares.as_flattened().chunks(4));
        first.zip(second).any(|(a, b)| a == b)
    };
    assert!(!repeats(Masks::seeded(4)));
    assert!(repeats(Masks::Stuck(0)));
}

pub fn refuses_bad_key_shares<C, const BLOCK: usize, const N: usize>(
    api: &SharesInterface<C, BLOCK, N>,
) {
    let refusal = |key| (api.with_key_shares)(key, Masks::Stuck(0)).err().unwrap();
    for odd in [&[0; 24][..], &[]] {
        let mut key: [&[u8]; N] = [&[0; 16]; N];
        key[N - 1] = odd;
        let error = refusal(key);
        assert!(matches!(error, Error::UnequalKeyShares { index, given, expected: 16, .. }
            if index == N - 1 && given == odd.len()));
    }
    assert!(matches!(refusal([&[0; 256]; N]), Error::KeyLength { given: 256, .. }));
}
