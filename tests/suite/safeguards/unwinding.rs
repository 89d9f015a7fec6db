//! A panic skips no wipe. Each job runs under two keys, and the two stacks are compared.

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use aes_finalists::modes::Ctr;
use aes_finalists::{BlockCipher, Serpent, rc6, with_clean_stack};
use probes::Stack;

use crate::support::rng::{self, Masks};

/// The unwinder saves a few registers on the stack.
const REGISTERS: usize = 64;

/// How many bytes of the stack depend on the key once `job` has panicked.
fn left_by(job: impl Fn(&[u8])) -> usize {
    let (mut stack, mut key) = (Stack::new(), [0; 255]);
    let [_warm_up, first, again, other] = [0, 1, 1, 2].map(|seed| {
        key.copy_from_slice(&rng::bytes(255, &mut rng::seeded(seed)));
        let run = &mut || assert!(catch_unwind(AssertUnwindSafe(|| job(&key))).is_err());
        stack.run(run).to_vec()
    });
    // What differs under the same key, such as an address on the heap, does not count.
    let bytes = first.iter().rev().zip(again.iter().rev()).zip(other.iter().rev());
    bytes.filter(|((first, again), other)| first == again && again != other).count()
}

fn give_up() -> ! {
    resume_unwind(Box::new(()))
}

fn move_a_cipher_and_panic(key: &[u8]) {
    black_box(black_box(Serpent::with_key(&key[..32])).unwrap());
    give_up();
}

#[test]
fn with_clean_stack_wipes_after_a_panic() {
    assert!(left_by(move_a_cipher_and_panic) > REGISTERS, "the control left nothing");
    assert_eq!(left_by(|key| with_clean_stack(|| move_a_cipher_and_panic(key))), 0);
}

#[test]
fn a_mode_wipes_its_keystream_if_the_cipher_panics() {
    struct Failing<'k>(&'k [u8]);

    impl BlockCipher for Failing<'_> {
        fn encrypt(&self, _: &mut [u8; 16]) {
            give_up();
        }

        fn decrypt(&self, _: &mut [u8; 16]) {
            give_up();
        }

        fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
            blocks.as_flattened_mut().fill(self.0[0]);
            black_box(blocks);
            give_up();
        }
    }

    let left = left_by(|key| Ctr::new(Failing(key), &[0; 16]).apply(&mut [0; 8192]));
    assert!(left <= REGISTERS, "{left} bytes");
}

#[test]
fn a_masked_key_schedule_is_wiped_if_the_generator_panics() {
    // With fewer shares, the unwinder's own frames would overwrite all the words of the key.
    let left =
        left_by(|key| drop(rc6::Masked::<8, _>::with_key(key, Masks::panicking_after(20_000))));
    assert!(left <= REGISTERS, "{left} bytes");
}
