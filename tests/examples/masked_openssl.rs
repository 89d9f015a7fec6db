//! The modes on shares against the `openssl` program, with the commands that their docs give.

use std::fs;
use std::process::Command;

use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::modes::masked::{self, Cmac, derive_key, unwrap_key};
use aes_finalists::rijndael::Hardened;
use aes_finalists::{BlockCipher, Rijndael};
use tempfile::NamedTempFile;

/// Runs `openssl`, with a file of `input` in place of the word `INPUT`.
fn openssl(arguments: &str, input: &[u8]) -> Vec<u8> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let word = |word| if word == "INPUT" { file.path().as_os_str() } else { str::as_ref(word) };
    let output = Command::new("openssl").args(arguments.split(' ').map(word)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn assert_same(masked: &MaskedKey<2>, plain: &[u8]) {
    let mut block = [1; 16];
    Hardened::with_masked_key(masked, MaskRng::from_os().unwrap()).unwrap().encrypt(&mut block);
    Rijndael::with_key(plain).unwrap().decrypt(&mut block);
    assert_eq!(block, [1; 16]);
}

#[test]
#[ignore = "needs the openssl program"]
fn unwrapping_derivation_and_cmac_match_openssl() {
    let bytes = Vec::from_iter(1..100);
    for (key_len, len) in [(16, 32), (24, 16), (32, 24)] {
        let (key, input) = (&bytes[50..][..key_len], &bytes[..len]);
        let cipher = Hardened::with_key(key, MaskRng::from_os().unwrap()).unwrap();
        let (bits, key) = (8 * key_len, hex::encode(key));

        let wrap = format!("enc -id-aes{bits}-wrap -iv A6A6A6A6A6A6A6A6 -K {key} -in INPUT");
        assert_same(&unwrap_key(&cipher, &openssl(&wrap, input)).unwrap(), input);

        let derive = format!(
            "kdf -binary -keylen {len} -kdfopt mac:CMAC -kdfopt cipher:AES-{bits}-CBC \
             -kdfopt hexkey:{key} -kdfopt salt:label -kdfopt info:context KBKDF"
        );
        assert_same(
            &derive_key(&cipher, b"label", b"context", len).unwrap(),
            &openssl(&derive, &[]),
        );

        let tag = format!("mac -binary -cipher AES-{bits}-CBC -macopt hexkey:{key} -in INPUT CMAC");
        let mut mac = Cmac::new(&cipher);
        mac.update(input);
        assert_eq!(mac.finish()[..], openssl(&tag, input));
    }
}

#[test]
#[ignore = "needs the openssl program"]
fn wrapping_matches_openssl_in_both_forms() {
    let bytes = Vec::from_iter(1..100);
    for (kek_len, len) in [(16, 1), (16, 8), (24, 9), (32, 16), (16, 21), (24, 40), (32, 64)] {
        let (kek, plain, mut out) = (&bytes[50..][..kek_len], &bytes[..len], [0; 72]);
        let cipher = Hardened::with_key(kek, MaskRng::from_os().unwrap()).unwrap();
        let (bits, kek) = (8 * kek_len, hex::encode(kek));

        let padded = format!("-id-aes{bits}-wrap-pad -iv A65959A6 -K {kek} -in INPUT");
        let key = masked::unwrap_key_padded(&cipher, &openssl(&format!("enc {padded}"), plain));
        let key = key.unwrap();
        let written = masked::wrap_key_padded(&cipher, &key, &mut out).unwrap();
        assert_eq!(openssl(&format!("enc -d {padded}"), &out[..written]), plain);

        if len >= 16 && len % 8 == 0 {
            let written = masked::wrap_key(&cipher, &key, &mut out).unwrap();
            let unwrap =
                format!("enc -d -id-aes{bits}-wrap -iv A6A6A6A6A6A6A6A6 -K {kek} -in INPUT");
            assert_eq!(openssl(&unwrap, &out[..written]), plain);
        }
    }
}
