//! RustCrypto's `cipher` traits, through which its mode crates use this crate's types.

mod adapter;
mod backend;
mod block_traits;
pub(crate) mod fixed_key;
pub(crate) mod groups;

pub use adapter::Adapter;
pub(crate) use backend::Backend;
pub(crate) use block_traits::block_traits;
