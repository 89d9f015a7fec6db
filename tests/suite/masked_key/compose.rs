use aes_finalists::masking::MaskedKey;

use super::{mask, reveal};
use crate::support::rng::{self, Masks};

fn bytes(len: usize, seed: u64) -> Vec<u8> {
    rng::bytes(len, &mut rng::seeded(seed))
}

#[test]
fn a_masked_value_keeps_its_bytes() {
    for value in (0..=64).map(|len| bytes(len, 1)) {
        assert_eq!(reveal(&mask::<2>(&value)), value);
        assert_eq!(reveal(&mask::<3>(&value)), value);
    }
}

#[test]
fn every_bit_of_a_random_key_varies() {
    fn check<const SHARES: usize>(len: usize) {
        let masks = &mut Masks::seeded(1);
        let (mut any, mut all) = (vec![0; len], vec![0xff; len]);
        for _ in 0..40 {
            let key = reveal(&MaskedKey::<SHARES>::random(len, masks).unwrap());
            assert_eq!(key.len(), len);
            (0..len).for_each(|at| (any[at], all[at]) = (any[at] | key[at], all[at] & key[at]));
        }
        assert_eq!((any, all), (vec![0xff; len], vec![0; len]));
        // Each share has words of its own, besides those that `reveal` drew from another generator.
        assert_eq!(masks.take_count(), 40 * SHARES * len.div_ceil(4));
    }
    for len in [0, 1, 16, 19, 64] {
        check::<2>(len);
        check::<3>(len);
    }
}

#[test]
fn xor_combines_the_bytes() {
    for len in [0, 1, 7, 16, 64] {
        let (left, right) = (bytes(len, 1), bytes(len, 2));
        let expected = Vec::from_iter(left.iter().zip(&right).map(|(a, b)| a ^ b));
        let (mut two, mut three) = (mask::<2>(&left), mask::<3>(&left));
        two.xor(&mask(&right)).unwrap();
        three.xor(&mask(&right)).unwrap();
        assert_eq!([reveal(&two), reveal(&three)], [&expected[..]; 2]);
    }
}

/// Appending to a truncated key also shows that nothing was left past its end.
#[test]
fn keys_are_cut_and_joined_at_any_byte() {
    fn check<const SHARES: usize>(kept: usize, added: usize) {
        let (first, second) = (bytes(64, 1), bytes(added, 2));
        let mut key = mask::<SHARES>(&first);
        key.truncate(kept);
        key.append(&mask(&second)).unwrap();
        assert_eq!(reveal(&key), [&first[..kept], &second].concat(), "{kept} and {added}");
    }
    for kept in 0..=64 {
        for added in (0..=64 - kept).filter(|&added| added < 6 || kept + added > 61) {
            check::<2>(kept, added);
            check::<3>(kept, added);
        }
    }
}

#[test]
fn truncating_never_lengthens() {
    for len in [5, 6, 64, usize::MAX] {
        let mut key = mask::<2>(b"short");
        key.truncate(len);
        assert_eq!(reveal(&key), b"short");
    }
}

#[test]
fn bad_lengths_are_refused_and_change_nothing() {
    let too_long =
        |len| format!("MaskedKey takes a key of 0 to 64 bytes, but was given {len} bytes");
    let masks = &mut Masks::seeded(1);
    for len in [65, usize::MAX] {
        assert_eq!(MaskedKey::<2>::random(len, masks).unwrap_err().to_string(), too_long(len));
    }
    assert_eq!(MaskedKey::<2>::mask(&[0; 65], masks).unwrap_err().to_string(), too_long(65));

    let mut key = mask::<2>(&bytes(17, 1));
    assert_eq!(key.append(&mask(&[1; 48])).unwrap_err().to_string(), too_long(65));
    for len in [0, 16, 18] {
        assert_eq!(
            key.xor(&mask(&vec![1; len])).unwrap_err().to_string(),
            format!("XOR with this key takes a key of 17 bytes, but was given {len} bytes")
        );
    }
    assert_eq!(reveal(&key), bytes(17, 1));
}
