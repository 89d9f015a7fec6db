//! The types under test. The guest program includes this file too, so it is `no_std`.

use core::array::from_fn;

use aes_finalists::masking::MaskRng;
use aes_finalists::modes::{Ctr, Gcm, Xts};
use aes_finalists::rijndael::wide;
use aes_finalists::{Error, Rijndael, Serpent, Twofish, hazmat, mars, rc6, serpent, twofish};
use common::subject::{self as list, Cipher};

use super::subject::{Body, Direction, Live, Reference, Subject, Variant, crypt_blocks};

/// What the variants of a cipher share.
#[derive(Clone, Copy)]
pub struct Family {
    /// One for each path through the key schedule, in rising order.
    pub key_lengths: &'static [usize],
    pub block: usize,
    pub masked_batch: usize,
    pub reference: Option<Reference>,
    pub table_leaks: bool,
}

impl Family {
    pub const fn leaks(self, variant: Variant) -> bool {
        self.table_leaks && matches!(variant, Variant::Table | Variant::MaskedTable)
    }
}

macro_rules! family {
    ($table:ty, $block:expr, $key_lengths:expr, table_leaks = $leaks:expr) => {
        Family {
            key_lengths: &$key_lengths,
            block: $block,
            masked_batch: 17,
            reference: Some(|key, bytes| {
                let table = <$table>::with_key(key).unwrap();
                crypt_blocks::<{ $block }>(&table, Direction::Encrypt, bytes);
            }),
            table_leaks: $leaks,
        }
    };
}

const fn rijndael<const BLOCK: usize>() -> Family {
    family!(wide::Table<BLOCK>, BLOCK, [16, 20, 24, 28, 32], table_leaks = true)
}

const RIJNDAEL: Family = rijndael::<16>();
const AES: Family = Family { key_lengths: &[16, 24, 32], ..RIJNDAEL };
const SERPENT: Family = family!(serpent::Table, 16, [5, 16, 24, 32], table_leaks = false);
const TWOFISH: Family = Family {
    masked_batch: 257,
    ..family!(twofish::Table, 16, [5, 16, 24, 32], table_leaks = true)
};
const RC6: Family = family!(rc6::Table, 16, [5, 16, 32, 255], table_leaks = false);
const MARS: Family =
    Family { masked_batch: 33, ..family!(mars::Table, 16, [16, 28, 56], table_leaks = true) };
pub const MODE: Family = Family { key_lengths: &[32], reference: None, ..RIJNDAEL };

pub fn lend<T>(value: &mut T, crypt: fn(&mut T, Direction, &mut [u8]), body: Body) {
    let address = (&raw const *value).cast();
    body(Live { address, crypt: &mut |way, bytes| crypt(value, way, bytes) });
}

/// A subject from the expressions that make a value and that take bytes through it. The value
/// stays in its `Result`, since a move could leave a copy.
macro_rules! subject {
    ($family:expr, $variant:ident, $type:ty, |$key:pat_param, $masks:pat_param| $make:expr, $crypt:expr) => {
        Subject {
            name: stringify!($type),
            variant: Variant::$variant,
            leaks: $family.leaks(Variant::$variant),
            size: size_of::<$type>(),
            key_lengths: $family.key_lengths,
            block: $family.block,
            masked_batch: $family.masked_batch,
            reference: $family.reference,
            with_key: |$key, $masks, body| {
                let mut result: Result<$type, Error> = $make;
                let crypt: fn(&mut $type, Direction, &mut [u8]) =
                    if cfg!(feature = "key-setup-only") { |_, _, _| () } else { $crypt };
                lend(result.as_mut().map_err(|error| *error)?, crypt, body);
                Ok(())
            },
        }
    };
}

pub(super) use subject;

macro_rules! unmasked {
    ($family:expr, $variant:ident, $type:ty) => {
        subject!($family, $variant, $type, |key, _| <$type>::with_key(key), |c, way, bytes| {
            crypt_blocks(c, way, bytes)
        })
    };
}

macro_rules! masked {
    ($family:expr, $variant:ident, $type:ty) => {
        subject!(
            $family,
            $variant,
            $type,
            |key, rng| <$type>::with_key(key, rng),
            |c, way, bytes| { crypt_blocks(c, way, bytes) }
        )
    };
}

/// Three shares go through the other interface, which takes keys and blocks as shares.
macro_rules! on_shares {
    ($family:expr, $type:ty) => {
        subject!(
            $family,
            Masked,
            $type,
            |key, rng| <$type>::with_key_shares([key; 3], rng),
            |cipher, way, bytes| {
                through_shares(bytes, &|shares| match way {
                    Direction::Encrypt => cipher.encrypt_shares_batch(shares),
                    Direction::Decrypt => cipher.decrypt_shares_batch(shares),
                })
            }
        )
    };
}

type Shares = [[u8; 16]; 3];

/// Enough for the widest pass of any cipher on three shares.
const MOST_SHARED: usize = 129;

/// Three copies of a value are XOR shares of it, and each is as secret as the value.
fn through_shares(bytes: &mut [u8], crypt: &dyn Fn(&mut [Shares])) {
    for blocks in bytes.as_chunks_mut::<16>().0.chunks_mut(MOST_SHARED) {
        let shared = &mut [[[0; 16]; 3]; MOST_SHARED][..blocks.len()];
        for (shares, block) in shared.iter_mut().zip(&*blocks) {
            *shares = [*block; 3];
        }
        crypt(shared);
        for (block, [a, b, c]) in blocks.iter_mut().zip(shared) {
            *block = from_fn(|i| a[i] ^ b[i] ^ c[i]);
        }
    }
}

