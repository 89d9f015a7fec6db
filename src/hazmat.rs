//! Reduced-round and resized ciphers. **Not for protecting data.**
//!
//! These exist for measurement and cryptanalysis. Few rounds are trivially broken, and at any
//! count these types are the table-based forms, which leak through caches. Only RC6 defines its
//! own reduced forms; each other type states the convention that it follows.

pub use crate::mars::reduced::ReducedMars;
pub use crate::rc6::reduced::ReducedRc6;
pub use crate::rc6::resized::Rc6Wr;
pub use crate::rijndael::reduced::ReducedRijndael;
pub use crate::serpent::reduced::ReducedSerpent;
pub use crate::twofish::reduced::ReducedTwofish;
