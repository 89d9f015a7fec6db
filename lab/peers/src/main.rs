//! Speed beside libgcrypt, Botan, Crypto++, OpenSSL and the RustCrypto crates.
//! docs/performance.md explains the method.

#[cfg(native_libraries)]
mod aead_crates;
#[cfg(native_libraries)]
mod cases;
#[cfg(native_libraries)]
mod messages;
#[cfg(native_libraries)]
mod native;
#[cfg(native_libraries)]
mod report;
#[cfg(native_libraries)]
mod rivals;
#[cfg(native_libraries)]
mod run;

use std::process::ExitCode;

#[cfg(native_libraries)]
fn main() -> ExitCode {
    run::main()
}

#[cfg(not(native_libraries))]
fn main() -> ExitCode {
    eprintln!(
        "error: this comparison needs a C++ compiler and the headers of libgcrypt, Crypto++ and \
         OpenSSL 3.\nOn Debian: apt install g++ libgcrypt20-dev libcrypto++-dev libssl-dev"
    );
    ExitCode::FAILURE
}
