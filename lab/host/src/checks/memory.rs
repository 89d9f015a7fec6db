//! How much memory each type takes, and what it leaves there, on the worst of the back ends.
//!
//! A dropped value must read as zeros, and key setup must leave nothing that depends on the key.
//! Encryption may spill registers, but must not copy a key schedule, and a batch of Rijndael must not
//! leave the key itself. After `with_clean_stack`, nothing at all may remain.

use std::hint::black_box;

use aes_finalists::cipher::KeyInit;
use aes_finalists::masking::MaskRng;
use aes_finalists::{Aes256, BlockCipher, Rijndael};
use anyhow::Result;
use catalogue::Batches;
use probes::Stack;
use rand_core::Rng;
use results::Report;
use subjects::{Direction, Kind, Setup, Subject, USUAL, crypt_blocks, held, lend, subject};

use super::KEY_SETUP_ONLY;
use super::backend::Backend;
use super::random::random_bytes;
use super::residue::{self, Residue};

/// The most bytes of stored key material that one call may spill: what 16 vector registers hold.
const MOST_SPILLED: usize = 512;

pub fn run(subjects: &[&Subject]) -> Result<()> {
    let backends = Vec::from_iter(Backend::all());
    println!("Bytes. Left on the stack: words of the key or subkeys / all that the key affects.\n");
    let mut report =
        Report::new(["type", "size", "stack", "unwiped by drop", "left by setup", "left by use"]);
    for subject in
        subjects.iter().copied().chain([&GENERATOR, &FIXED_KEY, &KEY_INIT, &MOVED, &CARELESS])
    {
        let (mut setup, mut used, mut unwiped) = (Residue::default(), Residue::default(), 0);
        let mut cleaned = Residue::default();
        for backend in &backends {
            backend.select();
            cleaned.of_clean_job(subject, subject.message_lengths().last().unwrap_or(0));
            for &key_length in subject.key_lengths {
                setup.of_setup(subject, key_length);
            }
            for length in subject.message_lengths().filter(|_| !KEY_SETUP_ONLY) {
                used.of_use(subject, Direction::Encrypt, length);
                used.of_use(subject, Direction::Decrypt, length);
            }
            unwiped = unwiped.max(residue::unwiped(subject));
        }

        let depth = setup.depth.max(used.depth);
        let budget = subject.stack_kib;
        if depth > budget * 1024 {
            report.fail(subject.name, format!("it takes over {budget} KiB of stack"));
        }
        if cleaned.key_dependent > 0 {
            report.fail(subject.name, "`with_clean_stack` leaves secrets");
        }
        if used.key_material > MOST_SPILLED {
            report.fail(subject.name, "using it copies its key material to the stack");
        }
        if subject.name == CARELESS.name {
            let missed_use = used.key_material == 0 && !KEY_SETUP_ONLY;
            if unwiped == 0 || setup.key_material == 0 || missed_use {
                report.fail(subject.name, "a control, and it passed");
            }
        } else if unwiped > 0 {
            report.fail(subject.name, "dropping it does not wipe it");
        } else if setup.key_dependent > 0 && subject.setup == Setup::Clean {
            report.fail(subject.name, "key setup leaves secrets on the stack");
        }

        let figures = [subject.size, depth, unwiped].map(|bytes| bytes.to_string());
        let mut left = [setup, used].map(|r| format!("{} / {}", r.key_material, r.key_dependent));
        if KEY_SETUP_ONLY {
            left[1] = "not run".into();
        }
        report.row(subject.name, [&figures[..], &left].concat());
    }
    for backend in &backends {
        backend.select();
        check_raw_key(&mut report);
    }
    report.finish()
}

/// Rijndael's first round key is the key itself, and so is a block of zeros once that is added.
fn check_raw_key(report: &mut Report) {
    let key = random_bytes(32, 1);
    let mut stack = Stack::new();
    let mut leaves_key = |job: &mut dyn FnMut()| {
        stack.run(job).windows(16).any(|bytes| bytes == &key[..16] || bytes == &key[16..])
    };
    if !leaves_key(&mut || _ = black_box(<[u8; 32]>::try_from(&key[..]))) {
        report.fail("a copy of the key", "a control, and it passed");
    }
    let cipher = Rijndael::with_key(&key).unwrap();
    let mut blocks = [[0; 16]; 70];
    let in_batch = (1..=blocks.len()).any(|count| {
        blocks.fill([0; 16]);
        leaves_key(&mut || cipher.encrypt_batch(&mut blocks[..count]))
            || leaves_key(&mut || cipher.decrypt_batch(&mut blocks[..count]))
    });
    if in_batch {
        report.fail("Rijndael", "a batch leaves the key itself on the stack");
    }
}

/// It ignores its key: the generator is the secret.
const GENERATOR: Subject =
    subject!(USUAL, "MaskRng", MaskRng, |_, rng| Ok(rng), |rng, _, bytes| rng.fill_bytes(bytes));

const DEFAULT: Subject = Subject { kind: Kind::Cipher(Batches::Lanes), ..USUAL };

const FIXED_KEY: Subject =
    subject!(DEFAULT, "Aes256", Aes256, |key, _| Aes256::with_key(key), |c, way, bytes| {
        crypt_blocks(c, way, bytes)
    });

const KEY_INIT: Subject = subject!(
    USUAL,
    "Aes256, by `KeyInit`",
    Aes256,
    |key, _| { let mut cipher = Aes256::new(key.try_into().unwrap()); } => &mut cipher,
    |cipher: &mut Aes256, way, bytes| crypt_blocks(cipher, way, bytes)
);

const MOVED: Subject = subject!(
    Subject { setup: Setup::Moves, ..USUAL },
    "Rijndael, moved by `?`",
    Rijndael,
    |key, _| { let mut cipher = Rijndael::with_key(key)?; } => &mut cipher,
    |cipher: &mut Rijndael, way, bytes| crypt_blocks(cipher, way, bytes)
);

/// It copies its key to the stack, and does not wipe itself.
struct Careless([u8; 32]);

const CARELESS: Subject = subject!(
    USUAL,
    "a careless type (control)",
    Careless,
    |key, _| Ok(Careless(black_box(key.try_into().unwrap()))),
    |careless, _, _| _ = black_box(careless.0)
);
