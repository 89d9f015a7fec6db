//! The tests of the public interface. They are one program, so that each masked type is compiled
//! once. A cipher's name chooses its tests: `cargo test --test suite twofish`.

mod checked;
mod conformance;
mod layers;
mod list;
mod mars;
mod masked;
mod masked_key;
mod masking;
mod modes;
mod rc6;
mod rijndael;
mod serpent;
mod support;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[cfg(feature = "getrandom")]
mod timing_settings;
mod twofish;
mod types;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod unwinding;
