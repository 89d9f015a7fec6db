//! What key setup and encryption leave on the stack.
//!
//! Each job runs twice, under two keys, with all else the same. Whatever then differs between
//! the two stacks depends on the key, in whichever form it holds it.

use std::arch::asm;
use std::collections::HashSet;

use aes_finalists::with_clean_stack;
use probes::Stack;
use subjects::{Direction, Live, Subject, seeded_masks};

use super::random::random_bytes;

/// Each figure counts bytes, and is the worst of all runs.
#[derive(Default)]
pub struct Residue {
    pub depth: usize,
    /// Whole words of the key, or of the key material in the value.
    pub key_material: usize,
    pub key_dependent: usize,
}

/// The key, and the bytes of the value that was made from it.
struct Secrets {
    key: Vec<u8>,
    value: Vec<u8>,
}

impl Secrets {
    fn new(subject: &Subject, key_length: usize) -> Self {
        Self { key: vec![0; key_length], value: vec![0; subject.size] }
    }

    fn rekey(&mut self, seed: u64) {
        let key = random_bytes(self.key.len(), seed);
        self.key.copy_from_slice(&key);
    }

    fn bytes(&self) -> Vec<u8> {
        [&self.value[..], &self.key].concat()
    }
}

struct Run {
    stack: Vec<u8>,
    secrets: Vec<u8>,
}

impl Residue {
    /// Sets up a key and drops the value.
    pub fn of_setup(&mut self, subject: &Subject, key_length: usize) {
        let (mut stack, mut secrets) = (Stack::new(), Secrets::new(subject, key_length));
        // Both runs copy one generator. A new one's padding could hold leftovers of the new key.
        let original = seeded_masks(1);
        self.compare(&mut |seed| {
            secrets.rekey(seed);
            let used = stack.run(&mut || {
                // SAFETY: a generator owns nothing but its own bytes.
                let masks = unsafe { std::ptr::read(&original) };
                subject.scope(&secrets.key, masks, &mut |live| {
                    copy_value(&live, &mut secrets.value);
                });
            });
            Run { stack: used.to_vec(), secrets: secrets.bytes() }
        });
    }

    /// Takes a message through a value that lives elsewhere.
    pub fn of_use(&mut self, subject: &Subject, direction: Direction, length: usize) {
        let (mut stack, mut secrets) = (Stack::new(), Secrets::new(subject, subject.longest_key()));
        let mut message = vec![0; length];
        self.compare(&mut |seed| {
            secrets.rekey(seed);
            message.copy_from_slice(&random_bytes(length, 0));
            let mut used = Vec::new();
            subject.scope(&secrets.key, seeded_masks(1), &mut |live| {
                used = stack.run(&mut || (live.crypt)(direction, &mut message)).to_vec();
                copy_value(&live, &mut secrets.value);
            });
            Run { stack: used, secrets: secrets.bytes() }
        });
    }

    /// Sets up a key, takes a message there and back, and drops the value, all in `with_clean_stack`.
    pub fn of_clean_job(&mut self, subject: &Subject, length: usize) {
        let (mut stack, mut secrets) = (Stack::new(), Secrets::new(subject, subject.longest_key()));
        let mut message = vec![0; length];
        self.compare(&mut |seed| {
            secrets.rekey(seed);
            let used = stack.run(&mut || {
                with_clean_stack(|| {
                    subject.scope(&secrets.key, seeded_masks(seed), &mut |live| {
                        (live.crypt)(Direction::Encrypt, &mut message);
                        (live.crypt)(Direction::Decrypt, &mut message);
                    });
                });
                spill_registers();
            });
            Run { stack: used.to_vec(), secrets: secrets.bytes() }
        });
    }

    fn compare(&mut self, run: &mut dyn FnMut(u64) -> Run) {
        let runs: Vec<_> = (1..=2).map(run).collect();
        let (a, b) = (&runs[0], &runs[1]);
        let words = a.secrets.chunks_exact(4).zip(b.secrets.chunks_exact(4));
        let pairs: HashSet<_> = words.filter(|(a, b)| a != b).collect();
        // A word counts if both runs left theirs in the same place, which rules out chance.
        let places = a.stack.windows(4).rev().zip(b.stack.windows(4).rev());
        let found: HashSet<_> = places.filter(|p| p.0 != p.1 && pairs.contains(p)).collect();
        let differing = a.stack.iter().rev().zip(b.stack.iter().rev()).filter(|(a, b)| a != b);
        self.depth = self.depth.max(a.stack.len());
        self.key_material = self.key_material.max(4 * found.len());
        self.key_dependent = self.key_dependent.max(differing.count());
    }
}

/// How many bytes of a value are not zero once it has been used and has gone out of scope.
/// Where it has public fields, only bytes that the key affects count.
pub fn unwiped(subject: &Subject) -> usize {
    let mut stack = Stack::new();
    let mut dropped = |seed| {
        let key = random_bytes(subject.longest_key(), seed);
        let (mut message, mut address) = (vec![0; subject.block], 0);
        let used = stack.run(&mut || {
            subject.scope(&key, seeded_masks(1), &mut |live| {
                (live.crypt)(Direction::Encrypt, &mut message);
                address = live.address.addr();
            });
        });
        used[address - used.as_ptr().addr()..][..subject.size].to_vec()
    };
    let wiped = if subject.has_public_fields { dropped(2) } else { vec![0; subject.size] };
    dropped(1).iter().zip(&wiped).filter(|(a, b)| a != b).count()
}

/// Puts the vector registers on the stack, as the arrival of a signal would.
#[inline(never)]
fn spill_registers() {
    #[repr(align(16))]
    struct Area([u8; 512]);

    let mut area = Area([0; _]);
    // SAFETY: the instruction writes at most 512 bytes, at an address that is aligned to 16.
    unsafe { asm!("fxsave [{}]", in(reg) area.0.as_mut_ptr(), options(nostack, preserves_flags)) };
}

/// Copies without a call, which would overwrite the top of what is to be searched.
fn copy_value(live: &Live, copy: &mut [u8]) {
    // SAFETY: the value is alive and as long as `copy`. Assembly may read its padding.
    unsafe {
        asm!(
            "rep movsb",
            inout("rsi") live.address => _, inout("rdi") copy.as_mut_ptr() => _,
            inout("rcx") copy.len() => _, options(nostack, preserves_flags),
        );
    }
}
