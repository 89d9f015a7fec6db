use aes_finalists::{BlockCipher, Error};
use ccm::aead::array::ArraySize;
use ccm::consts::{U4, U7, U10, U12, U13, U16};
use ccm::{AeadInOut, NonceSize, TagSize};

use super::{KEY, Modes, flips, hardened_aes, message, with_each_cipher};

fn round_trip(masked: &dyn Modes, nonce: &[u8], aad: &[u8], ciphertext: &[u8], expected: &[u8]) {
    let (mut bytes, mut tag) = (message(ciphertext.len()), vec![0; expected.len()]);
    masked.seal(nonce, aad, &mut bytes, &mut tag).unwrap();
    assert_eq!((&bytes[..], &tag[..]), (ciphertext, expected), "{} bytes of aad", aad.len());
    masked.open(nonce, aad, &mut bytes, &tag).unwrap();
    assert_eq!(bytes, message(bytes.len()));
}

fn agrees<Tag: TagSize + ArraySize, Nonce: NonceSize + ArraySize>(
    plain: &dyn BlockCipher,
    masked: &dyn Modes,
    lengths: &[(usize, usize)],
) {
    for &(aad_len, len) in lengths {
        let (nonce, aad, mut bytes) = (message(Nonce::USIZE), message(aad_len), message(len));
        let tag = ccm::Ccm::<_, Tag, Nonce>::from(plain)
            .encrypt_inout_detached(nonce[..].try_into().unwrap(), &aad, (&mut bytes[..]).into())
            .unwrap();
        round_trip(masked, &nonce, &aad, &bytes, &tag);
    }
}

#[test]
fn every_cipher_agrees_with_rustcrypto() {
    with_each_cipher(|plain, masked| {
        agrees::<U16, U12>(plain, masked, &[(0, 0), (0, 1), (1, 0), (14, 16), (15, 33), (40, 70)]);
        agrees::<U4, U7>(plain, masked, &[(30, 32)]);
        agrees::<U10, U13>(plain, masked, &[(0, 18)]);
    });
}

/// Computed with OpenSSL 3.0's library, since `openssl enc` has no CCM. The numbers are the lengths
/// of key, nonce and aad; the last two are on either side of the aad's longer prefix.
#[test]
fn aes_agrees_with_openssl() {
    let answers = [
        ([16, 7, 0], "", "f9054b49"),
        ([16, 13, 8], "c0a26a3da41b395f3b88a8b73462dd1c2d8fe9e9803cb2", "215e7a0de2c3ae4d"),
        (
            [24, 12, 20],
            "25f76934ca9dd3cdd9674533716dc804ed2e7430d3b6c238719c6e8ecefcd29e",
            "97012d627df31ecab158bb9cc8baa555",
        ),
        ([32, 10, 65279], "63", "b8600f281c417c850847"),
        ([32, 8, 65280], "6cee924c4dda4c5908b55261036fd29160", "07fa015fb8604507153d3df07a8d"),
    ];
    for (lengths, ciphertext, tag) in answers {
        let [key, nonce, aad] = lengths.map(message);
        let [ciphertext, tag] = [ciphertext, tag].map(|text| hex::decode(text).unwrap());
        round_trip(&hardened_aes(&key), &nonce, &aad, &ciphertext, &tag);
    }
}

#[test]
fn any_change_is_refused_and_leaves_the_ciphertext() {
    let masked = hardened_aes(&KEY);
    let mut sealed = [message(7), message(3), message(17), vec![0; 6]];
    let [nonce, aad, bytes, tag] = &mut sealed;
    masked.seal(nonce, aad, bytes, tag).unwrap();
    for (part, original) in sealed.iter().enumerate() {
        for changed in flips(original) {
            let mut parts = sealed.clone();
            parts[part] = changed;
            let [nonce, aad, ciphertext, tag] = &parts;
            let mut bytes = ciphertext.clone();
            assert_eq!(masked.open(nonce, aad, &mut bytes, tag), Err(Error::Authentication));
            assert_eq!(&bytes, ciphertext);
        }
    }
}

#[test]
fn forbidden_lengths_are_refused_and_change_nothing() {
    let masked = hardened_aes(&KEY);
    let refused = |nonce_len, len, tag_len, text: String| {
        let (nonce, mut bytes, mut tag) = (message(nonce_len), message(len), message(tag_len));
        assert_eq!(masked.seal(&nonce, &[], &mut bytes, &mut tag).unwrap_err().to_string(), text);
        assert_eq!(masked.open(&nonce, &[], &mut bytes, &tag).unwrap_err().to_string(), text);
        assert!(bytes == message(len) && tag == message(tag_len));
    };
    let given = |rule, len| format!("CCM takes {rule}, but was given {len} bytes");
    for len in [0, 6, 14, 16] {
        refused(len, 20, 16, given("a nonce of 7 to 13 bytes", len));
    }
    for len in [0, 2, 5, 15, 18] {
        refused(12, 20, len, given("a tag of 4 to 16 bytes in steps of 2", len));
    }
    refused(13, 65536, 16, given("at most 65535 bytes", 65536));
}

#[test]
fn the_longest_message_of_a_nonce_is_taken() {
    let plain = aes_finalists::Rijndael::with_key(&KEY).unwrap();
    agrees::<U10, U13>(&plain, &hardened_aes(&KEY), &[(0, 65535)]);
}
