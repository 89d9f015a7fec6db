//! Each way to make or use a `MaskedKey`, and the modes on shares.
//!
//! The operation under test comes last in its subject, since a later one could overwrite what it left.

use core::hint::black_box;

use aes_finalists::masking::MaskedKey;
use aes_finalists::modes::masked::{self, Ccm, Cmac};
use aes_finalists::rijndael;

use crate::{Direction, Kind, Subject, USUAL, Verdicts, crypt_blocks, held, lend, seeded_masks};

type Aes = rijndael::Hardened;
type Key = MaskedKey<2>;

const ON_SHARES: Subject =
    Subject { kind: Kind::OnShares, has_public_fields: true, key_lengths: &[16, 32], ..USUAL };

const READS_A_KEY: Subject = Subject { verdicts: Verdicts::InSetup, ..ON_SHARES };
const READS_A_LENGTH: Subject = Subject { verdicts: Verdicts::AndALength, ..ON_SHARES };
const VERIFIES: Subject = Subject { verdicts: Verdicts::InUse, ..ON_SHARES };

/// A key cannot be read, so it shows itself by what a cipher does under it.
fn under(key: &mut Key, way: Direction, bytes: &mut [u8]) {
    crypt_blocks(&Aes::with_masked_key(key, seeded_masks(2)).unwrap(), way, bytes);
}

/// Bytes that depend on the key, and that are this program's to wipe.
struct Output([u8; 256]);

impl Drop for Output {
    fn drop(&mut self) {
        self.0 = [0; _];
        black_box(&self.0);
    }
}

/// The statements have a masked `$key` and a generator, and end by naming a `&mut` to a key.
macro_rules! with_key {
    ($base:expr, $name:literal, |$key:ident, $rng:ident| { $($make:tt)* } => $value:expr) => {
        subject!(
            $base,
            $name,
            Key,
            |bytes, mut masks| {
                let mut first = Key::mask(bytes, &mut masks);
                #[allow(unused_mut, unused_variables, reason = "some subjects draw no more")]
                let mut $rng = masks;
                let $key = held(&mut first)?;
                $($make)*
            } => $value,
            under
        )
    };
}

/// The same with a `$cipher` under that key, and a buffer for output.
macro_rules! with_cipher {
    ($base:expr, $name:literal, |$key:ident, $cipher:ident, $out:pat_param| { $($make:tt)* } => $value:expr) => {
        with_key!($base, $name, |$key, rng| {
            let mut output = Output([0; _]);
            let mut cipher = Aes::with_masked_key($key, rng);
            let ($cipher, $out) = (&*held(&mut cipher)?, &mut output.0);
            $($make)*
        } => $value)
    };
}

fn ccm(cipher: &mut Aes, _: Direction, bytes: &mut [u8]) {
    let (ccm, mut tag) = (Ccm::new(&*cipher), [0; 16]);
    ccm.seal(&[7; 12], b"a header", bytes, &mut tag).unwrap();
    ccm.open(&[7; 12], b"a header", bytes, &tag).unwrap();
    ccm.seal(&[7; 12], b"a header", bytes, &mut tag).unwrap();
}

/// Verifies a tag of the bytes, and then adds the tag of a fixed message to them.
fn cmac(cipher: &mut Aes, _: Direction, bytes: &mut [u8]) {
    let mac_of = |message: &[u8]| {
        let mut mac = Cmac::new(&*cipher);
        mac.update(message);
        mac
    };
    let tag = mac_of(bytes).finish();
    mac_of(bytes).verify(&tag).unwrap();
    mac_of(bytes).verify_truncated::<4>(tag.first_chunk().unwrap()).unwrap();
    let pad = mac_of(b"five.").finish();
    bytes.iter_mut().zip(pad.iter().cycle()).for_each(|(byte, mask)| *byte ^= mask);
}

