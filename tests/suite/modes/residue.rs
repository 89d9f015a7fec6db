//! What the modes leave on the stack, in an optimised build.

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use aes_finalists::cipher::KeyInit;
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::{BlockCipher, Rijndael, Serpent, Serpent256};
use probes::Stack;

use super::message;

/// Whether any of `secrets` is on the stack after `job`.
fn leaves(secrets: &[[u8; 8]], mut job: impl FnMut()) -> bool {
    Stack::new().run(&mut job).windows(8).any(|bytes| secrets.iter().any(|secret| secret == bytes))
}

fn halves(blocks: &[[u8; 16]]) -> &[[u8; 8]] {
    blocks.as_flattened().as_chunks().0
}

fn schedule(key: &[u8]) -> [[u8; 8]; 66] {
    // SAFETY: the type is its round keys, with no padding.
    unsafe { std::mem::transmute(Serpent::with_key(key).unwrap()) }
}

#[test]
fn constructors_leave_no_copy_of_a_cipher() {
    let key = message(64);
    let secrets = [schedule(&key[..32]), schedule(&key[32..])].concat();
    let cipher = |half: usize| Serpent256::new(key[32 * half..][..32].try_into().unwrap());

    assert!(!leaves(&secrets, || _ = black_box(&Serpent256::new_from_slice(&key[..32]))));
    assert!(!leaves(&secrets, || _ = black_box(&Gcm::new(cipher(0)))), "Gcm");
    assert!(
        !leaves(&secrets, || _ = black_box(&<Gcm<Serpent256>>::new_from_slice(&key[..32]))),
        "KeyInit"
    );
    assert!(!leaves(&secrets, || _ = black_box(&Ctr::new(cipher(0), &[0; 16]))), "Ctr");
    assert!(!leaves(&secrets, || _ = black_box(&Cbc::new(cipher(0), &[0; 16]))), "Cbc");
    assert!(!leaves(&secrets, || _ = black_box(&Xts::new(cipher(0), cipher(1)))), "Xts");
    for key in [key.clone(), key[..32].repeat(2)] {
        assert!(!leaves(&secrets, || _ = black_box(&Xts::with_key(&key, Serpent::with_key))));
    }

    let careless: fn(_) -> _ = black_box(Some);
    assert!(leaves(&secrets, || _ = black_box(&careless(cipher(0)))), "the control");
}

#[test]
fn gcm_leaves_no_hash_key() {
    let (aes, serpent) =
        (Rijndael::with_key(&[7; 16]).unwrap(), Serpent::with_key(&[7; 16]).unwrap());
    for cipher in [&aes as &dyn BlockCipher, &serpent] {
        let mut key = [0; 16];
        cipher.encrypt(&mut key);
        // The multipliers work with the key's bytes reversed, and times x.
        let value = u128::from_be_bytes(key);
        let times_x = (value << 1) ^ ((value >> 127) * (0xc2 << 120 | 1));
        let forms = [key, value.to_le_bytes(), times_x.to_le_bytes()];
        let secrets = halves(&forms);

        assert!(!leaves(secrets, || _ = black_box(&Gcm::new(cipher))));
        let gcm = Gcm::new(cipher);
        for (nonce, len) in [(12, 0), (12, 77), (12, 1500), (13, 1500)] {
            let (nonce, mut bytes, mut tag) = (message(nonce), message(len), [0; 16]);
            assert!(!leaves(secrets, || tag = gcm.seal(&nonce, b"header", &mut bytes).unwrap()));
            assert!(!leaves(secrets, || gcm.open(&nonce, b"header", &mut bytes, &tag).unwrap()));
        }
        assert!(leaves(secrets, || _ = black_box(key)), "the control");
    }
}

/// The first round key is the key itself, and so is a block of zeros once that is added.
#[test]
fn the_modes_over_aes_leave_no_key() {
    let key = *b"sixteen byte key";
    let (cipher, keys) = (Rijndael::with_key(&key).unwrap(), [key]);
    let gcm = Gcm::new(&cipher);
    for len in [16, 48, 112, 208, 1504] {
        let leaves_key = |job: &dyn Fn(&mut [u8])| {
            let mut zeros = vec![0; len];
            leaves(halves(&keys), || job(&mut zeros))
        };
        assert!(!leaves_key(&|bytes| Ctr::new(&cipher, &[0; 16]).apply(bytes)));
        assert!(!leaves_key(&|bytes| Cbc::new(&cipher, &[0; 16]).encrypt(bytes).unwrap()));
        assert!(!leaves_key(&|bytes| _ = black_box(gcm.seal(&[0; 12], b"", bytes))));
        assert!(leaves_key(&|_| _ = black_box(key)), "the control");
    }
}

/// Fills a batch with [`Self::KEYSTREAM`], and then unwinds.
struct Failing;

impl Failing {
    const KEYSTREAM: [u8; 16] = *b"secret keystream";
}

impl BlockCipher for Failing {
    fn encrypt(&self, _: &mut [u8; 16]) {}

    fn decrypt(&self, _: &mut [u8; 16]) {}

    fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        // Byte by byte, since `fill` may take a copy on this frame.
        for (byte, keystream) in
            blocks.as_flattened_mut().iter_mut().zip(Self::KEYSTREAM.iter().cycle())
        {
            *byte = black_box(*keystream);
        }
        black_box(blocks);
        resume_unwind(Box::new(()));
    }
}

#[test]
fn unwinding_wipes_keystream_and_tweaks() {
    let leaves_keystream = |job: &mut dyn FnMut(&mut [u8])| {
        let mut bytes = vec![0; 1024];
        let caught = || assert!(catch_unwind(AssertUnwindSafe(|| job(&mut bytes))).is_err());
        leaves(halves(&[Failing::KEYSTREAM]), caught)
    };
    assert!(!leaves_keystream(&mut |bytes| Ctr::new(Failing, &[0; 16]).apply(bytes)));
    assert!(!leaves_keystream(&mut |bytes| _ = Gcm::new(Failing).seal(&[0; 12], b"", bytes)));
    assert!(!leaves_keystream(
        &mut |bytes| _ = Xts::new(Failing, Failing).encrypt_sectors(0, 16, bytes)
    ));
    assert!(leaves_keystream(&mut |_| Failing.encrypt_batch(&mut [[0; 16]; 512])), "the control");
}
