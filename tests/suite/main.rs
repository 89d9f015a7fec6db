//! The tests of the public interface. They are one program, so that each masked type is compiled
//! once. A cipher's name chooses its tests: `cargo test --test suite twofish`.

mod checked;
mod conformance;
mod mars;
mod masked;
mod masked_key;
mod masking;
mod modes;
mod rc6;
mod rijndael;
mod safeguards;
mod serpent;
mod source;
mod support;
mod twofish;
mod types;
