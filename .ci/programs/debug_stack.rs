//! The stack of a debug build: each type under each mode, on each back end, as a user writes it.
//!
//! A job must fit the part of the stack that `with_clean_stack` promises to the crate, must give
//! its message back, and must leave nothing there. Words choose types by name.

use std::process::ExitCode;

use aes_finalists::lab::Backend;
use aes_finalists::masking::{Checked, MaskRng};
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::{BlockCipher, Error, rijndael, serpent, with_clean_stack};
use catalogue::{Cipher, Subject, Variant};
use probes::Stack;

/// What `with_clean_stack` wipes, less a margin for other variables of the job.
const LIMIT: usize = (112 - 4) << 10;

/// Takes a key of double length, and a message there and back.
type Job = fn(&[u8], &mut [u8]) -> Result<(), Error>;

trait FromKey: BlockCipher + Sized {
    fn from_key(key: &[u8]) -> Result<Self, Error>;
}

fn xts<C: FromKey>(key: &[u8], bytes: &mut [u8]) -> Result<(), Error> {
    let xts = Xts::with_key(key, C::from_key)?;
    xts.encrypt(5, bytes)?;
    xts.decrypt(5, bytes)
}

fn ctr<C: FromKey>(key: &[u8], bytes: &mut [u8]) -> Result<(), Error> {
    let mut ctr = Ctr::new(C::from_key(&key[..32])?, &[2; 16]);
    ctr.apply(bytes);
    ctr.seek(0);
    ctr.apply(bytes);
    Ok(())
}

fn gcm<C: FromKey>(key: &[u8], bytes: &mut [u8]) -> Result<(), Error> {
    let gcm = Gcm::new(C::from_key(&key[..32])?);
    let tag = gcm.seal(&[3; 12], b"a header", bytes)?;
    gcm.open(&[3; 12], b"a header", bytes, &tag)
}

fn cbc<C: FromKey>(key: &[u8], bytes: &mut [u8]) -> Result<(), Error> {
    let blocks = bytes.as_chunks_mut::<16>().0.as_flattened_mut();
    let cipher = C::from_key(&key[..32])?;
    Cbc::new(&cipher, &[4; 16]).encrypt(blocks)?;
    Cbc::new(cipher, &[4; 16]).decrypt(blocks)
}

const MODES: [&str; 4] = ["XTS", "CTR", "GCM", "CBC"];

macro_rules! jobs {
    (1, $subject:expr, $name:expr, $type:ty) => {
        jobs!(@ $subject, $name, $type, |key| <$type>::with_key(key))
    };
    (@ $subject:expr, $name:expr, $type:ty, |$key:ident| $make:expr) => {{
        #[allow(non_local_definitions, reason = "the list of types is an expression")]
        impl FromKey for $type {
            fn from_key($key: &[u8]) -> Result<Self, Error> {
                $make
            }
        }
        ($subject, $name, [xts::<$type> as Job, ctr::<$type>, gcm::<$type>, cbc::<$type>])
    }};
    ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
        jobs!(@ $subject, $name, $type, |key| <$type>::with_key(key, MaskRng::from_os()?))
    };
}

/// Between them, these reach each width of kernel.
fn message_lengths(subject: Subject) -> &'static [usize] {
    match subject.variant {
        Variant::Default => &[16, 81, 300, 1100],
        Variant::Bitsliced => &[16, 81, 1100],
        _ => &[33],
    }
}

/// What stays on the stack after `job` under the key that `seed` makes.
fn residue(stack: &mut Stack, job: Job, len: usize, seed: u8, cleans: bool) -> Vec<u8> {
    let key: [u8; 64] = std::array::from_fn(|i| (i as u8).wrapping_mul(seed) ^ seed);
    let mut buffer = [1; 1100];
    let bytes = &mut buffer[..len];
    let used = stack.run(&mut || match cleans {
        true => with_clean_stack(|| job(&key, bytes)).unwrap(),
        false => job(&key, bytes).unwrap(),
    });
    assert_eq!(buffer, [1; 1100], "the message did not come back");
    used.to_vec()
}

/// The depth of the job, and what is wrong with it.
fn check(stack: &mut Stack, job: Job, len: usize) -> (usize, Option<&'static str>) {
    let runs = [(37, false), (37, true), (101, true)];
    let [plain, first, second] = runs.map(|(seed, cleans)| residue(stack, job, len, seed, cleans));
    let fault = if plain.len() > LIMIT {
        Some("it takes too much stack")
    } else if first != second {
        Some("`with_clean_stack` leaves secrets")
    } else {
        None
    };
    (plain.len(), fault)
}

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    let (backends, stack) = (Vec::from_iter(Backend::all()), &mut Stack::new());
    let control = [37, 101].map(|seed| residue(stack, ctr::<aes_finalists::Rc6>, 16, seed, false));
    assert!(control[0] != control[1], "the control, without `with_clean_stack`, left nothing");

    // This is musl's default. An overflow aborts the program.
    let small = std::thread::Builder::new().stack_size(128 << 10);
    let job = || with_clean_stack(|| gcm::<aes_finalists::Serpent>(&[7; 32], &mut [0; 600]));
    small.spawn(job).unwrap().join().unwrap().unwrap();

    let checked = |cipher| Subject::new(cipher, Variant::Checked);
    let largest = [
        jobs!(
            4,
            checked(Cipher::Rijndael),
            "Checked<rijndael::Masked<4>>",
            Checked<rijndael::Masked<4>>
        ),
        jobs!(
            4,
            checked(Cipher::Serpent),
            "Checked<serpent::Masked<4>>",
            Checked<serpent::Masked<4>>
        ),
    ];
    let mut status = ExitCode::SUCCESS;
    for (subject, name, jobs) in catalogue::each_type!(jobs, MaskRng).into_iter().chain(largest) {
        if !words.iter().all(|word| name.contains(word)) {
            continue;
        }
        print!("{name:28}");
        for (mode, job) in MODES.into_iter().zip(jobs) {
            let mut deepest = 0;
            // Masked types have only scalar code here.
            let skipped = if subject.variant.is_masked() { backends.len() - 1 } else { 0 };
            for backend in &backends[skipped..] {
                backend.select();
                for &len in message_lengths(subject) {
                    let (depth, fault) = check(stack, job, len);
                    deepest = deepest.max(depth);
                    if let Some(fault) = fault {
                        eprintln!("{mode} over {name}, {len} bytes on {}: {fault}", backend.name);
                        status = ExitCode::FAILURE;
                    }
                }
            }
            print!("  {mode} {:3} KiB", deepest.div_ceil(1024));
        }
        println!();
    }
    status
}
