//! `modes::Ctr` against the `ctr` crate.

mod traits;

use aes_finalists::modes::Ctr;
use aes_finalists::{Aes128, Rijndael, rijndael::wide};
use ctr::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Spy, message};
use crate::support::seeded;

const KEY: [u8; 16] = *b"sixteen byte key";

fn ours(iv: u128) -> Ctr<Rijndael> {
    Ctr::new(Rijndael::with_key(&KEY).unwrap(), &iv.to_be_bytes())
}

fn reference(iv: u128, offset: u64, len: usize) -> Vec<u8> {
    let mut ctr = ctr::Ctr128BE::<aes::Aes128>::new(&KEY.into(), &iv.to_be_bytes().into());
    let mut bytes = message(len);
    ctr.seek(offset);
    ctr.apply_keystream(&mut bytes);
    bytes
}

/// IVs that soon carry out of their last 1 to 16 bytes.
fn near_carry() -> impl Strategy<Value = u128> {
    (any::<u128>(), 0..16u32, 0..600u128)
        .prop_map(|(iv, kept, distance)| (iv | u128::MAX >> (8 * kept)).wrapping_sub(distance))
}

fn piece_len() -> impl Strategy<Value = usize> {
    prop_oneof![0..40usize, 0..20_000usize]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_split_gives_the_same_stream(iv in near_carry(), pieces in vec(piece_len(), 0..8)) {
        let mut bytes = message(pieces.iter().sum());
        let mut ctr = ours(iv);
        let mut rest = bytes.as_mut_slice();
        for len in pieces {
            ctr.apply(rest.split_off_mut(..len).unwrap());
        }
        prop_assert!(bytes == reference(iv, 0, bytes.len()));
    }

    #[test]
    fn seeks_in_either_direction(
        iv in near_carry(),
        reads in vec((prop_oneof![0..100u64, any::<u64>(), Just(u64::MAX)], piece_len()), 1..5),
    ) {
        let mut ctr = ours(iv);
        for (offset, len) in reads {
            let mut bytes = message(len);
            ctr.seek(offset);
            ctr.apply(&mut bytes);
            prop_assert!(bytes == reference(iv, offset, len));
        }
    }
}

#[test]
fn every_short_length_matches() {
    for len in 0..600 {
        let mut bytes = message(len);
        ours(u128::MAX - 9).apply(&mut bytes);
        assert_eq!(bytes, reference(u128::MAX - 9, 0, len), "{len} bytes");
    }
}

#[test]
fn blocks_that_do_not_divide_the_buffer_stream_and_seek() {
    let cipher = wide::Rijndael::<20>::with_key(&KEY).unwrap();
    let mut ctr = Ctr::new(&cipher, &[0xff; 20]);
    let mut whole = vec![0; 20_001];
    ctr.apply(&mut whole);
    for (offset, &expected) in whole.iter().enumerate().step_by(97) {
        let mut byte = [0];
        ctr.seek(offset as u64);
        ctr.apply(&mut byte);
        assert_eq!(byte, [expected], "byte {offset}");
    }
}

#[test]
fn a_packet_is_one_batch_tail_included() {
    let spy = Spy::default();
    Ctr::new(&spy, &[0; 16]).apply(&mut [0; 1500]);
    assert_eq!(spy.calls(), [94]);
}

#[test]
fn debug_hides_the_keystream() {
    let mut ctr = Ctr::new(<Aes128 as ctr::cipher::KeyInit>::new(&KEY.into()), &[0; 16]);
    ctr.apply(&mut [0; 3]);
    assert_eq!(format!("{ctr:?}"), "Ctr { .. }");
}
