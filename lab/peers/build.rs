//! Compiles the bridge to the native libraries. Without them the build still succeeds, so that
//! workspace-wide commands need nothing but cargo, and the program says what to install.
//!
//! Botan 3 joins them if pkg-config finds it.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(native_libraries)");
    println!("cargo::rerun-if-changed=bridge");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(2).cargo_warnings(false);
    build.files(
        ["bridge", "gcrypt", "cryptopp", "openssl"].map(|name| format!("bridge/{name}.cpp")),
    );
    let botan = pkg_config::Config::new().cargo_metadata(false).probe("botan-3").ok();
    if let Some(botan) = &botan {
        build.std("c++20").define("WITH_BOTAN", None);
        build.includes(&botan.include_paths).file("bridge/botan.cpp");
    }
    if build.try_compile("bridge").is_err() {
        // A path that never exists makes cargo try again on every build.
        println!("cargo::rerun-if-changed=native-libraries-missing");
        return;
    }
    println!("cargo::rustc-cfg=native_libraries");
    for folder in botan.iter().flat_map(|botan| &botan.link_paths) {
        println!("cargo::rustc-link-search={}", folder.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    for library in ["cryptopp", "crypto"].into_iter().chain(botan.map(|_| "botan-3")) {
        println!("cargo::rustc-link-lib={library}");
    }
}
