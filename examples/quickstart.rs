//! One block under the constant-time Twofish, and back under the masked one.

use aes_finalists::{BlockCipher, Error, Twofish, masking::MaskRng, twofish, with_clean_stack};

fn main() -> Result<(), Error> {
    // When this returns, no copy of the key is left on the stack.
    with_clean_stack(|| {
        let key = [0x42; 32];
        let mut block = *b"sixteen byte msg";

        // Constant time, on the fastest kernel that this processor runs.
        Twofish::with_key(&key)?.encrypt(&mut block);
        println!("{block:02x?}");

        // The same cipher with every secret split into three shares, against power analysis.
        twofish::Masked::<3>::with_key(&key, MaskRng::from_os()?)?.decrypt(&mut block);
        assert_eq!(&block, b"sixteen byte msg");
        Ok(())
    })
}
