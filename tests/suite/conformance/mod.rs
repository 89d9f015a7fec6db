//! The checks that every type goes through.
//!
//! `conformance!` makes a module of tests for each unmasked type, and `masked_conformance!` for
//! each masked one.

pub mod all_types;
pub mod on_shares;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod stack_depth;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod stored_shares;

use std::fmt::Debug;

use aes_finalists::{BlockCipher, Error};
use proptest::prelude::*;
use zeroize::ZeroizeOnDrop;

use crate::support::cipher::{Cipher, OnBytes, OnShares};
use crate::support::rng::Masks;

/// What a cipher's definition says.
#[derive(Clone, Copy)]
pub struct Definition {
    /// The name in vector files.
    pub name: &'static str,
    pub block_len: usize,
    pub is_key_length: fn(usize) -> bool,
    /// The variant that all others must agree with.
    pub reference: fn(&[u8]) -> Box<dyn Cipher>,
}

impl Definition {
    pub fn key_lengths(&self) -> Vec<usize> {
        (0..=255).filter(|&len| (self.is_key_length)(len)).collect()
    }

    pub fn longest_key(&self) -> usize {
        *self.key_lengths().last().unwrap()
    }
}

fn keys(lengths: Vec<usize>) -> impl Strategy<Value = Vec<u8>> {
    prop::sample::select(lengths).prop_flat_map(bytes)
}

fn bytes(len: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), len)
}

/// How a type works, which decides how many blocks the checks give it.
#[derive(Clone, Copy)]
pub enum Kind {
    Table,
    /// It has kernels that take many blocks in one pass.
    Batched,
    Compact,
    Masked,
    /// Masked, with batches on vector registers.
    MaskedOnVectors,
}

/// A batch that every `Masked` type runs on vectors, and that leaves some lanes empty.
pub const VECTOR_BATCH: usize = 31;

pub type Built<T> = Result<Box<T>, Error>;

/// A type under test.
pub struct Subject {
    pub definition: Definition,
    pub kind: Kind,
    pub with_key: fn(&[u8]) -> Built<dyn Cipher>,
}

/// What a masked type has besides.
pub struct MaskedSubject {
    pub definition: Definition,
    pub shares: usize,
    pub with_key_shares: fn(&[&[u8]], Masks) -> Built<dyn OnShares>,
    /// The 32-bit words that key setup, encryption, decryption and a batch of two draw.
    pub random_words: [usize; 4],
    /// Those of a batch of 512 blocks on vectors of 128, 256 and 512 bits, if it runs on them.
    pub vector_words: &'static [usize],
}

/// A clone whose original is gone. The bounds are what every unmasked type promises.
pub fn lone_clone<C, const BLOCK: usize>(original: C) -> Box<dyn Cipher + Send>
where
    C: BlockCipher<BLOCK> + Clone + Debug + Send + Sync + ZeroizeOnDrop + 'static,
{
    Box::new(OnBytes(original.clone()))
}

/// Makes a test of each check in a module.
macro_rules! tests {
    ($module:ident($subject:ident): $($(#[$attribute:meta])* $check:ident),+) => {$(
        #[test]
        $(#[$attribute])*
        fn $check() {
            $crate::conformance::$module::$check(&$subject);
        }
    )+};
}

macro_rules! common_tests {
    ($subject:ident) => {
        $crate::conformance::tests!(
            all_types($subject):
            known_answers,
            #[ignore = "needs FINALISTS_VECTORS"]
            published_vectors,
            inverts_and_agrees_with_the_reference,
            batches_equal_single_calls,
            takes_exactly_the_legal_key_lengths,
            debug_shows_no_secret
        );
    };
}

/// Takes lines of `module: definition, kind, type;`.
macro_rules! conformance {
    ($($module:ident: $definition:expr, $kind:ident, $type:ty;)+) => {$(
        mod $module {
            use super::*;
            use $crate::conformance::{Kind, Subject, all_types, lone_clone};
            use $crate::support::cipher::OnBytes;

            const SUBJECT: Subject = Subject {
                definition: $definition,
                kind: Kind::$kind,
                with_key: |key| Ok(Box::new(OnBytes(<$type>::with_key(key)?))),
            };

            $crate::conformance::common_tests!(SUBJECT);

            #[test]
            fn a_clone_works_on_another_thread() {
                let clone = |key: &[u8]| lone_clone(<$type>::with_key(key).unwrap());
                all_types::a_clone_works_on_another_thread(&SUBJECT, clone);
            }
        }
    )+};
}

/// Takes lines of `module: definition, type, shares, random words, those on vectors;`.
macro_rules! masked_conformance {
    ($($(#[$attribute:meta])* $module:ident: $definition:expr, $type:ty, $shares:literal, $words:expr, $vector_words:expr;)+) => {$(
        $(#[$attribute])*
        mod $module {
            use super::*;
            use $crate::conformance::{Kind, MaskedSubject, Subject};
            use $crate::support::cipher::{Direction, OnBytes, OnShares};

            const SUBJECT: Subject = Subject {
                definition: $definition,
                kind: if MASKED.vector_words.is_empty() { Kind::Masked } else { Kind::MaskedOnVectors },
                with_key: |key| {
                    let masks = Masks::seeded(key.first().map_or(0, |&byte| byte.into()));
                    Ok(Box::new(OnBytes(<$type>::with_key(key, masks)?)))
                },
            };

            const MASKED: MaskedSubject = MaskedSubject {
                definition: $definition,
                shares: $shares,
                with_key_shares: |key, masks| {
                    Ok(Box::new(<$type>::with_key_shares(key.try_into().unwrap(), masks)?))
                },
                random_words: $words,
                vector_words: &$vector_words,
            };

            impl OnShares for $type {
                fn crypt_shares(&self, direction: Direction, shares: &mut [u8]) {
                    let shares = shares.as_chunks_mut().0.try_into().unwrap();
                    match direction {
                        Direction::Encrypt => self.encrypt_shares(shares),
                        Direction::Decrypt => self.decrypt_shares(shares),
                    }
                }

                fn crypt_shares_batch(&self, direction: Direction, blocks: &mut [u8]) {
                    let blocks = blocks.as_chunks_mut().0.as_chunks_mut().0;
                    match direction {
                        Direction::Encrypt => self.encrypt_shares_batch(blocks),
                        Direction::Decrypt => self.decrypt_shares_batch(blocks),
                    }
                }
            }

            $crate::conformance::common_tests!(SUBJECT);
            $crate::conformance::tests!(
                on_shares(MASKED):
                output_does_not_depend_on_the_masks,
                output_shares_are_fresh,
                draws_its_random_words,
                refuses_bad_key_shares
            );
            #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
            $crate::conformance::tests!(stored_shares(MASKED): every_call_changes_every_stored_share);
            #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
            $crate::conformance::tests!(stack_depth(SUBJECT): a_call_fits_its_stack);
        }
    )+};
}

pub(crate) use {common_tests, conformance, masked_conformance, tests};
