use aes_finalists::cipher::common::InnerInit;
use aes_finalists::modes::masked::Cmac;
use aes_finalists::rijndael::Hardened;
use aes_finalists::{BlockCipher, Error, Rijndael};
use cmac::Mac;

use super::Piece::{Public, Secret};
use super::{KEY, Modes, flips, hardened_aes, message, with_each_cipher};
use crate::support::rng::Masks;

/// RustCrypto's tag.
pub fn expected(cipher: &dyn BlockCipher, bytes: &[u8]) -> [u8; 16] {
    let mut mac = cmac::Cmac::inner_init(cipher);
    mac.update(bytes);
    mac.finalize().into_bytes().into()
}

#[test]
fn every_cipher_agrees_with_rustcrypto() {
    with_each_cipher(|plain, masked| {
        for len in [0, 1, 15, 16, 17, 32, 47] {
            let (bytes, tag) = (message(len), expected(plain, &message(len)));
            assert_eq!(masked.cmac(&[&bytes]), tag, "{len} bytes");
            assert_eq!(masked.cmac_key(&[Secret(&bytes)]), tag);
            assert_eq!(masked.verify(&bytes, &tag), Ok(()));
            assert_eq!(masked.verify(&message(len + 1), &tag), Err(Error::Authentication));
        }
    });
}

/// The top two bits of a key's first subkey choose the reductions.
#[test]
fn subkeys_are_right_under_many_keys() {
    for key in (0..32).map(|byte| [byte; 16]) {
        let (plain, masked) = (Rijndael::with_key(&key).unwrap(), hardened_aes(&key));
        for bytes in [message(3), message(16)] {
            assert_eq!(masked.cmac(&[&bytes]), expected(&plain, &bytes));
        }
    }
}

#[test]
fn any_split_gives_the_same_tag() {
    let (masked, bytes) = (hardened_aes(&KEY), message(48));
    for at in 0..=bytes.len() {
        assert_eq!(masked.cmac(&[&bytes[..at], &[], &bytes[at..], &[]]), masked.cmac(&[&bytes]));
    }
}

#[test]
fn keys_and_bytes_mix_at_any_place() {
    let (masked, bytes) = (hardened_aes(&KEY), message(70));
    for (start, len) in (0..=17).flat_map(|start| [0, 1, 6, 15, 16, 48].map(|len| (start, len))) {
        let (before, rest) = bytes.split_at(start);
        let (middle, after) = rest.split_at(len);
        for pieces in [
            [Public(before), Secret(middle), Public(after)],
            [Secret(before), Secret(middle), Public(after)],
        ] {
            assert_eq!(masked.cmac_key(&pieces), masked.cmac(&[&bytes]), "{len} from {start}");
        }
        assert_eq!(
            masked.cmac_key(&[Public(before), Secret(middle)]),
            masked.cmac(&[before, middle])
        );
    }
}

#[test]
fn every_bit_of_a_truncated_tag_counts() {
    fn check<const N: usize>() {
        let cipher = Hardened::with_key(&KEY, Masks::seeded(1)).unwrap();
        let verify = |tag: &[u8]| Cmac::new(&cipher).verify_truncated::<N>(tag.try_into().unwrap());
        let tag = expected(&Rijndael::with_key(&KEY).unwrap(), &[]);
        assert_eq!(verify(&tag[..N]), Ok(()));
        assert!(flips(&tag[..N]).all(|wrong| verify(&wrong) == Err(Error::Authentication)));
    }
    check::<4>();
    check::<7>();
    check::<16>();
}

#[test]
fn every_bit_of_a_tag_of_any_length_counts() {
    let masked = hardened_aes(&KEY);
    let tag = masked.cmac(&[]);
    for len in 8..=16 {
        assert_eq!(masked.verify(&[], &tag[..len]), Ok(()));
        for wrong in flips(&tag[..len]) {
            assert_eq!(masked.verify(&[], &wrong), Err(Error::Authentication));
        }
    }
}

#[test]
fn short_and_long_tags_are_refused_even_if_right() {
    let masked = hardened_aes(&KEY);
    let tag = [&masked.cmac(&[])[..], &[0]].concat();
    for len in [0, 1, 7, 17] {
        assert_eq!(
            masked.verify(&[], &tag[..len]).unwrap_err().to_string(),
            format!("CMAC takes a tag of 8 to 16 bytes, but was given {len} bytes")
        );
    }
}
