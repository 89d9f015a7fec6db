//! `modes::Ctr` through RustCrypto's stream cipher traits.

use aes_finalists::Rijndael;
use aes_finalists::hazmat::Rc6Wr;
use aes_finalists::modes::Ctr;
use ctr::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::modes::{Spy, message};
use crate::support::seeded;

const KEY: [u8; 16] = *b"sixteen byte key";

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn it_stands_in_for_the_ctr_crate(
        iv in prop_oneof![any::<u128>(), Just(u128::MAX)],
        reads in vec((prop_oneof![0..100u128, 0..u128::MAX / 2], 0..100usize), 1..5),
    ) {
        fn read(stream: &mut (impl StreamCipher + StreamCipherSeek), at: u128, len: usize) -> (Vec<u8>, u128) {
            let mut bytes = message(3 * len);
            stream.seek(at);
            stream.apply_keystream(&mut bytes[..len]);
            stream.apply_keystream_b2b(&message(len), &mut bytes[len..2 * len]);
            stream.write_keystream(&mut bytes[2 * len..]);
            (bytes, stream.current_pos())
        }
        let iv = iv.to_be_bytes();
        let mut ours = Ctr::new(Rijndael::with_key(&KEY).unwrap(), &iv);
        let mut theirs = ctr::Ctr128BE::<aes::Aes128>::new(&KEY.into(), &iv.into());
        for (at, len) in reads {
            prop_assert_eq!(read(&mut ours, at, len), read(&mut theirs, at, len));
        }
    }
}

#[test]
fn positions_that_do_not_fit_are_errors() {
    let mut ctr = Ctr::new(Spy::default(), &[0xff; 16]);
    ctr.seek(u64::MAX);
    assert!(ctr.try_seek(-1).is_err());
    assert_eq!(ctr.current_pos::<u64>(), u64::MAX);
    assert!(ctr.try_current_pos::<u32>().is_err());

    ctr.try_seek(u128::MAX).unwrap();
    assert_eq!(ctr.current_pos::<u128>(), u128::MAX);
    ctr.apply_keystream(&mut [0]);
    assert!(ctr.try_current_pos::<u128>().is_err());
}

#[test]
fn a_short_counter_stops_before_it_repeats() {
    const END: u64 = 4 * u32::MAX as u64;
    let mut ctr = Ctr::new(Rc6Wr::<4>::with_key(&KEY, 12).unwrap(), &[9; 4]);
    assert!(ctr.try_seek(END + 1).is_err());
    ctr.try_seek(END - 5).unwrap();

    let mut bytes = [0; 6];
    assert!(ctr.try_apply_keystream(&mut bytes).is_err());
    assert_eq!(bytes, [0; 6]);
    ctr.try_apply_keystream(&mut bytes[..5]).unwrap();
    assert_eq!(ctr.current_pos::<u64>(), END);
}

#[test]
fn a_packet_is_one_batch() {
    let spy = Spy::default();
    Ctr::new(&spy, &[0; 16]).apply_keystream(&mut [0; 1500]);
    assert_eq!(spy.calls(), [94]);
}
