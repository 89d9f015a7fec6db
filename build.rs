//! Tells the crate what `cfg` cannot on stable Rust: the kind of core, and the opt-level.

use std::env;

#[path = "build/settings.rs"]
mod settings;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    let variable = |name| env::var(name).unwrap_or_default();
    let target = settings::Target {
        name: &variable("TARGET"),
        architecture: &variable("CARGO_CFG_TARGET_ARCH"),
        system: &variable("CARGO_CFG_TARGET_OS"),
        endian: &variable("CARGO_CFG_TARGET_ENDIAN"),
        features: &variable("CARGO_CFG_TARGET_FEATURE"),
    };
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    for name in target.cfgs().chain(settings::flag_cfgs(&variable("OPT_LEVEL"), &flags)) {
        println!("cargo::rustc-cfg=aes_finalists_{name}");
    }
    // For `unmasked!`. In a debug build, this crate may be the only one that is optimised.
    if variable("PROFILE") == "release" && matches!(target.architecture, "x86_64" | "aarch64") {
        println!("cargo::rustc-cfg=aes_finalists_on_demand");
    }
}
