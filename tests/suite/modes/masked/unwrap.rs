use aes_finalists::{BlockCipher, Error, Rijndael};
use aes_kw::{AesKw, InnerInit};

use super::{KEY, Modes, fingerprint, flips, hardened_aes, message, with_each_cipher};

fn wrap(cipher: &dyn BlockCipher, key: &[u8]) -> Vec<u8> {
    AesKw::inner_init(cipher).wrap_key(key, &mut [0; 128]).unwrap().to_vec()
}

#[test]
fn every_cipher_agrees_with_rustcrypto() {
    with_each_cipher(|plain, masked| {
        for key in [16, 24, 32, 64].map(message) {
            assert_eq!(masked.unwrap(&wrap(plain, &key)), Ok(fingerprint(&key)));
        }
    });
}

#[test]
fn the_first_example_of_rfc_3394() {
    let wrapped = hex::decode("1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5").unwrap();
    let key = Vec::from_iter((0..16).map(|digit| 0x11 * digit));
    assert_eq!(hardened_aes(&Vec::from_iter(0..16)).unwrap(&wrapped), Ok(fingerprint(&key)));
}

#[test]
fn any_change_or_another_key_is_refused() {
    let wrapped = wrap(&Rijndael::with_key(&KEY).unwrap(), &message(16));
    let masked = hardened_aes(&KEY);
    for changed in flips(&wrapped) {
        assert_eq!(masked.unwrap(&changed), Err(Error::Authentication));
    }
    assert_eq!(hardened_aes(&[0; 16]).unwrap(&wrapped), Err(Error::Authentication));
}

#[test]
fn the_refusal_speaks_of_no_tag() {
    let text = hardened_aes(&KEY).unwrap(&[0; 24]).unwrap_err().to_string();
    assert!(text.contains("changed") && text.contains("another key") && !text.contains("tag"));
}

/// The bare integrity value would otherwise pass as a wrap of no key, under any cipher.
#[test]
fn other_lengths_are_refused() {
    for len in [0, 7, 8, 16, 23, 25, 28, 80] {
        assert_eq!(
            hardened_aes(&KEY).unwrap(&vec![0xa6; len]).unwrap_err().to_string(),
            format!("a wrapped key has 24 to 72 bytes in steps of 8, but this one has {len} bytes")
        );
    }
}
