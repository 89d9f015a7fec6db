//! The keys of four protocols, none of them ever whole.
//!
//! This file needs no `std`. The module above it names the masked cipher, `Aes<R>`, and its `SHARES`.

use aes_finalists::masking::MaskedKey;
use aes_finalists::modes::masked::{Cmac, decrypt_key, encrypt_key};
use aes_finalists::rand_core::CryptoRng;
use aes_finalists::{BlockCipher, Error};

use super::{Aes, SHARES};

type Key = MaskedKey<SHARES>;

/// Starts the CMAC of public `parts`.
fn cmac<'a, R: CryptoRng>(aes: &'a Aes<R>, parts: &[&[u8]]) -> Cmac<'a, Aes<R>, SHARES> {
    let mut mac = Cmac::new(aes);
    parts.iter().for_each(|part| mac.update(part));
    mac
}

/// A session key of GlobalPlatform's SCP03. `purpose` is 4 for S-ENC, 6 for S-MAC and 7 for S-RMAC,
/// and `challenges` are the host's and then the card's.
pub fn scp03_session_key(
    static_key: &Key,
    purpose: u8,
    challenges: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Key, Error> {
    let (mut key, mut slot) = (Key::mask(&[], rng)?, None);
    let aes = Aes::with_masked_key_in(&mut slot, static_key, rng)?;
    let bits = (8 * static_key.len() as u16).to_be_bytes();
    for counter in 1..=static_key.len().div_ceil(16) as u8 {
        let mac = cmac(aes, &[&[0; 11], &[purpose, 0], &bits, &[counter], challenges]);
        key.append(&mac.finish_key())?;
    }
    key.truncate(static_key.len());
    Ok(key)
}

/// Bluetooth's h6: the CMAC of a public name under a secret key. Bytes come most significant first.
pub fn bluetooth_h6(key: &Key, key_id: &[u8; 4], rng: &mut impl CryptoRng) -> Result<Key, Error> {
    Ok(cmac(Aes::with_masked_key_in(&mut None, key, rng)?, &[key_id]).finish_key())
}

/// Bluetooth's h7: the CMAC of a secret key under a public salt.
pub fn bluetooth_h7(salt: &[u8; 16], key: &Key, rng: &mut impl CryptoRng) -> Result<Key, Error> {
    let (salt, mut slot) = (Key::mask(salt, rng)?, None);
    let mut mac = Cmac::new(Aes::with_masked_key_in(&mut slot, &salt, rng)?);
    mac.update_key(key);
    Ok(mac.finish_key())
}

/// A session key of LoRaWAN 1.0. `purpose` is 1 for NwkSKey and 2 for AppSKey, and `join` is
/// AppNonce, NetID and DevNonce as they are sent.
pub fn lorawan_session_key(
    app_key: &Key,
    purpose: u8,
    join: &[u8; 8],
    rng: &mut impl CryptoRng,
) -> Result<Key, Error> {
    let mut block = [0; 16];
    block[0] = purpose;
    block[1..9].copy_from_slice(join);
    let block = Key::mask(&block, rng)?;
    encrypt_key(Aes::with_masked_key_in(&mut None, app_key, rng)?, &block)
}

/// The tag, or MIC, of an uplink `frame`. `aes` holds NwkSKey.
pub fn lorawan_tag(aes: &Aes<impl CryptoRng>, device: u32, count: u32, frame: &[u8]) -> [u8; 4] {
    let b0 = lorawan_b0(Link::Up, device, count, frame);
    let [a, b, c, d, ..] = cmac(aes, &[&b0, frame]).finish();
    [a, b, c, d]
}

/// Checks the tag at the end of a downlink `packet`, and unmasks only the verdict.
pub fn lorawan_verify(
    aes: &Aes<impl CryptoRng>,
    device: u32,
    count: u32,
    packet: &[u8],
) -> Result<(), Error> {
    let (frame, tag) = packet.split_last_chunk().ok_or(Error::Authentication)?;
    cmac(aes, &[&lorawan_b0(Link::Down, device, count, frame), frame]).verify_truncated::<4>(tag)
}

enum Link {
    Up,
    Down,
}

/// The block that comes before a frame, which has under 256 bytes.
fn lorawan_b0(link: Link, device: u32, count: u32, frame: &[u8]) -> [u8; 16] {
    let ([a, b, c, d], [e, f, g, h]) = (device.to_le_bytes(), count.to_le_bytes());
    [0x49, 0, 0, 0, 0, link as u8, a, b, c, d, e, f, g, h, 0, frame.len() as u8]
}

/// Opens the messages M1 to M3 of AUTOSAR SHE's key update. It returns the new key, and the block
/// that begins with its 28-bit counter and its flags.
///
/// Before you store the key, check that M1 names this device and that the counter has grown.
pub fn she_update(
    authorising_key: &Key,
    (m1, m2, m3): (&[u8; 16], &[[u8; 16]; 2], &[u8; 16]),
    rng: &mut impl CryptoRng,
) -> Result<(Key, [u8; 16]), Error> {
    let (k1, k2) = she_keys(authorising_key, rng)?;
    let (first, second) = (Key::mask(&m2[0], rng)?, Key::mask(&m2[1], rng)?);
    cmac(Aes::with_masked_key_in(&mut None, &k2, &mut *rng)?, &[m1, m2.as_flattened()])
        .verify(m3)?;
    // M2 is in CBC mode, with an IV of zeros.
    let (mut header, mut slot) = (m2[0], None);
    let aes = Aes::with_masked_key_in(&mut slot, &k1, rng)?;
    aes.decrypt(&mut header);
    let mut key = decrypt_key(aes, &second)?;
    key.xor(&first)?;
    Ok((key, header))
}

/// SHE's proof of an update: the block that follows M1 in M4, and M5.
pub fn she_confirm(
    new_key: &Key,
    m1: &[u8; 16],
    counter: u32,
    rng: &mut impl CryptoRng,
) -> Result<([u8; 16], [u8; 16]), Error> {
    let (k3, k4) = she_keys(new_key, rng)?;
    let mut block = (u128::from(counter << 4 | 8) << 96).to_be_bytes();
    Aes::with_masked_key_in(&mut None, &k3, &mut *rng)?.encrypt(&mut block);
    let m5 = cmac(Aes::with_masked_key_in(&mut None, &k4, rng)?, &[m1, &block]).finish();
    Ok((block, m5))
}

/// The keys for encryption and for the MAC: Miyaguchi and Preneel's hash of `key` and a constant.
fn she_keys(key: &Key, rng: &mut impl CryptoRng) -> Result<(Key, Key), Error> {
    let start = she_compress(&Key::mask(&[0; 16], rng)?, key, rng)?;
    let mut derive = |purpose| {
        let constant = [1, purpose, b'S', b'H', b'E', 0, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0xb0];
        she_compress(&start, &Key::mask(&constant, rng)?, rng)
    };
    Ok((derive(1)?, derive(2)?))
}

fn she_compress(hash: &Key, block: &Key, rng: &mut impl CryptoRng) -> Result<Key, Error> {
    let mut next = encrypt_key(Aes::with_masked_key_in(&mut None, hash, rng)?, block)?;
    next.xor(block)?;
    next.xor(hash)?;
    Ok(next)
}
