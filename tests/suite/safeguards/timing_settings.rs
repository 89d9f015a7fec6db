//! AArch64's DIT bit and Intel's MXCSR value hold during a call, and are restored after it.
//!
//! The secrets lie on a page that cannot be read. At their first use, a signal handler notes the
//! setting and opens the page. Only processors that need a setting show it, so CI runs this under QEMU.

use std::arch::asm;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use aes_finalists::{BlockCipher, Mars, Rc6, mars, rc6};

use crate::support::rng::Masks;

/// At least a page.
const LEN: usize = 1 << 16;

static SEEN: AtomicU64 = AtomicU64::new(0);

extern "C" fn on_first_use(_: i32, info: &libc::siginfo_t, context: &libc::ucontext_t) {
    // SAFETY: the kernel fills in the address and the registers. The mapping is aligned to a page.
    unsafe {
        SEEN.store(setting::saved_in(context), SeqCst);
        let page =
            info.si_addr().map_addr(|at| at & !(libc::getauxval(libc::AT_PAGESZ) as usize - 1));
        libc::mprotect(page, 1, libc::PROT_READ | libc::PROT_WRITE);
    }
}

/// The setting at the first use of up to a page of zeros, which `job` gets.
fn setting_during(job: impl FnOnce(&mut [u8])) -> u64 {
    SEEN.store(u64::MAX, SeqCst);
    let before = setting::current();
    // SAFETY: the handler makes the new mapping usable at its first use, and is removed by that.
    // Nothing refers to the mapping after `job`.
    unsafe {
        let (flags, mut action) =
            (libc::MAP_PRIVATE | libc::MAP_ANON, std::mem::zeroed::<libc::sigaction>());
        let page = libc::mmap(null_mut(), LEN, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(page, libc::MAP_FAILED);
        action.sa_sigaction = on_first_use as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESETHAND;
        libc::sigaction(libc::SIGSEGV, &action, null_mut());
        job(std::slice::from_raw_parts_mut(page.cast(), 1024));
        libc::munmap(page, LEN);
    }
    assert_eq!(setting::current(), before, "the setting was not restored");
    SEEN.load(SeqCst)
}

/// The setting during a batch of each type that multiplies on vectors.
fn settings_of_batches() -> Vec<u64> {
    let (key, masks) = (&[7; 16], Masks::seeded(1));
    let ciphers: [&dyn BlockCipher; 4] = [
        &Rc6::with_key(key).unwrap(),
        &Mars::with_key(key).unwrap(),
        &rc6::Masked::<2, _>::with_key(key, masks.clone()).unwrap(),
        &mars::Masked::<2, _>::with_key(key, masks).unwrap(),
    ];
    let batch = |cipher: &dyn BlockCipher| {
        setting_during(|bytes| cipher.encrypt_batch(bytes.as_chunks_mut().0))
    };
    ciphers.map(batch).into()
}

fn setting_of_other_code() -> u64 {
    setting_during(|bytes| std::hint::black_box(bytes).fill(1))
}

#[cfg(target_arch = "x86_64")]
mod setting {
    use std::arch::x86_64::__cpuid_count;

    use super::*;
    use crate::support::backend_name;

    pub fn current() -> u64 {
        let mut value = 0_u32;
        // SAFETY: this writes the four bytes of `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack)) };
        value.into()
    }

    /// # Safety
    ///
    /// `context` is a signal handler's.
    pub unsafe fn saved_in(context: &libc::ucontext_t) -> u64 {
        // SAFETY: such a context points to the saved registers.
        unsafe { (*context.uc_mcontext.fpregs).mxcsr.into() }
    }

    #[test]
    fn vector_multiplications_run_under_intels_value() {
        #[allow(unused_unsafe, reason = "Rust 1.89 needs it")]
        // SAFETY: every x86-64 processor has the instruction.
        let [vendor, features, more] =
            unsafe { [(0, 0), (7, 0), (7, 2)].map(|(a, b)| __cpuid_count(a, b)) };
        let has_mcdt_no = vendor.eax >= 7 && features.eax >= 2 && more.edx >> 5 & 1 == 1;
        let is_affected = vendor.ebx.to_le_bytes() == *b"Genu" && !has_mcdt_no;
        println!("affected: {is_affected}");

        let usual = setting_of_other_code();
        assert!(usual == current() && usual != 0x1fbf);
        if backend_name() != "portable" {
            assert_eq!(settings_of_batches(), [if is_affected { 0x1fbf } else { usual }; 4]);
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod setting {
    use aes_finalists::masking::MaskedKey;
    use aes_finalists::modes::masked::Cmac;
    use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
    use aes_finalists::{Aes128, Rijndael, Serpent, Twofish, rijndael, with_clean_stack};
    use cbc::cipher::{BlockModeEncrypt, KeyIvInit};

    use super::*;

    /// The bit, both in its own register and among the saved flags.
    const DIT: u64 = 1 << 24;

    pub fn current() -> u64 {
        let register;
        // SAFETY: this only reads the register DIT, which the test knows to exist.
        unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) register, options(nostack)) };
        register
    }

    /// # Safety
    ///
    /// None is needed here.
    pub unsafe fn saved_in(context: &libc::ucontext_t) -> u64 {
        context.uc_mcontext.pstate & DIT
    }

    #[test]
    fn every_call_runs_with_the_dit_bit() {
        if !std::arch::is_aarch64_feature_detected!("dit") {
            return println!("skipped: this processor has no DIT bit");
        }
        assert_eq!(setting_of_other_code(), 0);
        assert_eq!(settings_of_batches(), [DIT; 4]);

        let (key, iv) = (&[7; 16], &[1; 16]);
        let aes = &Rijndael::with_key(key).unwrap();
        let hardened = |key: &[u8]| rijndael::Hardened::with_key(key, Masks::seeded(1)).unwrap();
        let calls: &[(&str, &dyn Fn(&mut [u8]))] = &[
            ("key setup", &|bytes| drop(Twofish::with_key(&bytes[..16]))),
            ("short key setup", &|bytes| drop(Serpent::with_key(&bytes[..16]))),
            ("a fixed key", &|bytes| drop(Aes128::with_key(&bytes[..16]))),
            ("masked key setup", &|bytes| drop(hardened(&bytes[..16]))),
            ("masking a key", &|bytes| {
                drop(MaskedKey::<2>::mask(&bytes[..16], &mut Masks::seeded(1)))
            }),
            ("a block", &|bytes| aes.decrypt(bytes.first_chunk_mut().unwrap())),
            ("a masked block", &|bytes| hardened(key).encrypt(bytes.first_chunk_mut().unwrap())),
            ("CTR", &|bytes| Ctr::new(aes, iv).apply(bytes)),
            ("CBC", &|bytes| Cbc::new(aes, iv).decrypt(bytes).unwrap()),
            ("XTS", &|bytes| Xts::new(aes, aes).encrypt(0, bytes).unwrap()),
            ("GCM", &|bytes| assert!(Gcm::new(aes).open(&iv[..12], b"", bytes, iv).is_err())),
            ("CMAC on shares", &|bytes| Cmac::new(&hardened(key)).update(bytes)),
            ("RustCrypto's CBC", &|bytes| {
                let mut cbc = cbc::Encryptor::<Aes128>::new(key.into(), iv.into());
                cbc.encrypt_block(bytes.first_chunk_mut::<16>().unwrap().into());
            }),
        ];
        for (name, call) in calls {
            assert_eq!(setting_during(call), DIT, "{name}");
        }

        // A call leaves the bit set if it found it so.
        with_clean_stack(|| {
            aes.encrypt(&mut [0; 16]);
            assert_eq!(current(), DIT);
        });
        assert_eq!(current(), 0);
    }
}
