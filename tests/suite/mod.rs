//! The conformance suite that every type goes through.
//!
//! `conformance!` makes a module of tests for an unmasked type, and `masked_conformance!` for a
//! masked one, whose generator must be [`Masks`].

#![allow(dead_code, unused_macros, unused_imports, reason = "no cipher uses all of it")]

pub mod checks;
pub mod masked;
pub mod rng;
pub mod vectors;

use aes_finalists::{BlockCipher, Error};
pub use rng::Masks;

pub type Boxed<const BLOCK: usize> = Box<dyn BlockCipher<BLOCK>>;

/// What a cipher's definition says.
#[derive(Clone, Copy)]
pub struct Definition<const BLOCK: usize> {
    /// The name in vector files.
    pub name: &'static str,
    pub is_key_length: fn(usize) -> bool,
    /// The variant that all others must agree with.
    pub reference: fn(&[u8]) -> Boxed<BLOCK>,
}

impl<const BLOCK: usize> Definition<BLOCK> {
    pub fn key_lengths(&self) -> Vec<usize> {
        (0..=255).filter(|&len| (self.is_key_length)(len)).collect()
    }
}

/// A type under test.
pub struct Subject<const BLOCK: usize> {
    pub definition: Definition<BLOCK>,
    pub with_key: fn(&[u8]) -> Result<Boxed<BLOCK>, Error>,
    pub debug: fn(&[u8]) -> String,
    /// The most blocks that any back end takes in one pass.
    pub widest_batch: usize,
}

/// The tests that masked and unmasked types share. They need a `SUBJECT` in scope.
macro_rules! common_tests {
    ($($check:ident),+) => {
        $(
            #[test]
            fn $check() {
                $crate::suite::checks::$check(&SUBJECT);
            }
        )+
    };
    () => {
        $crate::suite::common_tests!(
            known_answers,
            inverts_and_agrees_with_the_reference,
            batches_equal_single_calls,
            takes_exactly_the_legal_key_lengths,
            debug_shows_no_secret
        );

        #[test]
        #[ignore = "needs FINALISTS_VECTORS"]
        fn published_vectors() {
            $crate::suite::checks::published_vectors(&SUBJECT);
        }
    };
}

/// `conformance!(table, DEFINITION, rc6::Table, widest_batch = 1)`, and then `block = 32` or
/// another size if it is not 16.
macro_rules! conformance {
    ($module:ident, $definition:expr, $type:ty, widest_batch = $widest:expr) => {
        $crate::suite::conformance!(
            $module,
            $definition,
            $type,
            widest_batch = $widest,
            block = 16
        );
    };
    ($module:ident, $definition:expr, $type:ty, widest_batch = $widest:expr, block = $block:expr) => {
        mod $module {
            use super::*;

            const SUBJECT: $crate::suite::Subject<$block> = $crate::suite::Subject {
                definition: $definition,
                with_key: |key| Ok(Box::new(<$type>::with_key(key)?)),
                debug: |key| format!("{:#?}", <$type>::with_key(key).unwrap()),
                widest_batch: $widest,
            };

            $crate::suite::common_tests!();

            #[test]
            fn a_clone_works_on_another_thread() {
                $crate::suite::checks::a_clone_works_on_another_thread(&SUBJECT, <$type>::with_key);
            }
        }
    };
}

/// `masked_conformance!(masked_3, DEFINITION, rc6::Masked<3, Masks>, shares = 3)`, and then
/// `block = 32` or another size if it is not 16.
macro_rules! masked_conformance {
    ($module:ident, $definition:expr, $type:ty, shares = $shares:expr) => {
        $crate::suite::masked_conformance!(
            $module,
            $definition,
            $type,
            shares = $shares,
            block = 16
        );
    };
    ($module:ident, $definition:expr, $type:ty, shares = $shares:expr, block = $block:expr) => {
        // Masked code is the same on every back end, and is most of the time that a build takes.
        #[cfg(not(any(
            aes_finalists_backend = "portable",
            aes_finalists_backend = "ssse3",
            aes_finalists_backend = "avx2"
        )))]
        mod $module {
            use super::*;
            use $crate::suite::masked::{self, SharesInterface};

            const SUBJECT: $crate::suite::Subject<$block> = $crate::suite::Subject {
                definition: $definition,
                with_key: |key| {
                    Ok(Box::new(<$type>::with_key(key, $crate::suite::Masks::seeded(1))?))
                },
                debug: |key| {
                    let masks = $crate::suite::Masks::seeded(key[0].into());
                    format!("{:#?}", <$type>::with_key(key, masks).unwrap())
                },
                widest_batch: 2,
            };

            const SHARES: SharesInterface<$type, $block, $shares> = SharesInterface {
                definition: $definition,
                with_key_shares: <$type>::with_key_shares,
                encrypt: <$type>::encrypt_shares,
                decrypt: <$type>::decrypt_shares,
                encrypt_batch: <$type>::encrypt_shares_batch,
                decrypt_batch: <$type>::decrypt_shares_batch,
            };

            $crate::suite::common_tests!();

            #[test]
            fn output_does_not_depend_on_the_masks() {
                masked::output_does_not_depend_on_the_masks(&SHARES);
            }

            #[test]
            fn output_shares_are_fresh() {
                masked::output_shares_are_fresh(&SHARES);
            }

            #[test]
            fn refuses_bad_key_shares() {
                masked::refuses_bad_key_shares(&SHARES);
            }
        }
    };
}

pub(crate) use {common_tests, conformance, masked_conformance};
