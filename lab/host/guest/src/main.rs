//! Runs each constant-time type with three sets of secrets, and then a control, each run between
//! two markers. It builds for Linux, and for bare RISC-V, which `qemu-riscv32` also runs.

#![cfg_attr(target_os = "none", no_std, no_main)]

use core::hint::black_box;

use aes_finalists::masking::MaskRng;
use catalogue::Batches;
use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use subjects::{Direction, Kind, Subject, seeded_masks};

const KEY_BYTES: usize = 176;
const MOST_BLOCKS: usize = 71;

/// One subject reads its key as words.
#[repr(align(4))]
struct Key([u8; KEY_BYTES]);

/// Works on a key, data and masks.
type Job<'a> = &'a dyn Fn(&[u8], &mut [u8], MaskRng);

fn main() {
    for subject in subjects::all().filter(|subject| !subject.leaks) {
        // Anything that is detected only once is detected here.
        let mut block = [0; 32];
        let key = Key(core::array::from_fn(|i| i as u8));
        subject.scope(&key.0[..key_length(subject)], seeded_masks(0), &mut |cipher| {
            (cipher.crypt)(Direction::Encrypt, &mut block[..subject.block]);
        });
        with_each_secret(&|key, data, masks| exercise(subject, key, data, masks));
    }
    with_each_secret(&|key, _, _| {
        black_box(key.iter().position(|&byte| black_box(byte) > 1));
    });
}

/// The longest, but for those that only make a key schedule slow.
fn key_length(subject: &Subject) -> usize {
    *subject.key_lengths.iter().rfind(|&&length| length <= 56).unwrap_or(&subject.key_lengths[0])
}

/// Zeros, and then two random choices.
fn with_each_secret(job: Job) {
    let (mut key, mut data) = (Key([0; KEY_BYTES]), [0; 32 * MOST_BLOCKS]);
    // XTS refuses a key with equal halves.
    key.0[0] = 1;
    for seed in 0..3 {
        run_between_markers(job, &key.0, &mut data, seeded_masks(seed));
        let mut rng = ChaCha8Rng::seed_from_u64(!seed);
        rng.fill_bytes(&mut key.0);
        rng.fill_bytes(&mut data);
    }
}

#[inline(never)]
fn run_between_markers(job: Job, key: &[u8], data: &mut [u8], masks: MaskRng) {
    trace_marker();
    black_box(job)(key, data, masks);
    trace_marker();
}

#[unsafe(no_mangle)]
#[inline(never)]
fn trace_marker() {
    // SAFETY: it does nothing, but keeps the calls from being removed.
    unsafe { core::arch::asm!("nop") };
}

fn exercise(subject: &Subject, key: &[u8], data: &mut [u8], masks: MaskRng) {
    let counts: &[usize] = match subject.kind {
        Kind::Cipher(Batches::Lanes | Batches::Planes) | Kind::Mode => &[1, 2, 5, 17, MOST_BLOCKS],
        Kind::Cipher(Batches::Shares) => &[1, subject.masked_batch.min(MOST_BLOCKS)],
        _ => &[1],
    };
    subject.scope(&key[..key_length(subject)], masks, &mut |cipher| {
        for count in counts {
            let bytes = &mut data[..count * subject.block];
            (cipher.crypt)(Direction::Encrypt, bytes);
            (cipher.crypt)(Direction::Decrypt, bytes);
        }
    });
}

#[cfg(target_os = "none")]
mod runtime {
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
        unsafe { core::arch::asm!("ecall", in("a0") status, in("a7") 93, options(noreturn)) }
    }
}
