//! Running one build on each of its back ends.
//!
//! The crate keeps the result of processor detection in a private byte. Lowering it, as a
//! debugger could, runs the code that an ordinary build runs on an older processor. A build
//! for each forced back end would take three times as long, and is not what most users have.
//!
//! The crate's tests include this file too.

use std::io::{Error, Result};
use std::process::Command;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use aes_finalists::{Rc6, Rijndael};

/// From the narrowest. The crate numbers them from 1.
const NAMES: [&str; 5] = ["portable", "ssse3", "avx2", "avx512", "avx512-gfni"];

/// Gives away the address at which the program was loaded.
static ANCHOR: AtomicU8 = AtomicU8::new(0);

pub struct Backend {
    pub name: &'static str,
    level: u8,
    detected: &'static AtomicU8,
}

impl Backend {
    /// The back ends of this processor, from the narrowest.
    pub fn all() -> Result<Vec<Self>> {
        let widest = current();
        let index = NAMES.iter().position(|&name| name == widest);
        let count = index.ok_or(Error::other("unknown back end"))? + 1;
        let detected = find_detection_result()?;
        if usize::from(detected.load(Relaxed)) != count {
            return Err(Error::other("the back ends have new numbers, or one has been selected"));
        }
        let all = NAMES[..count].iter().zip(1..);
        Ok(all.map(|(&name, level)| Self { name, level, detected }).collect())
    }

    pub fn select(&self) {
        self.detected.store(self.level, Relaxed);
        assert_eq!(current(), self.name, "another back end runs than the one selected");
    }

    /// The name, and what Rijndael runs on if that has another.
    pub fn title(&self) -> String {
        self.select();
        match named_by(Rijndael::with_key(&[0; 16])) {
            aes if aes == self.name => aes,
            aes => format!("{}, {aes}", self.name),
        }
    }
}

fn current() -> String {
    named_by(Rc6::with_key(&[0]))
}

/// The back end in `Name { backend: "avx2", .. }`.
fn named_by(cipher: impl std::fmt::Debug) -> String {
    format!("{cipher:?}").split('"').nth(1).unwrap_or_default().into()
}

fn find_detection_result() -> Result<&'static AtomicU8> {
    let nm = Command::new("nm").arg("--demangle").arg(std::env::current_exe()?).output();
    let nm = nm.map_err(|error| Error::other(format!("cannot run binutils' nm: {error}")))?;
    let symbols = String::from_utf8_lossy(&nm.stdout);
    let address = |module: &str, name: &str| {
        let mut lines = symbols.lines().filter(|line| line.contains(module) && line.contains(name));
        let only = lines.next().filter(|_| lines.next().is_none());
        let address = only.and_then(|line| usize::from_str_radix(line.split(' ').next()?, 16).ok());
        address
            .ok_or(Error::other(format!("no single symbol is {module}..{name}; is it stripped?")))
    };
    let base = std::hint::black_box(&ANCHOR).as_ptr() as usize - address("backend::", "::ANCHOR")?;
    let level = base + address("aes_finalists::low::", "::LEVEL")?;
    // SAFETY: that symbol is a static `AtomicU8`.
    Ok(unsafe { AtomicU8::from_ptr(level as *mut u8) })
}
