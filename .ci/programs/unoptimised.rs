//! Runs every variant on each back end, on a small stack. An overflow aborts the program.

#[allow(dead_code, reason = "the native checks use the rest")]
mod backend;

use std::thread;

use aes_finalists::masking::MaskRng;
use aes_finalists::modes::{Ctr, Xts};
use aes_finalists::{BlockCipher, Error};
use backend::Backend;
use common::subject::{Subject, Variant};

const KEY: &[u8] = &[7; 32];

/// Encrypts with `cipher` and decrypts with `reference`, then the other way round.
fn check(cipher: &dyn BlockCipher, reference: &dyn BlockCipher, len: usize) -> Result<(), Error> {
    for (first, second) in [(cipher, reference), (reference, cipher)] {
        let mut bytes = vec![1; len];
        Xts::new(first, reference).encrypt(5, &mut bytes)?;
        Ctr::new(first, &[2; 16]).apply(&mut bytes);
        assert_ne!(bytes, vec![1; len]);
        Ctr::new(second, &[2; 16]).apply(&mut bytes);
        Xts::new(second, reference).decrypt(5, &mut bytes)?;
        assert_eq!(bytes, vec![1; len]);
    }
    Ok(())
}

type Build = fn() -> Result<Box<dyn BlockCipher>, Error>;

macro_rules! build {
    (1, $subject:expr, $name:expr, $type:ty) => {
        ($subject, (|| Ok(Box::new(<$type>::with_key(KEY)?))) as Build)
    };
    ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
        ($subject, (|| Ok(Box::new(<$type>::with_key(KEY, MaskRng::from_os()?)?))) as Build)
    };
}

fn check_all(chosen: fn(Variant) -> bool) -> Result<(), Error> {
    let types = common::each_type!(build, MaskRng);
    for (Subject { cipher, variant, .. }, build) in types {
        if !chosen(variant) {
            continue;
        }
        let table = Subject::new(cipher, Variant::Table);
        let (_, build_table) = types.iter().find(|(subject, _)| *subject == table).unwrap();
        // Between them, the lengths reach each width of kernel.
        let lengths: &[_] = if variant.is_masked() { &[81] } else { &[16, 81, 300, 600, 9001] };
        for &len in lengths {
            check(&*build()?, &*build_table()?, len)?;
        }
    }
    Ok(())
}

fn on_stack(kib: usize, chosen: fn(Variant) -> bool, backends: &[Backend]) -> Result<(), Error> {
    let run = || {
        let thread = thread::Builder::new().stack_size(kib << 10);
        thread.spawn(move || check_all(chosen)).unwrap().join().unwrap()
    };
    if backends.is_empty() {
        return run();
    }
    backends.iter().try_for_each(|backend| {
        backend.select();
        run()
    })
}

fn main() -> Result<(), Error> {
    // Only on x86-64 is there a choice.
    let backends = if cfg!(target_arch = "x86_64") { Backend::all().unwrap() } else { Vec::new() };
    // The small stack, which is musl's default, comes first: glibc would reuse a larger one.
    on_stack(128, |variant| variant != Variant::Bitsliced, &backends)?;
    on_stack(512, |variant| variant == Variant::Bitsliced, &backends)
}
