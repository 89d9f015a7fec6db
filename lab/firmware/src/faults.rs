//! The jobs of `lab faults`. `lab/faults/src/targets/library.rs` is the calling side.
//!
//! Each check is used as the docs advise: the code that needs a genuine input follows it directly.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};

use aes_finalists::Error;
use aes_finalists::masking::MaskedKey;

pub const NONCE: &[u8; 12] = b"twelve bytes";

#[repr(C)]
pub struct Exchange<const SHARES: usize> {
    pub len: usize,
    pub tag_len: usize,
    pub tag: [u8; 16],
    pub bytes: [u8; 128],
    pub key_shares: [[u8; 16]; 4],
    pub key: MaybeUninit<MaskedKey<SHARES>>,
}

/// What a job sees of an exchange.
pub struct Parts<'e, const SHARES: usize> {
    pub key: &'e MaskedKey<SHARES>,
    pub bytes: &'e mut [u8],
    pub tag: &'e mut [u8],
}

impl<const SHARES: usize> Exchange<SHARES> {
    pub fn read_key(&mut self) {
        let shares = core::array::from_fn(|share| &self.key_shares[share][..]);
        self.key.write(MaskedKey::from_shares(shares).unwrap_or_else(|_| crate::halt()));
    }

    /// Any key of the exchange's length.
    pub fn bytes_as_key(&self) -> MaskedKey<SHARES> {
        let shares = core::array::from_fn(|share| &self.bytes[share..][..self.len]);
        MaskedKey::from_shares(shares).unwrap_or_else(|_| crate::halt())
    }

    /// Makes what `write` gives the exchange's bytes.
    pub fn keep(&mut self, write: impl FnOnce(&mut [u8]) -> Result<usize, Error>) {
        self.len = write(&mut self.bytes).unwrap_or_else(|_| crate::halt());
    }

    #[inline(always)]
    pub fn parts(&mut self) -> Parts<'_, SHARES> {
        // SAFETY: the lab calls `read_key` first.
        let key = unsafe { self.key.assume_init_ref() };
        Parts { key, bytes: &mut self.bytes[..self.len], tag: &mut self.tag[..self.tag_len] }
    }
}

#[unsafe(no_mangle)]
static ACCEPTED: AtomicU32 = AtomicU32::new(0);

/// Stands for whatever needs a genuine input.
#[inline(never)]
pub fn accept() {
    ACCEPTED.store(1, Ordering::Relaxed);
}

#[inline(always)]
pub fn accept_key<const SHARES: usize>(result: &Result<MaskedKey<SHARES>, Error>) {
    if let Ok(key) = result {
        accept();
        core::hint::black_box(key);
    }
}

/// Entry points that set up `Cipher` in place, and then run a body in a function of its own.
#[macro_export]
macro_rules! keyed_entries {
    ($(fn $name:ident($cipher:ident, $exchange:ident) $body:block)*) => {$(
        $crate::entries! {
            fn $name(exchange: &mut Exchange, pool: Pool) {
                #[inline(never)]
                fn job($cipher: &Cipher, $exchange: &mut Exchange) $body

                let mut slot = None;
                match Cipher::with_masked_key_in(&mut slot, exchange.parts().key, pool) {
                    Ok(cipher) => job(cipher, exchange),
                    Err(_) => halt(),
                }
            }
        }
    )*};
}

