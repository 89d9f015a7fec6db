//! Simulated power traces. `replay` makes them, `leakage` tests them, and `recovery` adds noise and
//! counts how many give up a key.

pub mod leakage;
pub mod recovery;
mod replay;
