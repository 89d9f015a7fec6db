//! `Xts::with_key`.

use aes_finalists::modes::Xts;
use aes_finalists::{Aes256, Error, Rijndael};

use crate::modes::message;

#[test]
fn the_first_half_is_the_data_key() {
    let key = message(64);
    let [data, tweak] = [&key[..32], &key[32..]].map(|half| Rijndael::with_key(half).unwrap());
    let mut sector = message(100);
    Xts::with_key(&key, Rijndael::with_key).unwrap().encrypt(9, &mut sector).unwrap();
    Xts::new(data, tweak).decrypt(9, &mut sector).unwrap();
    assert_eq!(sector, message(100));
}

#[test]
fn equal_halves_are_refused_and_one_bit_tells_them_apart() {
    let equal = message(32).repeat(2);
    assert_eq!(Xts::with_key(&equal, Rijndael::with_key).unwrap_err(), Error::EqualXtsKeys);
    for bit in 0..8 * equal.len() {
        let mut key = equal.clone();
        key[bit / 8] ^= 1 << (bit % 8);
        assert!(Xts::with_key(&key, Rijndael::with_key).is_ok(), "bit {bit}");
    }
}

#[test]
fn new_still_takes_equal_keys() {
    let cipher = Rijndael::with_key(&message(32)).unwrap();
    let (xts, mut sector) = (Xts::new(&cipher, &cipher), message(512));
    xts.encrypt(0, &mut sector).unwrap();
    assert_ne!(sector, message(512));
    xts.decrypt(0, &mut sector).unwrap();
    assert_eq!(sector, message(512));
}

#[test]
fn bad_lengths_are_errors() {
    let error = |len| Xts::with_key(&message(len), Aes256::with_key).unwrap_err();
    assert!(matches!(error(65), Error::OddXtsKey { given: 65, .. }));
    assert!(matches!(error(1), Error::OddXtsKey { given: 1, .. }));
    assert!(matches!(error(0), Error::KeyLength { given: 0, .. }));
    assert_eq!(error(32).to_string(), "Aes256 takes a key of 32 bytes, but was given 16 bytes");
}

#[test]
fn an_error_for_the_second_half_is_passed_on() {
    let mut outcomes = [Rijndael::with_key(&[1; 16]), Err(Error::EntropyFailed)].into_iter();
    let error = Xts::with_key(&message(32), |_| outcomes.next().unwrap()).unwrap_err();
    assert_eq!(error, Error::EntropyFailed);
}
