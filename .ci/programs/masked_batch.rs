//! A masked batch on a small stack. The library is optimised and this program is not, so the vector
//! code that is compiled here would overflow the stack if it ran.

use aes_finalists::masking::MaskRng;
use aes_finalists::{BlockCipher, Serpent, serpent};

fn main() {
    let run = || {
        let cipher = serpent::Masked::<2>::with_key(&[7; 16], MaskRng::from_os().unwrap()).unwrap();
        let mut blocks = [[1; 16]; 40];
        cipher.encrypt_batch(&mut blocks);
        Serpent::with_key(&[7; 16]).unwrap().decrypt_batch(&mut blocks);
        assert_eq!(blocks, [[1; 16]; 40]);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
}
