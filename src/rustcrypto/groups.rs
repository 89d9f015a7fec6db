//! The numbers of blocks that a type asks RustCrypto's modes for at once.
//!
//! The mode crates keep one or two groups on the stack, and most hand over whatever does not
//! fill a group one block at a time. So a group is the shortest pass of the type's kernel that
//! runs near its full speed, and no more.

pub(crate) use cipher::consts::U1 as One;
#[cfg(target_os = "none")]
pub(crate) use cipher::consts::{U2 as Few, U8 as Vectors, U8 as BytePlanes, U32 as Planes};
#[cfg(not(target_os = "none"))]
pub(crate) use cipher::consts::{U8 as Few, U16 as Vectors, U32 as BytePlanes, U512 as Planes};
