//! The two macros that declare a public cipher type.
//!
//! They are macros because `with_key` and its relatives are inherent methods, and because
//! RustCrypto's traits cannot be implemented for all `T: BlockCipher`.
//!
//! Both take the type's `name` for RustCrypto's `AlgorithmName`, and one of `rustcrypto::groups` as
//! `group`. `consts` lists the type's const parameters, and `block` its bytes in a block.

mod masked;
mod unmasked;

pub(crate) use masked::masked;
pub(crate) use unmasked::{Variant, unmasked};
