//! Prints what every type and mode makes of fixed inputs, so that two processors can be compared.
//! It builds for Linux, and for bare 32-bit Arm, which `qemu-arm` and `qemu-armeb` also run.

#![cfg_attr(target_os = "none", no_std, no_main)]

use core::array::from_fn;

use aes_finalists::masking::MaskedKey;
use aes_finalists::modes::{Gcm, masked};
use aes_finalists::{Rijndael, rijndael};
use subjects::{Direction, Kind, Subject, seeded_masks};

const STORED_KEY: &[u8] =
    include_bytes!("../../../../../tests/suite/masked_key/version_1/2-shares.bin");

/// One subject reads its key as words.
#[repr(align(4))]
struct Key([u8; 256]);

fn pattern<const LEN: usize>() -> [u8; LEN] {
    from_fn(|i| ((i as u32 + 1).wrapping_mul(0x9e37_79b9) >> 24) as u8)
}

fn main() {
    // These two take their key in the processor's own order, and from its own generator.
    let is_portable = |it: &&Subject| {
        !["hazmat::rc6_from_round_keys", "MaskedKey::{random, xor}"].contains(&it.name)
    };
    subjects::all().filter(is_portable).for_each(show_subject);
    show_tags_and_wrapped_keys();
}

fn show_subject(subject: &Subject) {
    // Unoptimised and emulated, masked code is too slow for more.
    let is_masked = subject.kind == Kind::OnShares
        || ["Masked", "Hardened"].iter().any(|word| subject.name.contains(word));
    let (keys, messages) = if is_masked { (1, 1) } else { (usize::MAX, 4) };
    let key = Key(pattern());
    for &key_len in subject.key_lengths.iter().take(keys) {
        subject.scope(&key.0[..key_len], seeded_masks(0), &mut |cipher| {
            for len in subject.message_lengths().take(messages) {
                for direction in [Direction::Encrypt, Direction::Decrypt] {
                    let bytes = &mut pattern::<128>()[..len];
                    (cipher.crypt)(direction, bytes);
                    show(subject.name, bytes);
                }
            }
        });
    }
}

/// The subjects keep these to themselves.
fn show_tags_and_wrapped_keys() {
    let (nonce, aad, mut message) = (pattern::<12>(), pattern::<300>(), pattern::<37>());
    let gcm = Gcm::new(Rijndael::with_key(&pattern::<16>()).unwrap());
    show("GCM's tag", &gcm.seal(&nonce, &aad, &mut message).unwrap());

    let (key, mut out) = (MaskedKey::<2>::load(STORED_KEY).unwrap(), [0; 80]);
    let cipher = rijndael::Hardened::with_key(&pattern::<16>(), seeded_masks(0)).unwrap();
    masked::Ccm::new(&cipher).seal(&nonce, &aad, &mut message, &mut out[..16]).unwrap();
    show("CCM's tag", &out[..16]);
    let len = masked::wrap_key_padded(&cipher, &key, &mut out).unwrap();
    show("a stored key, wrapped", &out[..len]);
}

#[cfg(not(target_os = "none"))]
fn show(name: &str, bytes: &[u8]) {
    println!("{name}: {bytes:02x?}");
}

#[cfg(target_os = "none")]
fn show(name: &str, bytes: &[u8]) {
    use core::fmt::Write;
    writeln!(runtime::Output, "{name}: {bytes:02x?}").unwrap();
}

#[cfg(target_os = "none")]
mod runtime {
    use core::arch::asm;
    use core::fmt;

    pub struct Output;

    impl fmt::Write for Output {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let (start, len) = (text.as_ptr(), text.len());
            let written: usize;
            // SAFETY: this is Linux's `write`, which only reads the text.
            unsafe {
                asm!("svc 0", in("r7") 4, inout("r0") 1 => written, in("r1") start, in("r2") len);
            }
            if written == len { Ok(()) } else { Err(fmt::Error) }
        }
    }

    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        super::main();
        exit(0)
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(1)
    }

    fn exit(status: usize) -> ! {
        // SAFETY: this is Linux's `exit`.
        unsafe { asm!("svc 0", in("r7") 1, in("r0") status, options(noreturn)) }
    }
}
