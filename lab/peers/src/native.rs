//! Safe handles on the ciphers of bridge.cpp.

use common::subject::Cipher;
use contenders::Direction;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::{fmt, ptr::NonNull};

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Library {
    Gcrypt,
    CryptoPp,
    OpenSsl,
}

/// The interface through which a library is asked for blocks.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub enum Route {
    Block,
    Ecb,
    Cbc,
    Ctr,
}

unsafe extern "C" {
    safe fn peers_start(hide_aes: bool, hide_ssse3: bool);
    safe fn peers_versions() -> *const c_char;
    safe fn peer_open(
        library: Library,
        cipher: c_int,
        route: Route,
        encrypt: bool,
        key_length: usize,
    ) -> Option<NonNull<c_void>>;
    fn peer_set_key(peer: NonNull<c_void>, key: *const u8, length: usize);
    fn peer_apply(peer: NonNull<c_void>, bytes: *mut u8, length: usize);
    fn peer_close(peer: NonNull<c_void>);
}

/// The processor features that the libraries may use. They choose once for each process.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Features {
    All,
    /// No AES instructions, which leaves AES on SSSE3.
    NoAes,
    /// No SSSE3 either, which leaves AES on tables.
    Tables,
}

impl Features {
    /// The value of `OPENSSL_ia32cap` that the process must be started with.
    pub fn openssl_mask(self) -> String {
        const AES: u64 = 1 << 57;
        const SSSE3: u64 = 1 << 41;
        let hidden = match self {
            Self::All => 0,
            Self::NoAes => AES,
            Self::Tables => AES | SSSE3,
        };
        format!("~{hidden:#x}:~0")
    }

    pub fn start_libraries(self) {
        peers_start(self != Self::All, self == Self::Tables);
    }
}

pub fn versions() -> String {
    // SAFETY: the bridge returns a string that lives as long as the process.
    unsafe { CStr::from_ptr(peers_versions()) }.to_string_lossy().into_owned()
}

/// One library's cipher, on one route and in one direction.
pub struct Peer {
    handle: NonNull<c_void>,
    key: Vec<u8>,
}

impl Peer {
    /// `None` if the library lacks the cipher or the route.
    pub fn open(
        library: Library,
        cipher: Cipher,
        route: Route,
        direction: Direction,
        key: &[u8],
    ) -> Option<Self> {
        assert!(matches!(key.len(), 16 | 32), "the bridge takes keys of 128 or 256 bits");
        let encrypt = direction == Direction::Encrypt;
        let handle = peer_open(library, cipher as c_int, route, encrypt, key.len())?;
        let mut peer = Self { handle, key: key.to_vec() };
        peer.set_key();
        Some(peer)
    }

    /// Runs the key schedule again, allocating nothing.
    pub fn set_key(&mut self) {
        // SAFETY: the handle is live, and the key has the length that it was opened for.
        unsafe { peer_set_key(self.handle, self.key.as_ptr(), self.key.len()) }
    }

    pub fn apply(&mut self, blocks: &mut [[u8; 16]]) {
        let bytes = blocks.as_flattened_mut();
        // SAFETY: the handle is live and keyed, and the bridge stays within these whole blocks.
        unsafe { peer_apply(self.handle, bytes.as_mut_ptr(), bytes.len()) }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is never used again.
        unsafe { peer_close(self.handle) }
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gcrypt => "libgcrypt",
            Self::CryptoPp => "Crypto++",
            Self::OpenSsl => "OpenSSL",
        })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Block => "block",
            Self::Ecb => "ECB",
            Self::Cbc => "CBC",
            Self::Ctr => "CTR",
        })
    }
}
