//! The key-dependent S-boxes, in each form that a kernel computes them in.
//!
//! The circuits were found by a randomised search for few gates. Nothing rests on that search: a
//! test checks them against the definition on every input.

pub(super) mod circuits;
pub(super) mod fewest_ands;
pub(super) mod polynomials;
pub(super) mod scan_setup;
pub(super) mod scan_tables;
