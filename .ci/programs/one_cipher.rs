//! Names one cipher, and prints its bulk speed.

use std::time::{Duration, Instant};

use aes_finalists::{BlockCipher, Error, Twofish};

fn main() -> Result<(), Error> {
    let cipher = Twofish::with_key(&[7; 16])?;
    let mut blocks = [[1; 16]; 1024];
    let mut best = Duration::MAX;
    for _ in 0..1000 {
        let start = Instant::now();
        cipher.encrypt_batch(&mut blocks);
        best = best.min(start.elapsed());
        cipher.decrypt_batch(&mut blocks);
    }
    assert_eq!(blocks, [[1; 16]; 1024]);
    println!("Twofish: 16 KiB in {best:.1?}");
    Ok(())
}
