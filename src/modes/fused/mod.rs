//! Modes between the loads, rounds and stores of the AES instructions.
//!
//! Those are so fast that a trip through memory for keystream or tweaks would cost as much again.
//! The other ciphers lose little by it, and go through their batch methods. A mode chooses in its
//! generic code, so a program with another cipher links none of this.

mod cbc;
mod ctr;
mod xts;

pub(super) use cbc::{cbc_decrypt, cbc_encrypt};
pub(super) use ctr::ctr;
pub(super) use xts::xts;
