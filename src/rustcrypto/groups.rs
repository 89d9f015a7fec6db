//! The numbers of blocks that a type asks RustCrypto's modes for at once.
//!
//! The mode crates keep one or two groups on the stack, and most hand over whatever does not
//! fill a group one block at a time. So a group is the shortest pass of the type's kernel that
//! runs near its full speed, and no more.

use cipher::consts::{U1, U2, U8, U16, U32, U64, U512};

use crate::low::memory::stack::HAS_ROOM;

pub(crate) type One = U1;
pub(crate) type Few = <Stack<HAS_ROOM> as Groups>::Few;
pub(crate) type Vectors = <Stack<HAS_ROOM> as Groups>::Vectors;
pub(crate) type BytePlanes = <Stack<HAS_ROOM> as Groups>::BytePlanes;
pub(crate) type Planes = <Stack<HAS_ROOM> as Groups>::Planes;
pub(crate) type MaskedLanes = <Stack<HAS_ROOM> as Groups>::MaskedLanes;
pub(crate) type MaskedBytes = <Stack<HAS_ROOM> as Groups>::MaskedBytes;
/// Half of the shortest pass: a longer group would leave too many blocks to the scalar code.
pub(crate) type MaskedPlanes = <Stack<HAS_ROOM> as Groups>::MaskedPlanes;

pub struct Stack<const HAS_ROOM: bool>;

pub trait Groups {
    type Few;
    type Vectors;
    type BytePlanes;
    type Planes;
    type MaskedLanes;
    type MaskedBytes;
    type MaskedPlanes;
}

impl Groups for Stack<true> {
    type Few = U8;
    type Vectors = U16;
    type BytePlanes = U32;
    type Planes = U512;
    type MaskedLanes = U16;
    type MaskedBytes = U32;
    type MaskedPlanes = U64;
}

impl Groups for Stack<false> {
    type Few = U2;
    type Vectors = U8;
    type BytePlanes = U8;
    type Planes = U32;
    type MaskedLanes = U2;
    type MaskedBytes = U2;
    type MaskedPlanes = U2;
}
