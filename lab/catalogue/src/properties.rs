//! What the benches and the checks need to know of a kind of variant. `list.rs` gives the values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    pub purpose: Purpose,
    pub addresses: Addresses,
    pub power: Power,
    pub batches: Batches,
    /// The most stack that one call may take on a host. For key setup, that includes the value.
    pub stack_kib: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// What overheads are measured against.
    Baseline,
    Defence,
    /// It saves memory, and adds no defence.
    Size,
    /// It reproduces a published method, behind `hazmat`.
    Study,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addresses {
    Public,
    /// They depend on secrets, if the cipher has a table.
    Secret,
}

/// The tests of simulated power that it must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    Unprotected,
    /// First order, on values only.
    Values,
    /// First order on every channel, and the pair test.
    Frames,
    /// First order on every channel, and second order on values.
    SecondOrder,
}

/// How it takes many blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batches {
    /// One or two at a time.
    Blocks,
    /// In the lanes of registers, with narrower kernels for the rest.
    Lanes,
    /// As bit planes.
    Planes,
    /// With a vector for each share, on hosts.
    Shares,
}
