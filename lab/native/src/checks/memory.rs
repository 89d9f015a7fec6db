//! How much memory each type takes, and what it leaves there, on the worst of the back ends.
//!
//! A dropped value must read as zeros, and key setup must leave nothing that depends on the key.
//! What encryption spills, and what a move leaves in the caller's frame, is only reported, but a
//! batch of Rijndael must not leave the key itself.

use std::hint::black_box;

use aes_finalists::cipher::KeyInit;
use aes_finalists::masking::MaskRng;
use aes_finalists::{Aes256, BlockCipher, Error, Rijndael};
use anyhow::Result;
use rand_core::Rng;

use super::KEY_SETUP_ONLY;
use super::backend::Backend;
use super::catalogue::{MODE, lend, subject};
use super::random::random_bytes;
use super::report::Report;
use super::residue::{self, Residue};
use super::stack::Stack;
use super::subject::{Direction, Subject, Variant, crypt_blocks};

/// The most stack that one call may take, in KiB. For key setup, that includes the value itself,
/// and about 1 KiB of this program's.
fn stack_budget(variant: Variant) -> usize {
    match variant {
        Variant::Compact => 8,
        Variant::Table | Variant::Hardened | Variant::MaskedTable => 16,
        // Small builds come near this. The tests hold a build for speed to 40.
        Variant::Masked => 48,
        Variant::Default => 24,
        // A default type's, and the buffer of keystream.
        Variant::Mode => 24 + 8,
        Variant::Bitsliced => 144,
    }
}

pub fn run(subjects: &[&Subject]) -> Result<()> {
    let backends = Vec::from_iter(Backend::all());
    println!("Bytes. Left on the stack: words of the key or subkeys / all that the key affects.\n");
    let mut report =
        Report::new(["type", "size", "stack", "unwiped by drop", "left by setup", "left by use"]);
    for subject in
        subjects.iter().copied().chain([&GENERATOR, &FIXED_KEY, &KEY_INIT, &MOVED, &CARELESS])
    {
        let (mut setup, mut used, mut unwiped) = (Residue::default(), Residue::default(), 0);
        for backend in &backends {
            backend.select();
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
        let budget = stack_budget(subject.variant);
        if depth > budget * 1024 {
            report.fail(subject.name, format!("it takes over {budget} KiB of stack"));
        }
        // A mode takes its ciphers by value, so it starts with a move.
        let moves = subject.variant == Variant::Mode || subject.name == MOVED.name;
        if subject.name == CARELESS.name {
            let missed_use = used.key_material == 0 && !KEY_SETUP_ONLY;
            if unwiped == 0 || setup.key_material == 0 || missed_use {
                report.fail(subject.name, "a control, and it passed");
            }
        } else if unwiped > 0 {
            report.fail(subject.name, "dropping it does not wipe it");
        } else if setup.key_dependent > 0 && !moves {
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
    subject!(MODE, Masked, MaskRng, |_, rng| Ok(rng), |rng, _, bytes| rng.fill_bytes(bytes));

const FIXED_KEY: Subject =
    subject!(MODE, Default, Aes256, |key, _| Aes256::with_key(key), |c, way, bytes| {
        crypt_blocks(c, way, bytes)
    });

const KEY_INIT: Subject = Subject {
    name: "Aes256, by `KeyInit`",
    with_key: |key, _, body| {
        let mut cipher = Aes256::new(key.try_into().unwrap());
        lend(&mut cipher, |cipher, way, bytes| crypt_blocks(cipher, way, bytes), body);
        Ok(())
    },
    ..FIXED_KEY
};

const MOVED: Subject = Subject {
    name: "Rijndael, moved by `?`",
    variant: Variant::Default,
    size: size_of::<Rijndael>(),
    with_key: |key, _, body| {
        let mut cipher = Rijndael::with_key(key)?;
        lend(&mut cipher, |cipher, way, bytes| crypt_blocks(cipher, way, bytes), body);
        Ok(())
    },
    ..GENERATOR
};

/// It copies its key to the stack, and wipes itself with stores that the compiler removes.
struct Careless([u8; 32]);

impl Drop for Careless {
    fn drop(&mut self) {
        self.0 = [0; 32];
    }
}

const CARELESS: Subject = Subject {
    name: "a careless type (control)",
    ..subject!(
        MODE,
        Table,
        Careless,
        |key, _| Ok(Careless(black_box(key.try_into().unwrap()))),
        |careless, _, _| _ = black_box(careless.0)
    )
};