pub const SUBJECTS: &[Subject] = &[
    subject!(
        ON_SHARES,
        "MaskedKey::from_shares",
        Key,
        |key, _| Key::from_shares([key, &[5; 32][..key.len()]]),
        under
    ),
    with_key!(ON_SHARES, "MaskedKey::mask", |key, rng| {} => key),
    with_key!(ON_SHARES, "MaskedKey::{random, xor}", |key, rng| {
        let mut other = Key::random(key.len(), &mut rng);
        key.xor(held(&mut other)?)?;
    } => key),
    with_key!(ON_SHARES, "MaskedKey::append", |key, rng| {
        let mut joined = Key::mask(b"odd", &mut rng);
        key.truncate(13);
        held(&mut joined)?.append(key)?;
    } => held(&mut joined)?),
    with_key!(ON_SHARES, "MaskedKey::truncate", |key, rng| { key.truncate(16); } => key),
    with_key!(ON_SHARES, "MaskedKey::store", |key, rng| {
        key.store(&mut Output([0; _]).0, &mut rng)?;
    } => key),
    with_key!(READS_A_KEY, "MaskedKey::load", |key, rng| {
        let mut record = Output([0; _]);
        let len = key.store(&mut record.0, &mut rng)?;
        let mut loaded = Key::load(&record.0[..len]);
    } => held(&mut loaded)?),
    with_cipher!(ON_SHARES, "with_masked_key", |key, _cipher, _| {} => key),
    with_key!(ON_SHARES, "with_masked_key_in", |key, rng| {
        let mut slot = None;
        black_box(Aes::with_masked_key_in(&mut slot, key, rng)?);
    } => key),
    with_cipher!(ON_SHARES, "masked::encrypt_key", |key, cipher, _| {
        let mut made = masked::encrypt_key(cipher, key);
    } => held(&mut made)?),
    with_cipher!(ON_SHARES, "masked::decrypt_key", |key, cipher, _| {
        let mut made = masked::decrypt_key(cipher, key);
    } => held(&mut made)?),
    with_cipher!(ON_SHARES, "masked::derive_key", |key, cipher, _| {
        let mut made = masked::derive_key(cipher, b"a label", b"a context", 24);
    } => held(&mut made)?),
    with_cipher!(ON_SHARES, "masked::wrap_key", |key, cipher, out| {
        masked::wrap_key(cipher, key, out)?;
    } => key),
    with_cipher!(READS_A_KEY, "masked::unwrap_key", |key, cipher, out| {
        let len = masked::wrap_key(cipher, key, out)?;
        let mut made = masked::unwrap_key(cipher, &out[..len]);
    } => held(&mut made)?),
    with_cipher!(ON_SHARES, "masked::wrap_key_padded", |key, cipher, out| {
        masked::wrap_key_padded(cipher, key, out)?;
    } => key),
    with_cipher!(READS_A_KEY, "masked::unwrap_key_padded, refusing", |key, cipher, out| {
        let len = masked::wrap_key_padded(cipher, key, out)?;
        out[0] ^= 1;
        assert!(masked::unwrap_key_padded(cipher, &out[..len]).is_err());
    } => key),
    with_cipher!(READS_A_LENGTH, "masked::unwrap_key_padded", |key, cipher, out| {
        let len = masked::wrap_key_padded(cipher, key, out)?;
        let mut made = masked::unwrap_key_padded(cipher, &out[..len]);
    } => held(&mut made)?),
    with_cipher!(ON_SHARES, "masked::Cmac::update_key", |key, cipher, _| {
        let mut mac = Cmac::new(cipher);
        mac.update(b"odd");
        mac.update_key(key);
    } => key),
    with_cipher!(ON_SHARES, "masked::Cmac::finish_key", |key, cipher, _| {
        let mut made = Cmac::new(cipher).finish_key();
    } => &mut made),
    subject!(VERIFIES, "masked::Cmac", Aes, |key, rng| Aes::with_key(key, rng), cmac),
    subject!(VERIFIES, "masked::Ccm", Aes, |key, rng| Aes::with_key(key, rng), ccm),
];
