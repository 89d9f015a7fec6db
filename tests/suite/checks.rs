//! What every type must do.

use std::time::{Duration, Instant};

use aes_finalists::{BlockCipher, Error};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::vectors::{self, Vector};
use super::{Definition, Subject, rng};

/// A seeded property-test runner.
pub fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(2000);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

/// Keys of every legal length.
pub fn keys<const BLOCK: usize>(
    of: &Definition<BLOCK>,
) -> impl Strategy<Value = Vec<u8>> + use<BLOCK> {
    prop::sample::select(of.key_lengths())
        .prop_flat_map(|len| prop::collection::vec(any::<u8>(), len))
}

fn applies<const BLOCK: usize>(subject: &Subject<BLOCK>, vector: &Vector) -> bool {
    vector.cipher == subject.definition.name
        && vector.plaintext.len() == BLOCK
        && (subject.definition.is_key_length)(vector.key.len())
}

/// Checks a vector in both directions, block by block.
pub fn check_vector<const BLOCK: usize>(cipher: &dyn BlockCipher<BLOCK>, vector: &Vector) {
    let mut block: [u8; BLOCK] = vector.plaintext[..].try_into().unwrap();
    (0..vector.iterations).for_each(|_| cipher.encrypt(&mut block));
    assert_eq!(hex::encode(block), hex::encode(&vector.ciphertext), "encrypting {}", vector.origin);
    (0..vector.iterations).for_each(|_| cipher.decrypt(&mut block));
    assert_eq!(hex::encode(block), hex::encode(&vector.plaintext), "decrypting {}", vector.origin);
}

/// Checks a vector of one iteration through the widest kernel too.
fn check_vector_in_batch<const BLOCK: usize>(
    cipher: &dyn BlockCipher<BLOCK>,
    vector: &Vector,
    count: usize,
) {
    let mut blocks = vec![vector.plaintext[..].try_into().unwrap(); count];
    cipher.encrypt_batch(&mut blocks);
    assert!(
        blocks.iter().all(|block| block[..] == vector.ciphertext),
        "batch of {}",
        vector.origin
    );
    cipher.decrypt_batch(&mut blocks);
    assert!(blocks.iter().all(|block| block[..] == vector.plaintext), "batch of {}", vector.origin);
}

pub fn known_answers<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    let mut vectors = vectors::bundled();
    vectors.retain(|vector| applies(subject, vector));
    assert!(vectors.len() >= 3, "too few known answers");
    for vector in &vectors {
        let cipher = (subject.with_key)(&vector.key).unwrap();
        check_vector(&*cipher, vector);
        check_vector_in_batch(&*cipher, vector, subject.widest_batch);
    }
}

/// Checks every vector of one iteration. The iterated ones add up to millions of blocks, so it
/// checks an even sample of them: as many as fit in a few seconds, and at least one.
pub fn published_vectors<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    const ITERATED_BUDGET: Duration = Duration::from_secs(2);
    /// A prime above any count of vectors, so that its multiples visit them all, scattered.
    const STRIDE: u64 = 1_000_003;

    let vectors = vectors::published().iter().filter(|vector| applies(subject, vector));
    let (single, iterated): (Vec<_>, Vec<_>) = vectors.partition(|vector| vector.iterations == 1);
    assert!(!single.is_empty(), "the folder has no vector for this type");
    for (index, vector) in single.iter().enumerate() {
        let cipher = (subject.with_key)(&vector.key).unwrap();
        check_vector(&*cipher, vector);
        if index % 16 == 0 {
            check_vector_in_batch(&*cipher, vector, subject.widest_batch);
        }
    }

    let (start, total) = (Instant::now(), iterated.len() as u64);
    let mut done = 0;
    while done < total && (done == 0 || start.elapsed() < ITERATED_BUDGET) {
        let vector = iterated[(done * STRIDE % total) as usize];
        check_vector(&*(subject.with_key)(&vector.key).unwrap(), vector);
        done += 1;
    }
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let name = subject.definition.name;
    println!("{name} {test}: all {} single vectors, {done} of {total} iterated", single.len());
}

