//! Compares the default types, the modes and the masked batches with `Table`, on an emulated AVX-512.

#![no_std]
#![no_main]

mod machine;

use core::fmt::{Debug, Write};

use aes_finalists::masking::MaskRng;
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::rand_core::Rng;
use aes_finalists::{BlockCipher, mars, rc6, rijndael, serpent, twofish};
use ghash::{GHash, universal_hash::UniversalHash};
use machine::Console;

const LEN: usize = 2400;
const KEY: &[u8] = b"a key of thirty-two bytes in all";
const IV: [u8; 16] = [0xfe; 16];

fn message() -> [u8; LEN] {
    core::array::from_fn(|i| ((i as u32).wrapping_mul(0x9e37_79b9) >> 24) as u8)
}

/// `job` does the same under both ciphers, and leaves the same bytes alone.
fn agree<C: ?Sized>(name: &str, ciphers: [&C; 2], len: usize, job: impl Fn(&C, &mut [u8])) {
    let [ours, expected] = ciphers.map(|cipher| {
        let mut bytes = message();
        job(cipher, &mut bytes[..len]);
        bytes
    });
    assert!(ours == expected, "{name} differs on {len} bytes");
}

fn check_batches<const BLOCK: usize>(
    cipher: &(impl BlockCipher<BLOCK> + Debug),
    table: &dyn BlockCipher<BLOCK>,
) {
    let ciphers = [cipher, table];
    for len in (0..=66).chain([129, 149]).map(|count| LEN.min(count * BLOCK)) {
        agree("encryption", ciphers, len, |c, bytes| c.encrypt_batch(bytes.as_chunks_mut().0));
        agree("decryption", ciphers, len, |c, bytes| c.decrypt_batch(bytes.as_chunks_mut().0));
    }
    writeln!(Console, "guest: {cipher:?}").unwrap();
}

/// The tag of a ciphertext, with the hash from the `ghash` crate.
fn gcm_tag(table: &dyn BlockCipher, aad: &[u8], ciphertext: &[u8]) -> [u8; 16] {
    let (mut key, mut counter) = ([0; 16], IV);
    table.encrypt(&mut key);
    let mut hash = GHash::new(&key.into());
    let lengths = [aad, ciphertext].map(|string| (8 * string.len() as u64).to_be_bytes());
    for string in [aad, ciphertext, lengths.as_flattened()] {
        hash.update_padded(string);
    }
    let mut tag = hash.finalize().0;
    counter[12..].copy_from_slice(&[0, 0, 0, 1]);
    Ctr::new(table, &counter).apply(&mut tag);
    tag
}

fn check_modes(ciphers: [&dyn BlockCipher; 2]) {
    let aad = message();
    for len in (16..1200).step_by(13) {
        let (whole, aad) = (len / 16 * 16, &aad[..len % 333]);
        agree("CTR", ciphers, len, |c, bytes| Ctr::new(c, &IV).apply(bytes));
        agree("XTS", ciphers, len, |c, bytes| Xts::new(c, c).encrypt(9, bytes).unwrap());
        agree("XTS back", ciphers, len, |c, bytes| Xts::new(c, c).decrypt(9, bytes).unwrap());
        agree("CBC", ciphers, whole, |c, bytes| Cbc::new(c, &IV).decrypt(bytes).unwrap());
        agree("GCM", ciphers, len, |c, bytes| {
            let tag = Gcm::new(c).seal(&IV[..12], aad, bytes).unwrap();
            assert!(tag == gcm_tag(ciphers[1], aad, bytes), "GCM's tag differs on {len} bytes");
        });
    }
}

fn generator() -> MaskRng {
    let (bytes, mut start) = (message(), 0);
    let source = |seed: &mut [u8]| {
        start += seed.len();
        seed.copy_from_slice(&bytes[start..][..seed.len()]);
        Ok::<_, ()>(())
    };
    MaskRng::from_fn(source).unwrap()
}

/// A long request shares work among its steps, and must give what short ones do.
fn check_generator() {
    let [long, short] = [2048, 512].map(|len| {
        let (mut rng, mut bytes) = (generator(), [0; 2048]);
        bytes.chunks_mut(len).for_each(|part| rng.fill_bytes(part));
        bytes
    });
    assert!(long == short, "the generator's steps differ");
}

/// The batch is long enough for the widest pass of any cipher.
fn check_masked(cipher: &dyn BlockCipher, table: &dyn BlockCipher) {
    let plain: [_; 509] = core::array::from_fn(|i| (i as u128 * 0x9e37_79b9).to_le_bytes());
    let (mut ours, mut expected) = (plain, plain);
    cipher.encrypt_batch(&mut ours);
    table.encrypt_batch(&mut expected);
    assert!(ours == expected, "masked encryption differs");
    cipher.decrypt_batch(&mut ours);
    assert!(ours == plain, "masked decryption differs");
}

fn main() {
    // The control, since comparisons go through this program's own `bcmp`.
    let mut changed = message();
    changed[LEN - 1] ^= 1;
    assert!(core::hint::black_box(changed) != message());

    macro_rules! check {
        ($default:ty, $table:ty) => {
            check_batches(&<$default>::with_key(KEY).unwrap(), &<$table>::with_key(KEY).unwrap())
        };
    }
    check!(rijndael::Rijndael, rijndael::Table);
    check!(rijndael::wide::Rijndael<32>, rijndael::wide::Table<32>);
    // Bochs 2.7 complements the results of GFNI's affine maps, which the other ciphers use.
    cpufeatures::new!(has_gfni, "gfni");
    if !has_gfni::get() {
        check!(serpent::Serpent, serpent::Table);
        check!(twofish::Twofish, twofish::Table);
        check!(rc6::Rc6, rc6::Table);
        check!(mars::Mars, mars::Table);
        macro_rules! check_masked {
            ($($cipher:ident)*) => {$(check_masked(
                &$cipher::Masked::<2>::with_key(KEY, generator()).unwrap(),
                &$cipher::Table::with_key(KEY).unwrap(),
            );)*};
        }
        check_masked!(rijndael serpent twofish rc6 mars);
    }
    check_generator();
    for key in [&KEY[..16], KEY] {
        let table = rijndael::Table::with_key(key).unwrap();
        check_modes([&rijndael::Rijndael::with_key(key).unwrap(), &table]);
    }
    writeln!(Console, "guest: passed").unwrap();
}
