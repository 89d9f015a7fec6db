//! The block ciphers.

use core::array::from_fn;

use aes_finalists::hazmat::{
    self, ReducedMars, ReducedRc6, ReducedRijndael, ReducedSerpent, ReducedTwofish,
};
use aes_finalists::masking::{Checked, MaskRng};
use aes_finalists::rijndael::wide;
use aes_finalists::{Mars, Rc6, mars, rc6, serpent, twofish};
use catalogue::{Addresses, Cipher, Variant};

use crate::{
    Direction, FEWER_TYPES, HAS_MASKED, Kind, Subject, USUAL, Verdicts, crypt_blocks, held, lend,
};

/// What the variants of a cipher share. It `leaks` if its `Table` does.
macro_rules! family {
    ($table:ty, $block:expr, $key_lengths:expr, leaks = $leaks:expr) => {
        Subject {
            key_lengths: &$key_lengths,
            block: $block,
            reference: Some(|key, bytes| {
                let table = <$table>::with_key(key).unwrap();
                crypt_blocks::<{ $block }>(&table, Direction::Encrypt, bytes);
            }),
            leaks: $leaks,
            ..USUAL
        }
    };
}

const fn rijndael<const BLOCK: usize>() -> Subject {
    family!(wide::Table<BLOCK>, BLOCK, [16, 20, 24, 28, 32], leaks = true)
}

const RIJNDAEL: Subject = rijndael::<16>();
const SERPENT: Subject = family!(serpent::Table, 16, [5, 16, 24, 32], leaks = false);
const TWOFISH: Subject =
    Subject { masked_batch: 257, ..family!(twofish::Table, 16, [5, 16, 24, 32], leaks = true) };
const RC6: Subject = family!(rc6::Table, 16, [5, 16, 32, 255], leaks = false);
const MARS: Subject =
    Subject { masked_batch: 33, ..family!(mars::Table, 16, [16, 28, 56], leaks = true) };

const fn variant(family: Subject, variant: Variant) -> Subject {
    let properties = variant.properties();
    Subject {
        kind: Kind::Cipher(properties.batches),
        leaks: family.leaks && matches!(properties.addresses, Addresses::Secret),
        stack_kib: properties.stack_kib,
        // A word of state leaves `Checked` with padding, which nothing writes.
        has_public_fields: family.has_public_fields || matches!(variant, Variant::Checked),
        verdicts: if matches!(variant, Variant::Checked) {
            Verdicts::Anywhere
        } else {
            family.verdicts
        },
        ..family
    }
}

const fn listed(listed: catalogue::Subject) -> Subject {
    let family = match (listed.cipher, listed.variant) {
        (Cipher::Rijndael, Variant::Compact) => Subject { key_lengths: &[16, 24, 32], ..RIJNDAEL },
        (Cipher::Rijndael, _) => RIJNDAEL,
        (Cipher::Serpent, _) => SERPENT,
        (Cipher::Twofish, _) => TWOFISH,
        (Cipher::Rc6, _) => RC6,
        (Cipher::Mars, _) => MARS,
    };
    variant(family, listed.variant)
}

macro_rules! cipher {
    ($base:expr, $name:expr, $type:ty, |$key:pat_param, $masks:pat_param| $make:expr) => {
        subject!($base, $name, $type, |$key, $masks| $make, |c, way, bytes| crypt_blocks(
            c, way, bytes
        ))
    };
}

