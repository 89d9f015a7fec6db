//! Entry points for the modes over one masked type. `power`'s `targets/modes/` calls them.

pub mod keys;
pub mod on_shares;
pub mod recipes;
#[cfg(feature = "rustcrypto")]
pub mod rustcrypto;

/// What a call reads and writes.
#[repr(C)]
pub struct Exchange<const SHARES: usize> {
    /// 1 if the job succeeded, and otherwise 0.
    pub accepted: u32,
    /// A nonce, or the context of a derivation.
    pub nonce: [u8; 12],
    /// A message, or a wrapped key.
    pub bytes: [u8; 24],
    pub tag: [u8; 16],
    /// The shares of a block that the new key encrypts, to show that it is right.
    pub probe: [[u8; 16]; SHARES],
}

/// The label of a derivation, and CCM's associated data.
pub const LABEL: &[u8] = b"label";

/// `$jobs` is `on_shares` or `rustcrypto`, and `$rng` makes a `Result` of a generator from a `Pool`.
#[macro_export]
macro_rules! modes {
    ($type:ty, $shares:literal, $jobs:ident, $rng:expr) => {
        use $crate::aes_finalists::masking::MaskedKey;
        use $crate::modes::$jobs as jobs;

        type Cipher = $type;
        type Exchange = $crate::modes::Exchange<$shares>;
        type NewKey = Result<MaskedKey<$shares>, $crate::aes_finalists::Error>;

        #[inline(never)]
        fn set_key<'s>(
            slot: &'s mut Option<Cipher>,
            key: &NewKey,
            pool: Pool,
        ) -> Option<&'s Cipher> {
            Some(Cipher::with_masked_key_in(slot, key.as_ref().ok()?, $rng(pool).ok()?).ok()?)
        }

        fn probe(key: NewKey, exchange: &mut Exchange, pool: Pool) {
            let mut slot = None;
            let cipher = set_key(&mut slot, &key, pool);
            exchange.accepted = cipher.is_some().into();
            cipher.inspect(|cipher| cipher.encrypt_shares(&mut exchange.probe));
        }

        $crate::entries! {
            fn setup(
                slot: &mut core::mem::MaybeUninit<Option<Cipher>>,
                key: *const u8,
                len: usize,
                pool: Pool
            ) -> Option<&Cipher> {
                // SAFETY: the lab passes a buffer of this length.
                let shares = $crate::split(unsafe { core::slice::from_raw_parts(key, len) });
                set_key(slot.write(None), &MaskedKey::from_shares(shares), pool)
            }

            fn unwrap(cipher: &Cipher, exchange: &mut Exchange, pool: Pool) {
                probe(jobs::unwrap(cipher, &exchange.bytes), exchange, pool);
            }

            fn derive(cipher: &Cipher, exchange: &mut Exchange, pool: Pool) {
                probe(jobs::derive(cipher, &exchange.nonce), exchange, pool);
            }

            fn finish(cipher: &Cipher, exchange: &mut Exchange) {
                (exchange.tag, exchange.accepted) = (jobs::finish(cipher, &exchange.bytes), 1);
            }

            fn verify(cipher: &Cipher, exchange: &mut Exchange) {
                exchange.accepted = jobs::verify(cipher, &exchange.bytes, &exchange.tag).into();
            }

            fn seal(cipher: &Cipher, exchange: &mut Exchange) {
                let Exchange { nonce, bytes, tag, .. } = exchange;
                exchange.accepted = jobs::seal(cipher, nonce, &mut bytes[..SEALED], tag).into();
            }

            fn open(cipher: &Cipher, exchange: &mut Exchange) {
                let Exchange { nonce, bytes, tag, .. } = exchange;
                exchange.accepted = jobs::open(cipher, nonce, &mut bytes[..SEALED], tag).into();
            }
        }

        /// CCM's message ends inside a word.
        const SEALED: usize = 18;
    };
}
