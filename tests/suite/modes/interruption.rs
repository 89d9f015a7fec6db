//! The modes after a panic in a masked cipher's generator, which the caller has caught.

use std::panic::{AssertUnwindSafe, catch_unwind};

use aes_finalists::cipher::{StreamCipher, StreamCipherSeek};
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::{Serpent, serpent};

use super::message;
use crate::support::rng::Masks;

const KEY: [u8; 16] = *b"sixteen byte key";
const IV: [u8; 16] = [9; 16];

struct Bench {
    masks: Masks,
    masked: serpent::Masked<2, Masks>,
    plain: Serpent,
}

impl Bench {
    fn new() -> Self {
        let masks = Masks::seeded(1);
        let masked = serpent::Masked::with_key(&KEY, masks.clone()).unwrap();
        Self { masks, masked, plain: Serpent::with_key(&KEY).unwrap() }
    }

    /// Lets the generator run dry once, some way into `job`.
    fn interrupt<T>(&self, job: impl FnOnce(&mut [u8]) -> T) {
        self.masks.panic_once_after(5000);
        assert_eq!(panic_of(|| job(&mut [0; 9008])), "the generator has run dry");
    }
}

fn panic_of<T>(job: impl FnOnce() -> T) -> &'static str {
    *catch_unwind(AssertUnwindSafe(job)).err().expect("no panic").downcast().unwrap()
}

fn refuses<T>(job: impl FnOnce(&mut [u8]) -> T) {
    let mut bytes = message(32);
    assert_eq!(panic_of(|| job(&mut bytes)), "a panic interrupted this mode earlier");
    assert_eq!(bytes, message(32));
}

#[test]
fn masked_ctr_refuses_until_it_seeks() {
    let bench = Bench::new();
    let mut ctr = Ctr::new(&bench.masked, &IV);
    bench.interrupt(|bytes| ctr.apply(bytes));
    refuses(|bytes| ctr.apply(bytes));
    refuses(|bytes| ctr.clone().apply_keystream(bytes));
    refuses(|_| ctr.current_pos::<u64>());

    let (mut bytes, mut expected) = (message(50), message(50));
    ctr.seek(5);
    ctr.apply(&mut bytes[5..]);
    Ctr::new(&bench.plain, &IV).apply(&mut expected);
    assert_eq!(bytes[5..], expected[5..]);

    bench.interrupt(|bytes| bytes.iter().for_each(|_| ctr.seek(1)));
    refuses(|bytes| ctr.apply(bytes));
}

#[test]
fn masked_cbc_refuses() {
    let bench = Bench::new();
    for step in [Cbc::encrypt, Cbc::decrypt] {
        let mut cbc = Cbc::new(&bench.masked, &IV);
        bench.interrupt(|bytes| step(&mut cbc, bytes));
        refuses(|bytes| cbc.encrypt(bytes));
        refuses(|bytes| cbc.decrypt(bytes));
    }
}

#[test]
fn masked_gcm_and_xts_keep_no_state_and_go_on() {
    let bench = Bench::new();
    let (mut bytes, nonce) = (message(40), [1; 12]);

    let gcm = Gcm::new(&bench.masked);
    bench.interrupt(|bytes| gcm.seal(&nonce, b"", bytes));
    let tag = gcm.seal(&nonce, b"", &mut bytes).unwrap();
    Gcm::new(&bench.plain).open(&nonce, b"", &mut bytes, &tag).unwrap();

    let xts = Xts::new(&bench.masked, &bench.masked);
    bench.interrupt(|bytes| xts.encrypt(1, bytes));
    xts.encrypt(1, &mut bytes).unwrap();
    Xts::new(&bench.plain, &bench.plain).decrypt(1, &mut bytes).unwrap();
    assert_eq!(bytes, message(40));
}
