//! What every type must do.

use aes_finalists::Error;
use cipher::{BlockCipherEncrypt, KeyInit};
use proptest::prelude::*;

use super::{Definition, Kind, Subject, VECTOR_BATCH, bytes, keys};
use crate::support::cipher::Cipher;
use crate::support::cipher::Direction::{Decrypt, Encrypt};
use crate::support::vectors::{BUNDLED, PUBLISHED, Vector};
use crate::support::{backend_name, rng, runner};

/// No kernel takes more blocks in one pass than a register has bits. One bound for all types stays
/// right when a kernel changes.
fn widest_pass() -> usize {
    match backend_name().as_str() {
        "portable" | "ssse3" | "neon" => 128,
        "avx2" => 256,
        _ => 512,
    }
}

impl Kind {
    /// Enough blocks to fill the widest pass.
    fn full_batch(self) -> usize {
        match self {
            Self::Batched => widest_pass(),
            Self::Table | Self::Compact | Self::Masked => 3,
            Self::MaskedOnVectors if backend_name() == "portable" => 3,
            Self::MaskedOnVectors => VECTOR_BATCH,
        }
    }

    /// Up to two full passes and a bit: every length up to one, and then those near the end of a
    /// narrower pass.
    fn batch_lengths(self) -> Vec<usize> {
        let full = self.full_batch();
        if full == VECTOR_BATCH {
            // These are too slow for so many. Each width gets a full pass, and its emptiest.
            let near_passes =
                (4..=widest_pass().ilog2()).flat_map(|bits| [0, 1].map(|more| (1 << bits) + more));
            return (0..=9)
                .chain([18, 19])
                .chain(near_passes)
                .chain([2 * widest_pass() - 1])
                .collect();
        }
        let is_chosen = |len: &usize| *len < full.max(10) || matches!(len % 32, 31 | 0 | 1 | 3);
        (0..=2 * full + 3).filter(is_chosen).collect()
    }

    /// How many iterations of published vectors it gets.
    fn iterations(self) -> usize {
        match self {
            Self::Table => 2_000_000,
            Self::Batched | Self::Compact => 50_000,
            Self::Masked | Self::MaskedOnVectors => 1000,
        }
    }
}

fn vectors_of<'v>(definition: &Definition, all: &'v [Vector]) -> Vec<&'v Vector> {
    let applies = |vector: &&Vector| {
        vector.cipher == definition.name
            && vector.plaintext.len() == definition.block_len
            && (definition.is_key_length)(vector.key.len())
    };
    all.iter().filter(applies).collect()
}

pub fn known_answers(subject: &Subject) {
    let vectors = vectors_of(&subject.definition, &BUNDLED);
    assert!(vectors.len() >= 3, "too few known answers");
    for vector in vectors {
        let cipher = (subject.with_key)(&vector.key).unwrap();
        vector.check(&*cipher);
        vector.check_in_batch(&*cipher, subject.kind.full_batch());
    }
}

/// Checks every vector of one iteration. The iterated ones add up to millions of blocks, so it
/// checks a scattered sample of them, the same on every run.
pub fn published_vectors(subject: &Subject) {
    /// A prime above any count of vectors, so that its multiples visit them all.
    const STRIDE: u64 = 1_000_003;

    let vectors = vectors_of(&subject.definition, &PUBLISHED).into_iter();
    let (single, iterated): (Vec<_>, Vec<_>) = vectors.partition(|vector| vector.iterations == 1);
    assert!(!single.is_empty(), "the folder has no vector for this type");
    for (index, vector) in single.iter().enumerate() {
        let cipher = (subject.with_key)(&vector.key).unwrap();
        vector.check(&*cipher);
        if index % 64 == 0 {
            vector.check_in_batch(&*cipher, subject.kind.full_batch());
        }
    }

    let (total, mut budget, mut done) = (iterated.len() as u64, subject.kind.iterations(), 0);
    for vector in (0..total).map(|i| iterated[(i * STRIDE % total) as usize]) {
        if let Some(rest) = budget.checked_sub(vector.iterations) {
            vector.check(&*(subject.with_key)(&vector.key).unwrap());
            (budget, done) = (rest, done + 1);
        }
    }
    assert!(done > 0 || total == 0, "no iterated vector is short enough");
    println!("all {} single vectors, {done} of {total} iterated", single.len());
}

