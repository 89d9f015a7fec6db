//! AES-NI, and VAES on 256-bit and 512-bit vectors.

use core::arch::x86_64::*;
use core::mem::transmute;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Avx2, Avx512, Backend, Ssse3, Xmm, Ymm, Zmm, backend};
use crate::direction::{Decrypt, Direction, Encrypt};
use crate::simd::aes::{Aes, AesKernel, Keys, run_rounds};
use crate::simd::{Permute, Simd, Vector};
use crate::words::{Block, Register};

/// The AES instructions that this processor has and the build allows.
#[derive(Clone, Copy)]
pub(crate) struct AesInstructions {
    pub(super) narrow: AesNi,
    pub(super) wide: Option<Wide>,
}

#[derive(Clone, Copy)]
pub(super) enum Wide {
    Vaes(Vaes),
    Vaes512(Vaes512),
}

impl AesInstructions {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpufeatures::new!(has_aes, "aes");
        let (ssse3, wide) = match backend() {
            Backend::Portable => return None,
            Backend::Ssse3(simd) => (simd, None),
            Backend::Avx2(simd) => (simd.narrow(), Vaes::detect(simd).map(Wide::Vaes)),
            Backend::Avx512(simd) => {
                let wide = Vaes::detect(simd.narrow()).map(|vaes| match simd.extended() {
                    Some(_) => Wide::Vaes512(Vaes512(simd)),
                    None => Wide::Vaes(vaes),
                });
                (simd.narrow().narrow(), wide)
            }
        };
        has_aes::get().then_some(Self { narrow: AesNi(ssse3), wide })
    }

    pub fn name(self) -> &'static str {
        match self.wide {
            Some(Wide::Vaes512(_)) => "vaes-512",
            Some(Wide::Vaes(_)) => "vaes",
            None => "aes-ni",
        }
    }

    /// Whether other instructions take four segments at once and these take one, as on Skylake
    /// servers.
    pub fn lag_far_behind_vectors(self) -> bool {
        self.wide.is_none() && matches!(backend(), Backend::Avx512(_))
    }

    /// Runs `kernel` on the widest registers.
    #[inline(always)]
    pub fn run(self, kernel: impl AesKernel) {
        // SAFETY: each token proves that the processor has the instructions of its function.
        unsafe {
            match self.wide {
                Some(Wide::Vaes512(aes)) => enter_512(kernel, aes),
                Some(Wide::Vaes(aes)) => enter_256(kernel, aes),
                None => enter_128(kernel, self.narrow),
            }
        }
    }

    /// Runs `kernel` on registers of one segment.
    #[inline(always)]
    pub fn run_narrow(self, kernel: impl AesKernel) {
        // SAFETY: as in `run`.
        unsafe { enter_128(kernel, self.narrow) }
    }

    /// See [`RoundKeys::crypt_block`](crate::simd::aes::RoundKeys::crypt_block).
    #[inline(always)]
    #[allow(improper_ctypes_definitions, reason = "only Rust calls them")]
    pub fn crypt_block<D: Direction>(self, keys: &Keys, rounds: usize, block: Block) -> Block {
        // Rust's own calling convention passes vectors in memory, and so does that of Windows.
        #[target_feature(enable = "aes,ssse3")]
        extern "sysv64" fn encrypt(aes: AesNi, keys: &Keys, rounds: usize, x: __m128i) -> __m128i {
            let mut state = [Xmm(x)];
            run_rounds::<_, Encrypt, 1>(aes, keys, rounds, &mut state);
            state[0].0
        }

        #[target_feature(enable = "aes,ssse3")]
        extern "sysv64" fn decrypt(aes: AesNi, keys: &Keys, rounds: usize, x: __m128i) -> __m128i {
            let mut state = [Xmm(x)];
            run_rounds::<_, Decrypt, 1>(aes, keys, rounds, &mut state);
            state[0].0
        }

        // SAFETY: the token proves the instructions, and any 16 bytes are valid as either type.
        unsafe {
            // Out here, the first key can join a mode's own XOR off the path of the chain.
            let [x, key] = transmute::<[Block; 2], [__m128i; 2]>([block, keys[0]]);
            let (aes, x) = (self.narrow, _mm_xor_si128(x, key));
            let x = if D::DECRYPTS {
                decrypt(aes, keys, rounds, x)
            } else {
                encrypt(aes, keys, rounds, x)
            };
            transmute::<__m128i, Block>(x)
        }
    }
}

