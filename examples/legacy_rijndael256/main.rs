//! Reads CBC data in Rijndael's 256-bit blocks, as PHP's mcrypt and the .NET Framework wrote it.
//!
//! Each sample holds a 32-byte IV and then the ciphertext. libmcrypt 2.5.8 wrote `mcrypt.bin`.
//! Bouncy Castle 1.72 wrote `dotnet.bin`, with the settings of `RijndaelManaged`.
//! Neither format authenticates, so never tell a stranger whether padding was valid.

use std::error::Error;

use aes_finalists::rijndael::wide::Rijndael;
use cbc::cipher::block_padding::{Padding, Pkcs7, ZeroPadding};
use cbc::cipher::{BlockModeDecrypt, InnerIvInit};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `mcrypt_encrypt(MCRYPT_RIJNDAEL_256, $key, $text, MCRYPT_MODE_CBC, $iv)`.
///
/// mcrypt pads the key with zeros to 16, 24 or 32 bytes, although Rijndael defines keys of 20
/// and 28. It pads the text with zeros too, so a text's own last zeros cannot be told apart.
fn read_mcrypt(key: &[u8], data: &[u8]) -> Result<Vec<u8>> {
    let mut key = key.to_vec();
    key.resize(key.len().next_multiple_of(8).max(16), 0);
    read_cbc::<ZeroPadding>(&key, data)
}

/// `new RijndaelManaged { BlockSize = 256 }`, whose defaults are CBC and PKCS#7.
fn read_dotnet(key: &[u8], data: &[u8]) -> Result<Vec<u8>> {
    read_cbc::<Pkcs7>(key, data)
}

fn read_cbc<P: Padding>(key: &[u8], data: &[u8]) -> Result<Vec<u8>> {
    let (iv, ciphertext) = data.split_first_chunk::<32>().ok_or("the IV is incomplete")?;
    let cbc = cbc::Decryptor::inner_iv_init(Rijndael::<32>::with_key(key)?, iv.into());
    Ok(cbc.decrypt_padded_vec::<P>(ciphertext).map_err(|_| "wrong key, or damaged data")?)
}

fn main() -> Result<()> {
    let text = read_mcrypt(b"twenty bytes of key!", include_bytes!("mcrypt.bin"))?;
    println!("{}", String::from_utf8(text)?);
    let text = read_dotnet(b"this key has thirty-two letters.", include_bytes!("dotnet.bin"))?;
    println!("{}", String::from_utf8(text)?);
    Ok(())
}
