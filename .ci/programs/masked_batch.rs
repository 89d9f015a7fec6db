//! Masked batches where the library is optimised and this program is not. These two types take the
//! most stack there. The vector code that is compiled here would overflow it if it ran.

use aes_finalists::masking::MaskRng;
use aes_finalists::{BlockCipher, Error, Mars, Serpent, mars, serpent};

const KEY: &[u8] = &[7; 16];

fn check(masked: impl BlockCipher, plain: impl BlockCipher) {
    let mut blocks = [[1; 16]; 40];
    masked.encrypt_batch(&mut blocks);
    plain.decrypt_batch(&mut blocks);
    assert_eq!(blocks, [[1; 16]; 40]);
}

fn main() -> Result<(), Error> {
    let run = || {
        check(serpent::Masked::<2>::with_key(KEY, MaskRng::from_os()?)?, Serpent::with_key(KEY)?);
        check(mars::Masked::<2>::with_key(KEY, MaskRng::from_os()?)?, Mars::with_key(KEY)?);
        Ok(())
    };
    std::thread::Builder::new().stack_size(384 << 10).spawn(run).unwrap().join().unwrap()
}
