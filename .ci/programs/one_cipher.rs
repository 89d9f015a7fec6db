//! Names one cipher, and prints its bulk speed.

use std::time::Instant;

use aes_finalists::{BlockCipher, Error, Twofish};

fn main() -> Result<(), Error> {
    let cipher = Twofish::with_key(&[7; 16])?;
    let mut blocks = vec![[1; 16]; 1 << 20];
    let start = Instant::now();
    cipher.encrypt_batch(&mut blocks);
    println!("Twofish: {:.0} MiB/s", 16.0 / start.elapsed().as_secs_f64());
    cipher.decrypt(&mut blocks[5]);
    assert_eq!(blocks[5], [1; 16]);
    Ok(())
}