pub fn inverts_and_agrees_with_the_reference(subject: &Subject) {
    let definition = &subject.definition;
    runner(48)
        .run(&(keys(definition.key_lengths()), bytes(definition.block_len)), |(key, plaintext)| {
            let cipher = (subject.with_key)(&key).unwrap();
            let mut block = cipher.encrypted(&plaintext);
            prop_assert_eq!(&block, &(definition.reference)(&key).encrypted(&plaintext));
            cipher.crypt(Decrypt, &mut block);
            prop_assert_eq!(block, plaintext);
            Ok(())
        })
        .unwrap();
}

/// With distinct blocks in every lane.
pub fn batches_equal_single_calls(subject: &Subject) {
    let rng = &mut rng::seeded(2);
    let (key_lengths, block_len) = (subject.definition.key_lengths(), subject.definition.block_len);
    let counts = subject.kind.batch_lengths();
    let plaintext = rng::bytes(counts.last().unwrap() * block_len, rng);
    let key = rng::bytes(key_lengths[key_lengths.len() / 2], rng);
    let cipher = (subject.with_key)(&key).unwrap();
    let mut ciphertext = plaintext.clone();
    ciphertext.chunks_mut(block_len).for_each(|block| cipher.crypt(Encrypt, block));

    for count in counts {
        let (mut blocks, len) = (plaintext.clone(), count * block_len);
        cipher.crypt_batch(Encrypt, &mut blocks[..len]);
        assert!(blocks[..len] == ciphertext[..len], "encrypting {count} blocks");
        assert!(blocks[len..] == plaintext[len..], "wrote past {count} blocks");
        cipher.crypt_batch(Decrypt, &mut blocks[..len]);
        assert!(blocks == plaintext, "decrypting {count} blocks");
    }
}

pub fn takes_exactly_the_legal_key_lengths(subject: &Subject) {
    let (definition, rng) = (&subject.definition, &mut rng::seeded(3));
    let (zeros, longest) = (vec![0; definition.block_len], definition.longest_key());
    for len in (0..=300).chain([1 << 16, (1 << 16) + 16]) {
        let key = rng::bytes(len, rng);
        match (subject.with_key)(&key) {
            Ok(cipher) => {
                assert!((definition.is_key_length)(len), "took a key of {len} bytes");
                let expected = (definition.reference)(&key).encrypted(&zeros);
                assert_eq!(cipher.encrypted(&zeros), expected, "key of {len} bytes");
            }
            Err(error) => {
                assert!(!(definition.is_key_length)(len), "refused {len} bytes");
                assert!(matches!(error, Error::KeyLength { given, .. } if given == len));
                let message = error.to_string();
                assert!(message.contains(&format!("given {len} bytes")), "{message}");
                assert!(message.contains(&format!("to {longest} bytes")), "{message}");
            }
        }
    }
}

pub fn debug_shows_no_secret(subject: &Subject) {
    let debug = |byte| format!("{:#?}", (subject.with_key)(&[byte; 16]).unwrap());
    assert_eq!(debug(0x11), debug(0xc7));
}

pub fn a_clone_works_on_another_thread(
    subject: &Subject,
    clone_with_key: fn(&[u8]) -> Box<dyn Cipher + Send>,
) {
    let (key, block) = ([9; 16], vec![1; subject.definition.block_len]);
    let expected = (subject.definition.reference)(&key).encrypted(&block);
    let clone = clone_with_key(&key);
    assert_eq!(std::thread::spawn(move || clone.encrypted(&block)).join().unwrap(), expected);
}

/// Compares the reference, with which all variants agree, with a RustCrypto crate.
pub fn agrees_with<C>(definition: Definition, key_lengths: impl IntoIterator<Item = usize>)
where
    C: KeyInit + BlockCipherEncrypt,
{
    compare(definition, key_lengths.into_iter().collect(), |key, block| {
        C::new_from_slice(key).unwrap().encrypt_block(block.try_into().unwrap());
    });
}

fn compare(definition: Definition, key_lengths: Vec<usize>, encrypt: fn(&[u8], &mut [u8])) {
    runner(256)
        .run(&(keys(key_lengths), bytes(definition.block_len)), |(key, mut block)| {
            let ours = (definition.reference)(&key).encrypted(&block);
            encrypt(&key, &mut block);
            prop_assert_eq!(ours, block);
            Ok(())
        })
        .unwrap();
}
