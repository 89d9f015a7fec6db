//! The types under test, for the host and for its guest on bare RISC-V.

#![no_std]

use aes_finalists::Error;
use catalogue::Batches;

pub use subject::{
    Body, Direction, Kind, Live, Setup, Subject, Verdicts, crypt_blocks, seeded_masks,
};

/// A subject like `$base`, with a value of `$type`. The statements end by naming a `&mut` to it,
/// and `$crypt` takes bytes through it.
#[macro_export]
macro_rules! subject {
    ($base:expr, $name:expr, $type:ty, |$key:pat_param, $masks:pat_param| { $($make:tt)* } => $value:expr, $crypt:expr) => {
        Subject {
            name: $name,
            size: size_of::<$type>(),
            with_key: |$key, $masks, body| {
                $($make)*
                let crypt: fn(&mut _, Direction, &mut [u8]) =
                    if $crate::KEY_SETUP_ONLY { |_, _, _| () } else { $crypt };
                lend($value, crypt, body);
                Ok(())
            },
            ..$base
        }
    };
    ($base:expr, $name:expr, $type:ty, |$key:pat_param, $masks:pat_param| $make:expr, $crypt:expr) => {
        subject!(
            $base,
            $name,
            $type,
            |$key, $masks| { let mut made: Result<$type, _> = $make; } => held(&mut made)?,
            |value: &mut $type, way, bytes| ($crypt as fn(&mut $type, _, &mut [u8]))(value, way, bytes)
        )
    };
}

mod ciphers;
mod modes;
mod on_shares;
mod subject;

/// Whether the subjects of this build do nothing to their messages.
pub const KEY_SETUP_ONLY: bool = cfg!(feature = "key-setup-only");
const HAS_MASKED: bool = !cfg!(feature = "unmasked-only");
const FEWER_TYPES: bool = cfg!(feature = "fewer-types");

/// What subjects have unless they say otherwise.
pub const USUAL: Subject = Subject {
    name: "",
    kind: Kind::Cipher(Batches::Blocks),
    setup: Setup::Clean,
    verdicts: Verdicts::Nowhere,
    leaks: false,
    has_public_fields: false,
    size: 0,
    stack_kib: 24,
    key_lengths: &[32],
    block: 16,
    masked_batch: 17,
    with_key: |_, _, _| unreachable!("every subject has its own"),
    reference: None,
};

/// The value in its `Result`, since a move could leave a copy.
pub fn held<T>(result: &mut Result<T, Error>) -> Result<&mut T, Error> {
    result.as_mut().map_err(|error| *error)
}

pub fn lend<T>(value: &mut T, crypt: fn(&mut T, Direction, &mut [u8]), body: Body) {
    let address = (&raw const *value).cast();
    body(Live { address, crypt: &mut |way, bytes| crypt(value, way, bytes) });
}

pub fn all() -> impl Iterator<Item = &'static Subject> {
    // The lists are statics, since a constant would be compiled again in each crate that reads it.
    static ON_SHARES: &[Subject] = if HAS_MASKED { on_shares::SUBJECTS } else { &[] };
    ciphers::subjects().chain(modes::SUBJECTS).chain(ON_SHARES)
}
