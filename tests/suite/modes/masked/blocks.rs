use super::{KEY, Modes, hardened_aes, message, with_each_cipher};

#[test]
fn every_cipher_takes_each_block_on_its_own() {
    with_each_cipher(|plain, masked| {
        for key in [16, 32, 48, 64].map(message) {
            let mut encrypted = key.clone();
            plain.encrypt_batch(encrypted.as_chunks_mut().0);
            assert_eq!(masked.encrypt_key(&key).unwrap(), encrypted);
            assert_eq!(masked.decrypt_key(&encrypted).unwrap(), key);
        }
    });
}

#[test]
fn only_whole_blocks_are_taken() {
    let masked = hardened_aes(&KEY);
    for len in [0, 1, 15, 24, 63] {
        let refusal = masked.encrypt_key(&message(len)).unwrap_err();
        assert_eq!(masked.decrypt_key(&message(len)), Err(refusal));
        let rule = "a key of 16 to 64 bytes in steps of 16";
        assert_eq!(
            refusal.to_string(),
            format!("block-wise ciphering takes {rule}, but was given {len} bytes")
        );
    }
}