pub fn inverts_and_agrees_with_the_reference<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    let inputs = (keys(&subject.definition), any::<[u8; BLOCK]>());
    runner(48)
        .run(&inputs, |(key, plaintext)| {
            let cipher = (subject.with_key)(&key).unwrap();
            let (mut block, mut expected) = (plaintext, plaintext);
            cipher.encrypt(&mut block);
            (subject.definition.reference)(&key).encrypt(&mut expected);
            prop_assert_eq!(block, expected);
            cipher.decrypt(&mut block);
            prop_assert_eq!(block, plaintext);
            Ok(())
        })
        .unwrap();
}

/// Every length up to two of the widest batches and a bit, with distinct blocks in every lane.
pub fn batches_equal_single_calls<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    let rng = &mut rng::seeded(2);
    let lengths = subject.definition.key_lengths();
    let longest = 2 * subject.widest_batch + 3;
    let plaintext = rng::blocks::<BLOCK>(longest, rng);
    let key = rng::bytes(lengths[lengths.len() / 2], rng);
    let cipher = (subject.with_key)(&key).unwrap();
    let mut ciphertext = plaintext.clone();
    ciphertext.iter_mut().for_each(|block| cipher.encrypt(block));

    for count in 0..=longest {
        let mut blocks = plaintext.clone();
        cipher.encrypt_batch(&mut blocks[..count]);
        assert!(blocks[..count] == ciphertext[..count], "encrypting {count} blocks");
        assert!(blocks[count..] == plaintext[count..], "wrote past {count} blocks");
        cipher.decrypt_batch(&mut blocks[..count]);
        assert!(blocks == plaintext, "decrypting {count} blocks");
    }
}

pub fn takes_exactly_the_legal_key_lengths<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    let rng = &mut rng::seeded(3);
    for len in (0..=300).chain([1 << 16, (1 << 16) + 16]) {
        let key = rng::bytes(len, rng);
        match (subject.with_key)(&key) {
            Ok(cipher) => {
                assert!((subject.definition.is_key_length)(len), "took a key of {len} bytes");
                let (mut block, mut expected) = ([0; BLOCK], [0; BLOCK]);
                cipher.encrypt(&mut block);
                (subject.definition.reference)(&key).encrypt(&mut expected);
                assert_eq!(block, expected, "key of {len} bytes");
            }
            Err(error) => {
                assert!(!(subject.definition.is_key_length)(len), "refused {len} bytes");
                assert!(matches!(error, Error::KeyLength { given, .. } if given == len));
                let longest = *subject.definition.key_lengths().last().unwrap();
                let message = error.to_string();
                assert!(message.contains(&format!("given {len} bytes")), "{message}");
                assert!(message.contains(&format!("to {longest} bytes")), "{message}");
            }
        }
    }
}

pub fn debug_shows_no_secret<const BLOCK: usize>(subject: &Subject<BLOCK>) {
    assert_eq!((subject.debug)(&[0x11; 16]), (subject.debug)(&[0xc7; 16]));
}

pub fn a_clone_works_on_another_thread<C, const BLOCK: usize>(
    subject: &Subject<BLOCK>,
    with_key: fn(&[u8]) -> Result<C, Error>,
) where
    C: BlockCipher<BLOCK> + Clone + Send + Sync + zeroize::ZeroizeOnDrop + 'static,
{
    let key = [9; 16];
    let original = with_key(&key).unwrap();
    let clone = original.clone();
    drop(original);
    let mut block = [1; BLOCK];
    (subject.definition.reference)(&key).encrypt(&mut block);
    let thread = std::thread::spawn(move || {
        clone.decrypt(&mut block);
        block
    });
    assert_eq!(thread.join().unwrap(), [1; BLOCK]);
}
