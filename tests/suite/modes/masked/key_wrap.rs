use aes_finalists::{BlockCipher, Error, Rijndael};
use aes_kw::{AesKw, AesKwp, InnerInit};

use super::Wrap::{self, Padded, Plain};
use super::{KEY, Modes, flips, hardened_aes, message, with_each_cipher};

fn expected(cipher: &dyn BlockCipher, form: Wrap, key: &[u8]) -> Vec<u8> {
    match form {
        Plain => AesKw::inner_init(cipher).wrap_key(key, &mut [0; 128]).unwrap().to_vec(),
        Padded => AesKwp::inner_init(cipher).wrap_key(key, &mut [0; 128]).unwrap().to_vec(),
    }
}

fn assert_both_ways(masked: &dyn Modes, form: Wrap, key: &[u8], wrapped: &[u8]) {
    let mut out = [0xaa; 80];
    assert_eq!(masked.wrap(form, key, &mut out), Ok(wrapped.len()));
    assert_eq!(&out[..wrapped.len()], wrapped, "{form:?}, {} bytes", key.len());
    assert!(out[wrapped.len()..].iter().all(|&byte| byte == 0xaa));
    assert_eq!(masked.unwrap(form, wrapped).unwrap(), key);
}

#[test]
fn every_cipher_agrees_with_rustcrypto() {
    with_each_cipher(|plain, masked| {
        for (form, len) in [(Plain, 16), (Plain, 24), (Plain, 64), (Padded, 3), (Padded, 21)] {
            assert_both_ways(masked, form, &message(len), &expected(plain, form, &message(len)));
        }
    });
}

#[test]
fn every_padded_length_agrees_with_rustcrypto() {
    let (plain, masked) = (Rijndael::with_key(&KEY).unwrap(), hardened_aes(&KEY));
    // A key of zeros looks like padding.
    for key in (1..=64).map(message).chain((1..=16).map(|len| vec![0; len])) {
        assert_both_ways(&masked, Padded, &key, &expected(&plain, Padded, &key));
    }
}

/// The first is RFC 3394's first example. OpenSSL 3.0 and Python's `cryptography` made the others.
#[test]
fn known_answers() {
    let long_kek = "a908d0f8f515398485d26216614bab1ad554aa199f81801774063eb572669366";
    let key = "90b28f81a372c8ebb8692f5d601e1fcc";
    for (form, texts) in [
        (
            Plain,
            [
                "000102030405060708090a0b0c0d0e0f",
                "00112233445566778899aabbccddeeff",
                "1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5",
            ],
        ),
        (Plain, [long_kek, key, "7b1724f6001b121d54fcfc2552fc41131eae641bf79363ca"]),
        (Padded, [long_kek, key, "08cb79644488a8dc36213245dc8337f50ccd92d19c3b59bb"]),
        (
            Padded,
            [
                "fbde2cd07df9f74f06752e1a42d82a7e",
                "0797f96b83f7ebc5f2df79f11124fbe0209ee00d",
                "2e972edf6abcfc349caef4274186f48d004a9ab1d8960ebc1ae996b7ef9260a9",
            ],
        ),
    ] {
        let [kek, key, wrapped] = texts.map(|text| hex::decode(text).unwrap());
        assert_both_ways(&hardened_aes(&kek), form, &key, &wrapped);
    }
}

#[test]
fn any_change_another_key_or_the_other_form_is_refused() {
    let (plain, masked) = (Rijndael::with_key(&KEY).unwrap(), hardened_aes(&KEY));
    for (form, other_form) in [(Plain, Padded), (Padded, Plain)] {
        let wrapped = expected(&plain, form, &message(16));
        for changed in flips(&wrapped) {
            assert_eq!(masked.unwrap(form, &changed), Err(Error::Authentication));
        }
        assert_eq!(hardened_aes(&[0; 16]).unwrap(form, &wrapped), Err(Error::Authentication));
        assert_eq!(masked.unwrap(other_form, &wrapped), Err(Error::Authentication));
    }
}

