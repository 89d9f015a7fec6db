//! The modes over default types. Each borrows its cipher or builds it, so that whatever stays on
//! the stack is the library's.

use core::hint::black_box;

use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::{BlockCipher, Rijndael, Serpent, Twofish};

use crate::{Direction, Kind, Setup, Subject, USUAL, Verdicts, held, lend};

/// A default type's stack, and the buffer of keystream.
const MODE: Subject =
    Subject { kind: Kind::Mode, has_public_fields: true, stack_kib: 24 + 8, ..USUAL };

const WITH_VERDICT: Subject = Subject { verdicts: Verdicts::InUse, ..MODE };

fn xts<C: BlockCipher>(xts: &mut Xts<C>, way: Direction, bytes: &mut [u8]) {
    // Several sectors where the length allows it.
    let len = if bytes.len().is_multiple_of(64) { bytes.len() / 4 } else { bytes.len() };
    match way {
        Direction::Encrypt => xts.encrypt_sectors(7, len, bytes).unwrap(),
        Direction::Decrypt => xts.decrypt_sectors(7, len, bytes).unwrap(),
    }
}

fn ctr<C: BlockCipher>(ctr: &mut Ctr<C>, _: Direction, bytes: &mut [u8]) {
    ctr.seek(3);
    ctr.apply(bytes);
}

/// Every message starts a chain. A tail gets the first bytes of the ciphertext added.
fn cbc<C: BlockCipher>(cipher: &mut C, way: Direction, bytes: &mut [u8]) {
    let mut cbc = Cbc::new(&*cipher, &[9; 16]);
    let (blocks, tail) = bytes.split_at_mut(bytes.len() / 16 * 16);
    if way == Direction::Encrypt {
        cbc.encrypt(blocks).unwrap();
    }
    tail.iter_mut().zip(&*blocks).for_each(|(byte, mask)| *byte ^= mask);
    if way == Direction::Decrypt {
        cbc.decrypt(blocks).unwrap();
    }
}

/// A nonce that does not have 12 bytes makes the counter depend on the key.
fn nonce(bytes: &[u8]) -> &'static [u8] {
    &[7; 13][..if bytes.len().is_multiple_of(32) { 13 } else { 12 }]
}

fn seal<C: BlockCipher>(gcm: &mut Gcm<C>, _: Direction, bytes: &mut [u8]) {
    black_box(gcm.seal(nonce(bytes), b"a header", bytes).unwrap());
}

fn open<C: BlockCipher>(gcm: &mut Gcm<C>, way: Direction, bytes: &mut [u8]) {
    let tag = gcm.seal(nonce(bytes), &[3; 300], bytes).unwrap();
    gcm.open(nonce(bytes), &[3; 300], bytes, &tag).unwrap();
    seal(gcm, way, bytes);
}

/// A mode over a borrowed cipher.
macro_rules! over {
    ($base:expr, $name:literal, $mode:ident<$cipher:ident>($($argument:expr)?), $crypt:expr) => {
        subject!(
            $base,
            $name,
            $mode<&$cipher>,
            |key, _| {
                let mut cipher = $cipher::with_key(key);
                let mut mode = $mode::new(&*held(&mut cipher)? $(, $argument)?);
            } => &mut mode,
            $crypt
        )
    };
}

/// `Xts::with_key` refuses equal halves.
macro_rules! xts_with_key {
    ($name:literal, $cipher:ident) => {
        subject!(
            Subject { verdicts: Verdicts::InSetup, ..MODE },
            $name,
            Xts<$cipher>,
            |key, _| Xts::with_key(key, $cipher::with_key),
            xts
        )
    };
}

pub static SUBJECTS: &[Subject] = &[
    xts_with_key!("Xts<Rijndael>", Rijndael),
    xts_with_key!("Xts<Serpent>", Serpent),
    over!(MODE, "Ctr<&Rijndael>", Ctr<Rijndael>(&[0; 16]), ctr),
    over!(MODE, "Ctr<&Twofish>", Ctr<Twofish>(&[0; 16]), ctr),
    subject!(MODE, "Cbc<&Rijndael>", Rijndael, |key, _| Rijndael::with_key(key), cbc),
    subject!(MODE, "Cbc<&Serpent>", Serpent, |key, _| Serpent::with_key(key), cbc),
    over!(MODE, "Gcm<&Rijndael>::seal", Gcm<Rijndael>(), seal),
    over!(MODE, "Gcm<&Serpent>::seal", Gcm<Serpent>(), seal),
    over!(WITH_VERDICT, "Gcm<&Rijndael>::open", Gcm<Rijndael>(), open),
    subject!(
        Subject { setup: Setup::Moves, ..MODE },
        "Gcm<Serpent>, moved by `?`",
        Gcm<Serpent>,
        |key, _| { let mut gcm = Gcm::new(Serpent::with_key(key)?); } => &mut gcm,
        seal
    ),
];
