//! Running one build on each of its back ends.
//!
//! The crate keeps the result of processor detection in a private byte. Lowering it, as a
//! debugger could, runs the code that an ordinary build runs on an older processor. A build
//! for each forced back end would take three times as long, and is not what most users have.

use std::process::Command;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use aes_finalists::{Rc6, Rijndael};
use anyhow::{Context, Result, ensure};

/// From the narrowest. The crate numbers them from 1.
const NAMES: [&str; 4] = ["portable", "ssse3", "avx2", "avx512"];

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
        let count = NAMES.iter().position(|&name| name == widest).context("unknown back end")? + 1;
        let detected = find_detection_result()?;
        ensure!(usize::from(detected.load(Relaxed)) == count, "the back ends have new numbers");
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
    named_by(Rc6::with_key(&[]))
}

/// The back end in `Name { backend: "avx2", .. }`.
fn named_by(cipher: impl std::fmt::Debug) -> String {
    format!("{cipher:?}").split('"').nth(1).unwrap_or_default().into()
}

fn find_detection_result() -> Result<&'static AtomicU8> {
    let nm = Command::new("nm").arg("--demangle").arg(std::env::current_exe()?).output();
    let symbols = String::from_utf8(nm.context("cannot run nm; install binutils")?.stdout)?;
    let address = |name: &str| {
        let line = symbols.lines().find(|line| line.contains(name));
        let digits = line.and_then(|line| line.split(' ').next());
        let address = digits.and_then(|digits| usize::from_str_radix(digits, 16).ok());
        address.with_context(|| format!("this program has no symbol {name}; is it stripped?"))
    };
    let base = std::hint::black_box(&ANCHOR).as_ptr() as usize - address("backend::ANCHOR")?;
    let level = base + address("aes_finalists::engine::simd::arch::LEVEL")?;
    // SAFETY: that symbol is a static `AtomicU8`.
    Ok(unsafe { AtomicU8::from_ptr(level as *mut u8) })
}
