//! Seals a stream of any size in bounded memory, and refuses a changed, reordered or cut one.
//!
//! ```text
//! openssl rand -hex 32 > key.hex
//! cargo run --release --example sealed_stream -- seal key.hex < notes.txt > notes.sealed
//! cargo run --release --example sealed_stream -- open key.hex < notes.sealed > copy.txt
//! ```
//!
//! `open` writes each segment once its tag is right. **Only success says that none is missing.**
//!
//! It needs the feature `alloc`, `aead-stream = "0.6"`, `getrandom = "0.4"` and `hex = "0.4"`.

use std::error::Error;
use std::io::{self, Read, Write};
use std::{env, fs::File, path::Path, process::ExitCode};

use aead_stream::{DecryptorBE32, EncryptorBE32};
use aes_finalists::{BlockCipher, Serpent, modes::Gcm, with_clean_stack};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Salt = [[u8; 16]; 2];

/// The last segment is shorter than this, and may be empty.
const SEGMENT_LEN: usize = 64 << 10;
const TAG_LEN: usize = 16;

/// A nonce has room for only 7 random bytes beside the segment's number, and those would repeat
/// too soon. So each stream has a key of its own: the encryption of a random salt.
fn stream_cipher(master: &Serpent, mut salt: Salt) -> Result<Gcm<Serpent>> {
    master.encrypt_batch(&mut salt);
    Ok(Gcm::new(Serpent::with_key(salt.as_flattened())?))
}

/// Reads up to `len` bytes into `segment`, and says whether there were that many.
fn read_full(input: impl Read, segment: &mut Vec<u8>, len: usize) -> io::Result<bool> {
    segment.clear();
    Ok(input.take(len as u64).read_to_end(segment)? == len)
}

fn seal(master: &Serpent, mut input: impl Read, mut output: impl Write) -> Result<()> {
    let (mut salt, mut segment) = (Salt::default(), Vec::new());
    getrandom::fill(salt.as_flattened_mut())?;
    output.write_all(salt.as_flattened())?;
    let mut stream = EncryptorBE32::from_aead(stream_cipher(master, salt)?, &[0; 7].into());
    while read_full(&mut input, &mut segment, SEGMENT_LEN)? {
        stream.encrypt_next_in_place(b"", &mut segment)?;
        output.write_all(&segment)?;
    }
    stream.encrypt_last_in_place(b"", &mut segment)?;
    output.write_all(&segment)?;
    Ok(output.flush()?)
}

fn open(master: &Serpent, mut input: impl Read, mut output: impl Write) -> Result<()> {
    const REFUSED: &str = "the stream was changed or cut, or the key is another";
    let (mut salt, mut segment) = (Salt::default(), Vec::new());
    if !read_full(&mut input, &mut segment, size_of::<Salt>())? {
        Err(REFUSED)?;
    }
    salt.as_flattened_mut().copy_from_slice(&segment);
    let mut stream = DecryptorBE32::from_aead(stream_cipher(master, salt)?, &[0; 7].into());
    while read_full(&mut input, &mut segment, SEGMENT_LEN + TAG_LEN)? {
        stream.decrypt_next_in_place(b"", &mut segment).map_err(|_| REFUSED)?;
        output.write_all(&segment)?;
    }
    stream.decrypt_last_in_place(b"", &mut segment).map_err(|_| REFUSED)?;
    output.write_all(&segment)?;
    Ok(output.flush()?)
}

/// The key passes only through the stack, which `main` wipes.
fn read_key(path: &Path) -> Result<Serpent> {
    let (mut text, mut key) = ([b' '; 256], [0; 32]);
    File::open(path)
        .and_then(|file| io::copy(&mut file.take(text.len() as u64), &mut &mut text[..]))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    hex::decode_to_slice(text.trim_ascii(), &mut key)
        .map_err(|_| "the key file must hold 64 hex digits in ASCII, with no byte order mark")?;
    Ok(Serpent::with_key(&key)?)
}

fn main() -> ExitCode {
    let (input, output) = (io::stdin().lock(), io::stdout().lock());
    let outcome = with_clean_stack(|| match &Vec::from_iter(env::args_os())[..] {
        [_, verb, path] if verb == "seal" => seal(&read_key(path.as_ref())?, input, output),
        [_, verb, path] if verb == "open" => open(&read_key(path.as_ref())?, input, output),
        _ => Err("usage: sealed_stream seal|open KEY_FILE < INPUT > OUTPUT")?,
    });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
