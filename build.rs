//! Tells the crate what `cfg` cannot on stable Rust, which hides the features of Arm targets
//! and the opt-level.

use std::env;

/// The Cortex-M architectures that have all of Thumb-2.
const THUMB_2: [&str; 4] = ["thumbv7m", "thumbv7em", "thumbv8m.main", "thumbv8.1m.main"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    let target = env::var("TARGET").expect("cargo names the target");
    if target.split('-').next().is_some_and(|architecture| THUMB_2.contains(&architecture)) {
        println!("cargo::rustc-cfg=aes_finalists_thumb2");
    }

    // Cortex-M4 and M7 always have the DSP instructions. Later cores may lack them.
    if target.starts_with("thumbv7em-") {
        println!("cargo::rustc-cfg=aes_finalists_dsp");
    }

    // Interrupt handlers may rely on a reserved r9, so assembly cannot even borrow it.
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if flags.contains("+reserve-r9") || flags.contains("rwpi") {
        println!("cargo::rustc-cfg=aes_finalists_reserved_r9");
    }

    // See `engine/closures.rs`. Debug assertions would not tell: many optimised builds have them.
    let optimised_by_flag =
        flags.split('\x1f').any(|flag| flag == "-O" || flag.contains("opt-level"));
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "0") && !optimised_by_flag {
        println!("cargo::rustc-cfg=aes_finalists_unoptimised");
    }
}
