//! Verifies and decrypts an update with keys that are never whole.
//!
//! `make-image` makes an update, and `run` boots it in QEMU. Everything that depends on the board
//! is in `board.rs` and `memory.x`.

#![no_std]
#![no_main]

mod board;
mod image;

use core::borrow::Borrow;

use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::modes::masked::{Cmac, derive_key};
use aes_finalists::rijndael::Hardened;
use aes_finalists::{BlockCipher, Error};

use image::Image;

/// AES-256, for the device key and for the keys derived from it.
const KEY_LEN: usize = 32;

/// Why nothing was installed. QEMU exits with this number.
#[derive(Clone, Copy)]
enum Refusal {
    /// The image's length does not fit its slot.
    Malformed = 2,
    /// The image was changed, or is for another device.
    NotAuthentic,
    NoEntropy,
    /// A panic, or a key of the wrong length.
    Fault,
}

impl<E: Borrow<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        match error.borrow() {
            Error::Authentication => Self::NotAuthentic,
            _ => Self::Fault,
        }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::finish(update())
}

/// Each step keys a cipher in its own frame, so one is on the stack at a time, and all borrow one
/// generator. Secrets are borrowed out of their `Result`, since `?` would leave a copy behind.
fn update() -> Result<(), Refusal> {
    let image = Image::parse(board::update_slot()).ok_or(Refusal::Malformed)?;
    let Ok(rng) = &mut MaskRng::from_fn(board::fill_entropy) else {
        return Err(Refusal::NoEntropy);
    };
    verify(&image, derive(b"authenticate", &image, rng).as_ref()?, rng)?;
    install(&image, derive(b"encrypt", &image, rng).as_ref()?, rng)
}

/// The key that this device and this image have for one purpose.
#[inline(never)]
fn derive(purpose: &[u8], image: &Image, rng: &mut MaskRng) -> Result<MaskedKey<2>, Error> {
    let mut slot = None;
    let device = match &MaskedKey::from_shares(board::device_key_shares()) {
        Ok(key) => Hardened::with_masked_key_in(&mut slot, key, rng)?,
        Err(error) => return Err(*error),
    };
    derive_key(device, purpose, image.salt, KEY_LEN)
}

#[inline(never)]
fn verify(image: &Image, key: &MaskedKey<2>, rng: &mut MaskRng) -> Result<(), Refusal> {
    let mut slot = None;
    let mut mac = Cmac::new(Hardened::with_masked_key_in(&mut slot, key, rng)?);
    mac.update(image.authenticated);
    Ok(mac.verify(image.tag)?)
}

/// Counter mode, whose keystream is unmasked, so the body must be known to be authentic. The salt
/// gives each image its own key, so the counter starts at zero. `modes::Ctr` would give the same
/// bytes, with 512 more of stack.
#[inline(never)]
fn install(image: &Image, key: &MaskedKey<2>, rng: &mut MaskRng) -> Result<(), Refusal> {
    let mut slot = None;
    let cipher = Hardened::with_masked_key_in(&mut slot, key, rng)?;
    // `Hardened` encrypts two blocks for the price of one.
    for (pair, encrypted) in (0u32..).zip(image.body.chunks(32)) {
        let mut keystream = [2 * pair, 2 * pair + 1].map(|block| u128::from(block).to_be_bytes());
        cipher.encrypt_batch(&mut keystream);
        let piece = &mut keystream.as_flattened_mut()[..encrypted.len()];
        piece.iter_mut().zip(encrypted).for_each(|(byte, encrypted)| *byte ^= encrypted);
        board::install(piece);
    }
    Ok(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    board::finish(Err(Refusal::Fault))
}
