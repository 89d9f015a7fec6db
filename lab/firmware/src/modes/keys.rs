//! Tasks that take two keys as records and give one back.

use aes_finalists::Error;
use aes_finalists::masking::{MaskedCipher, MaskedKey};
use aes_finalists::modes::masked::{self, Cmac};
use rand_core::CryptoRng;

use crate::Pool;

/// Room for a key of 64 bytes in three shares.
pub type Record = [u8; 212];

/// What a task reads and writes, besides the two records in flash.
#[repr(C)]
pub struct Parcel {
    pub public: [[u8; 16]; 6],
    /// The key that it made. If it fails, this stays blank.
    pub record: Record,
}

/// Loads the keys, runs `task`, and stores its result as a driver with an 8-bit bus would.
#[inline(always)]
pub fn run<const N: usize, R: CryptoRng>(
    [first, second]: &[Record; 2],
    parcel: &mut Parcel,
    rng: &mut R,
    task: impl FnOnce([MaskedKey<N>; 2], &mut [[u8; 16]; 6], &mut R) -> Result<MaskedKey<N>, Error>,
) -> Result<(), Error> {
    let key = task([MaskedKey::load(first)?, MaskedKey::load(second)?], &mut parcel.public, rng)?;
    let mut record: Record = [0; _];
    let len = key.store(&mut record, rng)?;
    for (place, byte) in parcel.record.iter_mut().zip(&record).take(len) {
        // SAFETY: both are references.
        unsafe { core::ptr::write_volatile(place, core::ptr::read_volatile(byte)) };
    }
    Ok(())
}

/// Both keys have 18 bytes, so the parts are joined at every offset in a word. The lab fills
/// `drawn` so that the random key is a secret of its choice.
pub fn compose<const N: usize>(
    [mut key, other]: [MaskedKey<N>; 2],
    public: &[u8; 16],
    mut drawn: Pool,
    rng: &mut impl CryptoRng,
) -> Result<MaskedKey<N>, Error> {
    key.xor(&other)?;
    key.truncate(17);
    key.append(&other)?;
    key.append(&MaskedKey::mask(&public[..3], rng)?)?;
    key.append(&other)?;
    key.append(&MaskedKey::random(7, &mut drawn)?)?;
    Ok(key)
}

pub fn blocks<const N: usize>(
    cipher: &impl MaskedCipher<N>,
    key: MaskedKey<N>,
    _: &mut [[u8; 16]; 6],
) -> Result<MaskedKey<N>, Error> {
    let mut sum = masked::encrypt_key(cipher, &key)?;
    sum.xor(&masked::decrypt_key(cipher, &key)?)?;
    Ok(sum)
}

/// The tag must be refused.
pub fn cmac<const N: usize>(
    cipher: &impl MaskedCipher<N>,
    key: MaskedKey<N>,
    [bytes, [a, b, c, d, ..], ..]: &mut [[u8; 16]; 6],
) -> Result<MaskedKey<N>, Error> {
    let start = || {
        let mut mac = Cmac::new(cipher);
        mac.update(&bytes[..3]);
        mac.update_key(&key);
        mac
    };
    refuse(start().verify_truncated(&[*a, *b, *c, *d]))?;
    Ok(start().finish_key())
}

/// Wraps the key, and then its first five bytes. Those are returned if the last unwrap is refused.
pub fn wrap<const N: usize>(
    kek: &impl MaskedCipher<N>,
    mut key: MaskedKey<N>,
    [incoming, padded, plain @ ..]: &mut [[u8; 16]; 6],
) -> Result<MaskedKey<N>, Error> {
    masked::wrap_key(kek, &key, plain.as_flattened_mut())?;
    key.truncate(5);
    masked::wrap_key_padded(kek, &key, padded)?;
    if let Ok(unwrapped) = &masked::unwrap_key_padded(kek, incoming) {
        key.append(unwrapped)?;
    }
    Ok(key)
}

/// Succeeds if `verdict` is a refusal.
pub fn refuse<T>(verdict: Result<T, Error>) -> Result<(), Error> {
    verdict.err().map(drop).ok_or(Error::Authentication)
}

/// An entry point for each task. `$rng` makes a `Result` of a generator from a `Pool`.
#[macro_export]
macro_rules! tasks {
    ($rng:expr; $($name:ident: |$keys:pat_param, $public:pat_param, $masks:ident, $drawn:pat_param| $task:expr,)*) => {
        $crate::entries! {$(
            fn $name(
                records: &[$crate::modes::keys::Record; 2],
                parcel: &mut $crate::modes::keys::Parcel,
                pool: Pool,
                drawn: Pool
            ) -> bool {
                let (Ok(rng), $drawn) = (&mut $rng(pool), drawn) else { return false };
                $crate::modes::keys::run::<SHARES, _>(records, parcel, rng, |$keys, $public, $masks| $task).is_ok()
            }
        )*}
    };
}

/// The tasks of this file over `$type`, whose generator is called `R`.
#[macro_export]
macro_rules! keys {
    ($type:ty, $shares:literal, $rng:expr) => {
        use $crate::modes::keys;

        type Cipher<R> = $type;
        const SHARES: usize = $shares;

        $crate::tasks! { $rng;
            compose: |both, public, rng, drawn| keys::compose(both, &public[0], drawn, rng),
            blocks: |[first, key], public, rng, _| {
                keys::blocks(Cipher::with_masked_key_in(&mut None, &first, rng)?, key, public)
            },
            cmac: |[first, key], public, rng, _| {
                keys::cmac(Cipher::with_masked_key_in(&mut None, &first, rng)?, key, public)
            },
            wrap: |[first, key], public, rng, _| {
                keys::wrap(Cipher::with_masked_key_in(&mut None, &first, rng)?, key, public)
            },
        }
    };
}