/// RFC 3394's steps on any integrity value and pieces, as only the holder of the key can run them.
fn wrap_unchecked(cipher: &dyn BlockCipher, bytes: &[u8]) -> Vec<u8> {
    let mut halves = bytes.as_chunks::<8>().0.to_vec();
    let pieces = halves.len() - 1;
    for count in if pieces == 1 { 0..=0 } else { 1..=6 * pieces } {
        let at = 1 + (count + pieces - 1) % pieces;
        let mut block = [halves[0], halves[at]].concat().try_into().unwrap();
        cipher.encrypt(&mut block);
        block[7] ^= count as u8;
        [halves[0], halves[at]] = block.as_chunks().0.try_into().unwrap();
    }
    halves.concat()
}

#[test]
fn every_bit_of_the_constant_the_length_and_the_padding_counts() {
    let (plain, masked) = (Rijndael::with_key(&KEY).unwrap(), hardened_aes(&KEY));
    let unwrap = |bytes: &[u8]| masked.unwrap(Padded, &wrap_unchecked(&plain, bytes));
    let padded = |len: u8, body: &[u8]| [&[0xa6, 0x59, 0x59, 0xa6, 0, 0, 0, len], body].concat();

    for len in 0..=255 {
        assert_eq!(unwrap(&padded(len, &[0; 8])).is_ok(), (1..=8).contains(&len), "{len}");
        if len < 26 {
            assert_eq!(unwrap(&padded(len, &[0; 16])).is_ok(), (9..=16).contains(&len), "{len}");
        }
    }
    for len in 1..=8 {
        for body in flips(&[0; 8]) {
            let is_padded = body[len..].iter().all(|&byte| byte == 0);
            let key = is_padded.then(|| body[..len].to_vec());
            assert_eq!(unwrap(&padded(len as u8, &body)), key.ok_or(Error::Authentication));
        }
    }
    for start in flips(&padded(8, &[])[..7]) {
        assert_eq!(unwrap(&[&start[..], &[8; 9]].concat()), Err(Error::Authentication));
    }
}

#[test]
fn the_refusal_speaks_of_no_tag() {
    let text = hardened_aes(&KEY).unwrap(Plain, &[0; 24]).unwrap_err().to_string();
    assert!(text.contains("changed") && text.contains("another key") && !text.contains("tag"));
}

/// The bare integrity value would otherwise pass as a wrap of no key, under any cipher.
#[test]
fn other_lengths_are_not_unwrapped() {
    for (form, min) in [(Plain, 24), (Padded, 16)] {
        for len in [0, 7, 8, min - 8, min - 1, 25, 28, 80] {
            assert_eq!(
                hardened_aes(&KEY).unwrap(form, &vec![0xa6; len]).unwrap_err().to_string(),
                format!(
                    "a wrapped key has {min} to 72 bytes in steps of 8, but this one has {len} bytes"
                )
            );
        }
    }
}

#[test]
fn a_bad_length_or_a_short_buffer_changes_nothing() {
    let refusal = |form, key_len, out_len| {
        let mut out = message(out_len);
        let error = hardened_aes(&KEY).wrap(form, &message(key_len), &mut out).unwrap_err();
        assert_eq!(out, message(out_len));
        error.to_string()
    };
    for len in [0, 8, 17, 20] {
        let rule = "key wrapping takes a key of 16 to 64 bytes in steps of 8";
        assert_eq!(refusal(Plain, len, 80), format!("{rule}, but was given {len} bytes"));
    }
    let rule = "padded key wrapping takes a key of 1 to 64 bytes";
    assert_eq!(refusal(Padded, 0, 80), format!("{rule}, but was given 0 bytes"));
    for (form, key_len, out_len) in [(Plain, 16, 23), (Plain, 16, 0), (Padded, 9, 17)] {
        let text = format!("the wrapped key takes at least 24 bytes, but the buffer has {out_len}");
        assert_eq!(refusal(form, key_len, out_len), text);
    }
}
