//! Compiles the bridge to the native libraries. Without them the build still succeeds, so that
//! workspace-wide commands need nothing but cargo, and the program says what to install.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(native_libraries)");
    println!("cargo::rerun-if-changed=src/bridge.cpp");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(2).file("src/bridge.cpp").cargo_warnings(false);
    if build.try_compile("bridge").is_ok() {
        println!("cargo::rustc-cfg=native_libraries");
        for library in ["gcrypt", "cryptopp", "crypto"] {
            println!("cargo::rustc-link-lib={library}");
        }
    } else {
        // A path that never exists makes cargo try again on every build.
        println!("cargo::rerun-if-changed=native-libraries-missing");
    }
}