/// The jobs on blocks, alone or with checks. A function `make_*` makes a check's genuine input.
#[macro_export]
macro_rules! fault_jobs {
    (blocks, $type:ty, $shares:literal) => {
        type Cipher = $type;
        type Exchange = $crate::faults::Exchange<$shares>;

        $crate::entries! {
            fn read_key(exchange: &mut Exchange) {
                exchange.read_key();
            }
        }

        $crate::keyed_entries! {
            fn encrypt(cipher, exchange) {
                cipher.encrypt(&mut exchange.bytes.as_chunks_mut().0[0]);
            }
        }
    };
    (aead, $type:ty, $shares:literal) => {
        use $crate::aes_finalists::aead::AeadInOut;
        use $crate::aes_finalists::aead::consts::{U12, U16};
        use $crate::aes_finalists::modes::masked::Ccm;
        use $crate::faults::{NONCE, accept};

        $crate::fault_jobs!(blocks, $type, $shares);
        $crate::keyed_entries! {
            fn make_open(cipher, exchange) {
                let parts = exchange.parts();
                Ccm::new(cipher).seal(NONCE, &[], parts.bytes, parts.tag).unwrap_or_else(|_| halt());
            }

            fn open(cipher, exchange) {
                let (bytes, tag) = (&mut exchange.bytes[..exchange.len], &exchange.tag);
                let ccm = Ccm::new(cipher).sized::<U16, U12>();
                if ccm.decrypt_inout_detached(NONCE.into(), &[], bytes.into(), tag.into()).is_ok() {
                    accept();
                }
            }
        }
    };
    (checks, $type:ty, $shares:literal) => {
        use $crate::aes_finalists::modes::masked::{self, Ccm, Cmac};
        use $crate::faults::{NONCE, Parts, accept, accept_key};

        $crate::fault_jobs!(blocks, $type, $shares);
        $crate::keyed_entries! {
            fn decrypt(cipher, exchange) {
                cipher.decrypt(&mut exchange.bytes.as_chunks_mut().0[0]);
            }

            fn encrypt_pair(cipher, exchange) {
                cipher.encrypt_batch(exchange.parts().bytes.as_chunks_mut().0);
            }

            fn make_verify(cipher, exchange) {
                let mut mac = Cmac::new(cipher);
                mac.update(exchange.parts().bytes);
                exchange.tag = mac.finish();
            }

            fn verify(cipher, exchange) {
                let (Parts { bytes, tag, .. }, mut mac) = (exchange.parts(), Cmac::new(cipher));
                mac.update(bytes);
                if mac.verify(tag).is_ok() {
                    accept();
                }
            }

            fn make_open(cipher, exchange) {
                let Parts { bytes, tag, .. } = exchange.parts();
                Ccm::new(cipher).seal(NONCE, &[], bytes, tag).unwrap_or_else(|_| halt());
            }

            fn open(cipher, exchange) {
                let Parts { bytes, tag, .. } = exchange.parts();
                if Ccm::new(cipher).open(NONCE, &[], bytes, tag).is_ok() {
                    accept();
                }
            }

            fn make_verify_truncated(cipher, exchange) {
                let mut mac = Cmac::new(cipher);
                mac.update(exchange.parts().bytes);
                exchange.tag = mac.finish();
            }

            fn verify_truncated(cipher, exchange) {
                let mut mac = Cmac::new(cipher);
                mac.update(exchange.parts().bytes);
                if mac.verify_truncated::<4>(&exchange.tag.as_chunks().0[0]).is_ok() {
                    accept();
                }
            }

            fn make_unwrap(cipher, exchange) {
                let key = exchange.bytes_as_key();
                exchange.keep(|out| masked::wrap_key(cipher, &key, out));
            }

            fn unwrap(cipher, exchange) {
                accept_key(&masked::unwrap_key(cipher, exchange.parts().bytes));
            }

            fn make_unwrap_padded(cipher, exchange) {
                let key = exchange.bytes_as_key();
                exchange.keep(|out| masked::wrap_key_padded(cipher, &key, out));
            }

            fn unwrap_padded(cipher, exchange) {
                accept_key(&masked::unwrap_key_padded(cipher, exchange.parts().bytes));
            }
        }

        $crate::entries! {
            fn make_load(exchange: &mut Exchange, pool: Pool) {
                exchange.len = 16;
                let key = exchange.bytes_as_key();
                exchange.keep(|out| key.store(out, &mut { pool }));
            }

            fn load(exchange: &mut Exchange) {
                accept_key(&masking::MaskedKey::<$shares>::load(exchange.parts().bytes));
            }
        }
    };
}