/// The subject for a type of the list. Three shares go through the other interface, which takes
/// keys and blocks as shares. Four run the code of three, so they are left out.
macro_rules! of_the_list {
    (1, $listed:expr, $name:expr, $type:ty) => {
        Some((
            $listed.cipher,
            cipher!(listed($listed), $name, $type, |key, _| <$type>::with_key(key)),
        ))
    };
    (2, $listed:expr, $name:expr, $type:ty) => {
        Some((
            $listed.cipher,
            cipher!(listed($listed), $name, $type, |key, rng| <$type>::with_key(key, rng)),
        ))
    };
    (3, $listed:expr, $name:expr, $type:ty) => {
        Some((
            $listed.cipher,
            subject!(
                listed($listed),
                $name,
                $type,
                |key, rng| <$type>::with_key_shares([key; 3], rng),
                |cipher, way, bytes| through_shares(bytes, &|shares| match way {
                    Direction::Encrypt => cipher.encrypt_shares_batch(shares),
                    Direction::Decrypt => cipher.decrypt_shares_batch(shares),
                })
            ),
        ))
    };
    (4, $($unused:tt)*) => {
        None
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

const fn is_built(listed: catalogue::Subject) -> bool {
    match listed.variant {
        Variant::Masked(3..) if FEWER_TYPES => matches!(listed.cipher, Cipher::Rc6),
        Variant::Checked if FEWER_TYPES => matches!(listed.cipher, Cipher::Serpent),
        variant => HAS_MASKED || !variant.is_masked(),
    }
}

macro_rules! if_built {
    ($shares:tt, $listed:expr, $($rest:tt)*) => {
        if is_built($listed) { of_the_list!($shares, $listed, $($rest)*) } else { None }
    };
}

static LISTED: &[Option<(Cipher, Subject)>] = &catalogue::each_type!(if_built, MaskRng);

/// A type that is not in the list, by its variant and the arguments that follow its key.
macro_rules! other {
    ($family:expr, Masked($shares:literal), $type:ty) => {
        cipher!(variant($family, Variant::Masked($shares)), stringify!($type), $type, |key, rng| {
            <$type>::with_key(key, rng)
        })
    };
    ($family:expr, $variant:ident, $type:ty $(, $rounds:literal)?) => {
        cipher!(variant($family, Variant::$variant), stringify!($type), $type, |key, _| {
            <$type>::with_key(key $(, $rounds)?)
        })
    };
}

/// Other block sizes.
static OTHERS: &[Subject] = &[
    other!(rijndael::<20>(), Default, wide::Rijndael<20>),
    other!(rijndael::<32>(), Default, wide::Rijndael<32>),
    other!(rijndael::<20>(), Bitsliced, wide::Bitsliced<20>),
    other!(rijndael::<32>(), Bitsliced, wide::Bitsliced<32>),
    other!(rijndael::<32>(), Table, wide::Table<32>),
];

const WIDE_MASKED: &[Subject] = &[other!(rijndael::<20>(), Masked(2), wide::Masked<20, 2>)];

/// These differ from other subjects only in a size.
const MORE_SIZES: &[Subject] = &[
    other!(rijndael::<24>(), Default, wide::Rijndael<24>),
    other!(rijndael::<28>(), Default, wide::Rijndael<28>),
    other!(rijndael::<24>(), Bitsliced, wide::Bitsliced<24>),
    other!(rijndael::<28>(), Bitsliced, wide::Bitsliced<28>),
];

const MORE_MASKED: &[Subject] = &[
    other!(rijndael::<32>(), Masked(2), wide::Masked<32, 2>),
    Subject {
        verdicts: Verdicts::Anywhere,
        stack_kib: 48 + 32,
        has_public_fields: true,
        ..other!(RC6, Masked(2), Checked<rc6::Masked<2>>)
    },
    // Some gadgets take another form with many shares.
    other!(RC6, Masked(4), rc6::Masked<8>),
];

const fn reduced(family: Subject) -> Subject {
    Subject { has_public_fields: true, ..family }
}

/// With their full rounds, the reduced ciphers agree with their references.
static HAZMAT: &[Subject] = &[
    other!(reduced(Subject { key_lengths: &[16], ..RIJNDAEL }), Table, ReducedRijndael, 10),
    other!(reduced(SERPENT), Table, ReducedSerpent, 32),
    other!(reduced(TWOFISH), Table, ReducedTwofish, 16),
    other!(reduced(RC6), Table, ReducedRc6, 20),
    other!(reduced(MARS), Table, ReducedMars, 16),
    Subject { stack_kib: 48, ..other!(reduced(RC6), Table, hazmat::Rc6Wr<16>, 20) },
    cipher!(
        Subject { key_lengths: &[16, 156], reference: None, ..variant(MARS, Variant::Default) },
        "hazmat::mars_1998",
        Mars,
        |key, _| hazmat::mars_1998(key)
    ),
    subject!(
        Subject { key_lengths: &[176], ..USUAL },
        "hazmat::rc6_from_round_keys",
        Rc6,
        |key, _| {
            // SAFETY: any bytes are a `u32`. A copy would be this program's own residue.
            let words = unsafe { key.align_to::<u32>() }.1.try_into().expect("keys are aligned");
            let mut cipher = hazmat::rc6_from_round_keys(words);
        } => &mut cipher,
        |cipher: &mut Rc6, way, bytes| crypt_blocks(cipher, way, bytes)
    ),
];

pub fn subjects() -> impl Iterator<Item = &'static Subject> {
    let of = |cipher| LISTED.iter().flatten().filter(move |it| it.0 == cipher).map(|it| &it.1);
    static UNLISTED: [&[Subject]; 5] = [
        OTHERS,
        if FEWER_TYPES { &[] } else { MORE_SIZES },
        if HAS_MASKED { WIDE_MASKED } else { &[] },
        if HAS_MASKED && !FEWER_TYPES { MORE_MASKED } else { &[] },
        HAZMAT,
    ];
    Cipher::ALL.into_iter().flat_map(of).chain(UNLISTED.into_iter().flatten())
}
