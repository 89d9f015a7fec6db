//! Safe handles on the ciphers of the C++ bridge.

use catalogue::Cipher;
use contenders::Direction;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::{fmt, ptr::NonNull};

/// One of the libraries that have been started.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Library(usize);

/// The interface through which a library is asked for blocks.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub enum Route {
    Block,
    Ecb,
    Cbc,
    Ctr,
    Xts,
    Gcm,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Hidden {
    aes: bool,
    ssse3: bool,
    avx512: bool,
}

unsafe extern "C" {
    fn peers_add_gcrypt(path: *const c_char, hidden: Hidden) -> bool;
    safe fn peers_add_others(hidden: Hidden);
    safe fn peers_name(library: Library) -> Option<NonNull<c_char>>;
    safe fn peer_open(
        library: Library,
        cipher: c_int,
        route: Route,
        encrypt: bool,
        key_length: usize,
    ) -> Option<NonNull<c_void>>;
    fn peer_set_key(peer: NonNull<c_void>, key: *const u8, length: usize);
    fn peer_apply(peer: NonNull<c_void>, bytes: *mut u8, length: usize);
    fn peer_message(peer: NonNull<c_void>, bytes: *mut u8, length: usize, tag: &mut [u8; 16]);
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

    /// Starts the system's libraries, and the further copies of libgcrypt in `libgcrypts`.
    pub fn start_libraries(self, libgcrypts: &[String], hide_avx512: bool) -> Result<(), String> {
        let hidden =
            Hidden { aes: self != Self::All, ssse3: self == Self::Tables, avx512: hide_avx512 };
        // All share the libgpg-error that the first one loads, so the newer ones go first.
        // The system's is named by its link for developers, which no loaded copy answers to.
        for path in libgcrypts.iter().map(String::as_str).chain(["libgcrypt.so"]) {
            let name = CString::new(path).map_err(|error| error.to_string())?;
            // SAFETY: the bridge only reads the string, and the user vouches for the library.
            if !unsafe { peers_add_gcrypt(name.as_ptr(), hidden) } {
                return Err(format!("cannot load libgcrypt from {path}"));
            }
        }
        peers_add_others(hidden);
        Ok(())
    }
}

impl Library {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map(Self).take_while(|&library| peers_name(library).is_some())
    }

    pub fn is_libgcrypt(self) -> bool {
        self.to_string().starts_with("libgcrypt")
    }
}

pub fn versions() -> String {
    Vec::from_iter(Library::all().map(|library| library.to_string())).join(", ")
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
        let key_length = if route == Route::Xts { key.len() / 2 } else { key.len() };
        assert!(matches!(key_length, 16 | 32), "the bridge takes keys of 128 or 256 bits");
        let encrypt = direction == Direction::Encrypt;
        let handle = peer_open(library, cipher as c_int, route, encrypt, key_length)?;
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

    /// Takes a whole message from an IV of zeros. In GCM it also writes the tag.
    pub fn message(&mut self, bytes: &mut [u8], tag: &mut [u8; 16]) {
        // SAFETY: the handle is live and keyed, and the bridge stays within the bytes and the tag.
        unsafe { peer_message(self.handle, bytes.as_mut_ptr(), bytes.len(), tag) }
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
        let name = peers_name(*self).ok_or(fmt::Error)?;
        // SAFETY: the bridge returns a string that lives as long as the process.
        f.write_str(&unsafe { CStr::from_ptr(name.as_ptr()) }.to_string_lossy())
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Block => "block",
            Self::Ecb => "ECB",
            Self::Cbc => "CBC",
            Self::Ctr => "CTR",
            Self::Xts => "XTS",
            Self::Gcm => "GCM",
        })
    }
}
