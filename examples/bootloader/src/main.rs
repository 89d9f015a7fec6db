//! Verifies and decrypts an update with keys that are never whole.
//!
//! `make-image` makes an update, and `run` boots it in QEMU. Everything that depends on the board
//! is in `board.rs` and `memory.x`.

#![no_std]
#![no_main]

mod board;
mod image;

use core::borrow::Borrow;
use core::hint::black_box;

use aes_finalists::masking::{MaskRng, MaskedKey};
use aes_finalists::modes::masked::{Cmac, derive_key};
use aes_finalists::rijndael::Hardened;
use aes_finalists::{BlockCipher, Error};

use board::Unlock;
use image::Image;

/// AES-256, for the device key and for the keys derived from it.
const KEY_LEN: usize = 32;
/// The bytes that are decrypted with one key setup. More would be faster, and take more RAM.
const PIECE: usize = 128;

/// Why the update was not installed. QEMU exits with this number.
#[derive(Clone, Copy)]
enum Refusal {
    /// The image's length does not fit its slot.
    Malformed = 2,
    /// The image was changed, or is for another device.
    NotAuthentic,
    NoEntropy,
    /// A panic, or two decryptions that differ.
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

/// A glitch can turn a branch, or make a tag independent of the key. So each step is done twice, from
/// the stored bytes on, and the two share nothing but the generator.
///
/// Each keys a cipher in its own frame, so one is on the stack at a time. Secrets are borrowed out
/// of their `Result`, since `?` would leave a copy behind.
fn update() -> Result<(), Refusal> {
    let Ok(rng) = &mut MaskRng::from_fn(board::fill_entropy) else {
        return Err(Refusal::NoEntropy);
    };
    authenticate(Unlock::First, rng)?;
    authenticate(Unlock::Second, rng)?;
    install(rng)
}

fn image() -> Result<Image<'static>, Refusal> {
    // The compiler must not reuse what an earlier call found.
    Image::parse(black_box(board::update_slot())).ok_or(Refusal::Malformed)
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
fn authenticate(step: Unlock, rng: &mut MaskRng) -> Result<(), Refusal> {
    let image = &image()?;
    verify(step, image, derive(b"authenticate", image, rng).as_ref()?, rng)
}

#[inline(never)]
fn verify(
    step: Unlock,
    image: &Image,
    key: &MaskedKey<2>,
    rng: &mut MaskRng,
) -> Result<(), Refusal> {
    let mut slot = None;
    let mut mac = Cmac::new(Hardened::with_masked_key_in(&mut slot, key, rng)?);
    mac.update(image.authenticated);
    mac.verify(image.tag)?;
    board::unlock(step);
    Ok(())
}

#[inline(never)]
fn install(rng: &mut MaskRng) -> Result<(), Refusal> {
    let first = derive(b"encrypt", &image()?, rng);
    let second = derive(b"encrypt", &image()?, rng);
    install_pieces([first.as_ref()?, second.as_ref()?], rng)
}

/// Installs each piece once both keys have given the same bytes for it.
#[inline(never)]
fn install_pieces(keys: [&MaskedKey<2>; 2], rng: &mut MaskRng) -> Result<(), Refusal> {
    let [first, second] = &mut [[0; PIECE]; 2];
    // Each decryption counts for itself how far it has come.
    let [first_done, second_done] = &mut [0; 2];
    loop {
        let piece = decrypt_next(keys[0], first_done, first, rng)?;
        if piece != decrypt_next(keys[1], second_done, second, rng)? {
            return Err(Refusal::Fault);
        }
        if piece.is_empty() {
            let is_whole = *second_done == image()?.body.len();
            return if is_whole { Ok(()) } else { Err(Refusal::Fault) };
        }
        board::install(piece);
    }
}

/// Counter mode, whose keystream is unmasked, so the body must be known to be authentic. The salt
/// gives each image its own key, so the counter starts at zero. `modes::Ctr` would give the same
/// bytes, with 512 more of stack.
#[inline(never)]
fn decrypt_next<'p>(
    key: &MaskedKey<2>,
    done: &mut usize,
    piece: &'p mut [u8; PIECE],
    rng: &mut MaskRng,
) -> Result<&'p [u8], Refusal> {
    let rest = image()?.body.get(*done..).ok_or(Refusal::Fault)?;
    let len = rest.len().min(PIECE);
    if len > 0 {
        let blocks = &mut piece.as_chunks_mut().0[..len.div_ceil(16)];
        for (counter, block) in (*done / 16..).zip(&mut *blocks) {
            *block = (counter as u128).to_be_bytes();
        }
        Hardened::with_masked_key_in(&mut None, key, rng)?.encrypt_batch(blocks);
        piece.iter_mut().zip(rest).for_each(|(byte, encrypted)| *byte ^= encrypted);
        *done += len;
    }
    Ok(&piece[..len])
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    board::finish(Err(Refusal::Fault))
}