macro_rules! xts {
    ($type:ty, $cipher:ident) => {
        subject!(
            MODE,
            Mode,
            $type,
            |key, _| Ok(Xts::new($cipher::with_key(&key[..16])?, $cipher::with_key(&key[16..])?)),
            |xts, way, bytes| {
                // Several sectors where the length allows it.
                let len =
                    if bytes.len().is_multiple_of(64) { bytes.len() / 4 } else { bytes.len() };
                match way {
                    Direction::Encrypt => xts.encrypt_sectors(7, len, bytes).unwrap(),
                    Direction::Decrypt => xts.decrypt_sectors(7, len, bytes).unwrap(),
                }
            }
        )
    };
}

macro_rules! ctr {
    ($type:ty, $cipher:ident) => {
        subject!(
            MODE,
            Mode,
            $type,
            |key, _| Ok(Ctr::new($cipher::with_key(key)?, &[0; 16])),
            |ctr, _, bytes| {
                ctr.seek(3);
                ctr.apply(bytes);
            }
        )
    };
}

/// Only `seal`, since `open` branches on its verdict. A nonce that does not have 12 bytes makes
/// the counter depend on the key.
macro_rules! gcm {
    ($type:ty, $cipher:ident) => {
        subject!(
            MODE,
            Mode,
            $type,
            |key, _| Ok(Gcm::new($cipher::with_key(key)?)),
            |gcm, _, bytes| {
                let nonce = &[7; 16][..if bytes.len() < 100 { 12 } else { 16 }];
                core::hint::black_box(gcm.seal(nonce, b"a header", bytes).unwrap());
            }
        )
    };
}

/// The subject for a type of the list. Four shares run the code of three, so they are left out.
macro_rules! listed {
    (1, $listed:expr, $name:expr, $type:ty) => {
        Some(as_listed($listed, $name, unmasked!(family($listed), Default, $type)))
    };
    (2, $listed:expr, $name:expr, $type:ty) => {
        Some(as_listed($listed, $name, masked!(family($listed), Masked, $type)))
    };
    (3, $listed:expr, $name:expr, $type:ty) => {
        Some(as_listed($listed, $name, on_shares!(family($listed), $type)))
    };
    (4, $($unused:tt)*) => {
        None
    };
}

const fn family(listed: list::Subject) -> Family {
    match (listed.cipher, listed.variant) {
        (Cipher::Rijndael, list::Variant::Compact) => AES,
        (Cipher::Rijndael, _) => RIJNDAEL,
        (Cipher::Serpent, _) => SERPENT,
        (Cipher::Twofish, _) => TWOFISH,
        (Cipher::Rc6, _) => RC6,
        (Cipher::Mars, _) => MARS,
    }
}

/// A variant that is not named here is checked as the default or `Masked` types are.
const fn as_listed(
    listed: list::Subject,
    name: &'static str,
    subject: Subject,
) -> (Cipher, Subject) {
    let variant = match listed.variant {
        list::Variant::Table => Variant::Table,
        list::Variant::Bitsliced => Variant::Bitsliced,
        list::Variant::Compact => Variant::Compact,
        list::Variant::MaskedTable => Variant::MaskedTable,
        list::Variant::Hardened => Variant::Hardened,
        _ => subject.variant,
    };
    (listed.cipher, Subject { name, variant, leaks: family(listed).leaks(variant), ..subject })
}

const LISTED: &[Option<(Cipher, Subject)>] = &common::each_type!(listed, MaskRng);

/// Other block sizes, many shares, another key schedule, and the modes.
const OTHERS: &[Subject] = &[
    unmasked!(rijndael::<20>(), Default, wide::Rijndael<20>),
    unmasked!(rijndael::<24>(), Default, wide::Rijndael<24>),
    unmasked!(rijndael::<28>(), Default, wide::Rijndael<28>),
    unmasked!(rijndael::<32>(), Default, wide::Rijndael<32>),
    unmasked!(rijndael::<20>(), Bitsliced, wide::Bitsliced<20>),
    unmasked!(rijndael::<24>(), Bitsliced, wide::Bitsliced<24>),
    unmasked!(rijndael::<28>(), Bitsliced, wide::Bitsliced<28>),
    unmasked!(rijndael::<32>(), Bitsliced, wide::Bitsliced<32>),
    masked!(rijndael::<20>(), Masked, wide::Masked<20, 2>),
    masked!(rijndael::<32>(), Masked, wide::Masked<32, 2>),
    unmasked!(rijndael::<32>(), Table, wide::Table<32>),
    // Some gadgets take another form with many shares.
    masked!(RC6, Masked, rc6::Masked<8>),
    Subject {
        name: "hazmat::mars_1998",
        key_lengths: &[16, 156],
        reference: None,
        ..subject!(MARS, Default, mars::Mars, |key, _| hazmat::mars_1998(key), |c, way, bytes| {
            crypt_blocks(c, way, bytes)
        })
    },
    xts!(Xts<Rijndael>, Rijndael),
    xts!(Xts<Serpent>, Serpent),
    ctr!(Ctr<Rijndael>, Rijndael),
    ctr!(Ctr<Twofish>, Twofish),
    gcm!(Gcm<Rijndael>, Rijndael),
    gcm!(Gcm<Serpent>, Serpent),
];

pub fn subjects() -> impl Iterator<Item = &'static Subject> {
    let of = |cipher| LISTED.iter().flatten().filter(move |it| it.0 == cipher).map(|it| &it.1);
    Cipher::ALL.into_iter().flat_map(of).chain(OTHERS)
}
