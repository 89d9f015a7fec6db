//! Reduced and resized ciphers, and other ways to key the real ones. **Not for new designs.**
//!
//! The types exist for measurement and cryptanalysis, and **do not protect data**. Few rounds are
//! trivially broken, and at any count these types are the table-based forms, which leak through
//! caches. Only RC6 defines its own reduced forms; each other type states the convention that it
//! follows.
//!
//! The functions exist for data that other software wrote. They return the default types, and run
//! in constant time.
//!
//! This module needs the feature `hazmat`, which also
//! gives Rijndael, Twofish and MARS a [`MaskedTable`](crate::rijndael::MaskedTable),
//! which is Messerges' method.

pub use crate::mars::hazmat::{ReducedMars, mars_1998};
pub use crate::rc6::hazmat::{Rc6Wr, ReducedRc6, rc6_from_round_keys};
pub use crate::rijndael::hazmat::ReducedRijndael;
pub use crate::serpent::hazmat::ReducedSerpent;
pub use crate::twofish::hazmat::ReducedTwofish;