#[target_feature(enable = "aes,ssse3")]
fn enter_128(kernel: impl AesKernel, aes: AesNi) {
    kernel.run(aes);
}

#[target_feature(enable = "aes,vaes,avx2")]
fn enter_256(kernel: impl AesKernel, aes: Vaes) {
    super::align_frame();
    kernel.run(aes);
}

#[target_feature(enable = "aes,vaes,avx512f,avx512bw,avx512vl")]
fn enter_512(kernel: impl AesKernel, aes: Vaes512) {
    super::align_frame();
    kernel.run(aes);
}

/// Implements a round with an intrinsic for each direction.
macro_rules! round {
    ($method:ident($vector:ident) = $encrypt:ident, $decrypt:ident) => {
        #[inline(always)]
        fn $method<D: Direction>(self, state: $vector, key: $vector) -> $vector {
            // SAFETY: the token proves that the processor has these instructions.
            $vector(unsafe {
                if D::DECRYPTS { $decrypt(state.0, key.0) } else { $encrypt(state.0, key.0) }
            })
        }
    };
}

/// The proof of aes and ssse3.
#[derive(Clone, Copy)]
pub(super) struct AesNi(Ssse3);

impl Aes for AesNi {
    type Simd = Ssse3;

    #[inline(always)]
    fn simd(self) -> Ssse3 {
        self.0
    }

    round!(round(Xmm) = _mm_aesenc_si128, _mm_aesdec_si128);
    round!(last_round(Xmm) = _mm_aesenclast_si128, _mm_aesdeclast_si128);

    #[inline(always)]
    fn unmix_columns(self, state: Xmm) -> Xmm {
        // SAFETY: the token proves that the processor has this instruction.
        Xmm(unsafe { _mm_aesimc_si128(state.0) })
    }
}

/// The proof of aes, vaes and avx2.
#[derive(Clone, Copy)]
pub(super) struct Vaes(Avx2);

impl Vaes {
    #[inline]
    fn detect(simd: Avx2) -> Option<Self> {
        static CHECKED: AtomicBool = AtomicBool::new(false);
        cpufeatures::new!(has_vaes, "aes", "vaes");
        if !has_vaes::get() {
            return None;
        }
        if !CHECKED.load(Relaxed) {
            // SAFETY: the processor has these instructions.
            unsafe { Self(simd).keeps_segments_apart() }.then_some(())?;
            CHECKED.store(true, Relaxed);
        }
        Some(Self(simd))
    }

    /// QEMU 7.2 reports VAES, but computes both segments from the first one's state.
    #[cold]
    #[target_feature(enable = "aes,vaes,avx2")]
    fn keeps_segments_apart(self) -> bool {
        let mut blocks = [[0; 16], [1; 16]];
        let state = self.0.load(&blocks).opaque();
        self.round::<Encrypt>(state, self.0.splat(0)).store(&mut blocks);
        blocks[0] != blocks[1]
    }
}

impl Aes for Vaes {
    type Simd = Avx2;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        self.0
    }

    round!(round(Ymm) = _mm256_aesenc_epi128, _mm256_aesdec_epi128);
    round!(last_round(Ymm) = _mm256_aesenclast_epi128, _mm256_aesdeclast_epi128);

    #[inline(always)]
    fn shift_in(self, before: Ymm, blocks: Ymm) -> Ymm {
        self.0.exchange_segments([before, blocks])[0]
    }
}

/// The proof of aes, vaes and what [`Avx512`] proves.
#[derive(Clone, Copy)]
pub(super) struct Vaes512(Avx512);

impl Aes for Vaes512 {
    type Simd = Avx512;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        self.0
    }

    round!(round(Zmm) = _mm512_aesenc_epi128, _mm512_aesdec_epi128);
    round!(last_round(Zmm) = _mm512_aesenclast_epi128, _mm512_aesdeclast_epi128);

    #[inline(always)]
    fn shift_in(self, Zmm(before): Zmm, Zmm(blocks): Zmm) -> Zmm {
        // SAFETY: the token proves that the processor has this instruction.
        Zmm(unsafe { _mm512_alignr_epi64::<6>(blocks, before) })
    }
}
