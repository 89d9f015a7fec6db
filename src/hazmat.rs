//! Reduced-round and resized ciphers. **Not for protecting data.**
//!
//! These exist for measurement and cryptanalysis. Few rounds are trivially broken, and at any
//! count these types are the table-based forms, which leak through caches. Only RC6 defines its
//! own reduced forms; each other type states the convention that it follows.

pub use crate::mars::hazmat::ReducedMars;
pub use crate::rc6::hazmat::Rc6Wr;
pub use crate::rc6::hazmat::ReducedRc6;
pub use crate::rijndael::hazmat::ReducedRijndael;
pub use crate::serpent::hazmat::ReducedSerpent;
pub use crate::twofish::hazmat::ReducedTwofish;
