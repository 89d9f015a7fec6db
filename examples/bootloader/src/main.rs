//! Verifies and decrypts an update with keys that are never whole.
//!
//! `make-image` makes an update, and `run` boots it in QEMU. Everything that depends on the board
//! is in `board.rs` and `memory.x`.

#![no_std]
#![no_main]

mod board;
mod image;

use core::borrow::Borrow;

use aes_finalists::Error;
use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::modes::Ctr;
use aes_finalists::modes::masked::{Cmac, derive_key};
use aes_finalists::rijndael::Hardened;

use image::Image;

/// AES-256, for the device key and for the keys derived from it.
const KEY_LEN: usize = 32;

/// Two blocks, which `Hardened` encrypts for the price of one.
const PIECE_LEN: usize = 32;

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

/// `Ctr` unmasks its keystream, so it may only run on a body that is known to be authentic. The
/// salt gives each image its own key, so the counter can start at zero.
#[inline(never)]
fn install(image: &Image, key: &MaskedKey<2>, rng: &mut MaskRng) -> Result<(), Refusal> {
    let mut slot = None;
    let cipher = Hardened::with_masked_key_in(&mut slot, key, rng)?;
    let mut keystream = Ctr::new(&*cipher, &[0; 16]);
    let mut buffer = [0; PIECE_LEN];
    for encrypted in image.body.chunks(PIECE_LEN) {
        let piece = &mut buffer[..encrypted.len()];
        piece.copy_from_slice(encrypted);
        keystream.apply(piece);
        board::install(piece);
    }
    Ok(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    board::finish(Err(Refusal::Fault))
}
