use aes_finalists::BlockCipher;

use super::{KEY, Modes, cmac, hardened_aes, message, with_each_cipher};

/// SP 800-108, section 4.1, on RustCrypto's CMAC.
fn expected(cipher: &dyn BlockCipher, label: &[u8], context: &[u8], len: usize) -> Vec<u8> {
    let bits = (8 * len as u32).to_be_bytes();
    let input = |counter: u32| [&counter.to_be_bytes(), label, &[0], context, &bits].concat();
    (1..).flat_map(|counter| cmac::expected(cipher, &input(counter))).take(len).collect()
}

#[test]
fn every_cipher_agrees_with_the_definition() {
    with_each_cipher(|plain, masked| {
        for (label, context, len) in [(0, 0, 1), (3, 4, 16), (5, 20, 19), (17, 0, 34), (1, 1, 64)] {
            let (label, context) = (vec![b'L'; label], message(context));
            let key = expected(plain, &label, &context, len);
            assert_eq!(masked.derive(&label, &context, len), Ok(key), "{len} bytes");
        }
    });
}

#[test]
fn an_empty_or_long_key_is_refused() {
    for len in [0, 65, usize::MAX] {
        assert_eq!(
            hardened_aes(&KEY).derive(b"label", b"context", len).unwrap_err().to_string(),
            format!("key derivation takes a key of 1 to 64 bytes, but was given {len} bytes")
        );
    }
}
