//! Ciphers behind pointers, trait objects and `Adapter`. Each must keep its batches.

use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use aes_finalists::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, consts::U16};
use aes_finalists::modes::Xts;
use aes_finalists::{Adapter, BlockCipher, Serpent};

use super::{Spy, message};

fn serpent(key: u8) -> Serpent {
    Serpent::with_key(&[key; 16]).unwrap()
}

#[test]
fn wrappers_forward_every_method() {
    let spy = Spy::default();
    let spies: [&dyn BlockCipher; 4] = [
        &Box::new(&spy),
        &Rc::new(&spy),
        &Arc::<dyn BlockCipher>::from(Box::new(&spy) as Box<dyn BlockCipher>),
        &Adapter(&spy),
    ];
    for wrapper in spies {
        wrapper.encrypt_batch(&mut [[0; 16]; 70]);
        wrapper.decrypt_batch(&mut [[0; 16]; 3]);
        assert_eq!(spy.calls(), [70, 3]);
    }

    let wrapped = Adapter(Box::new(Rc::new(Arc::new(serpent(1)))));
    let mut blocks = [[5; 16]; 3];
    wrapped.encrypt_batch(&mut blocks);
    serpent(1).decrypt(&mut blocks[0]);
    wrapped.decrypt(&mut blocks[1]);
    wrapped.decrypt_batch(&mut blocks[2..]);
    assert_eq!(blocks, [[5; 16]; 3]);
    wrapped.encrypt(&mut blocks[0]);
    serpent(1).decrypt(&mut blocks[0]);
    assert_eq!(blocks[0], [5; 16]);
}

#[test]
fn xts_over_boxed_ciphers_moves_to_another_thread() {
    let data: Box<dyn BlockCipher + Send + Sync> = Box::new(serpent(1));
    let tweak: Arc<dyn BlockCipher + Send + Sync> = Arc::new(serpent(2));
    let (xts, mut sector) = (Xts::new(data, tweak), message(512));
    let mut sector = thread::spawn(move || xts.encrypt(3, &mut sector).map(|()| sector))
        .join()
        .unwrap()
        .unwrap();
    Xts::new(serpent(1), serpent(2)).decrypt(3, &mut sector).unwrap();
    assert_eq!(sector, message(512));
}

/// Marks each block with the length of the batch that it came in.
struct Stamp;

impl BlockCipher for Stamp {
    fn encrypt(&self, block: &mut [u8; 16]) {
        block[0] = 1;
    }

    fn decrypt(&self, block: &mut [u8; 16]) {
        block[1] = 1;
    }

    fn encrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        let len = blocks.len() as u8;
        blocks.iter_mut().for_each(|block| block[0] = len);
    }

    fn decrypt_batch(&self, blocks: &mut [[u8; 16]]) {
        let len = blocks.len() as u8;
        blocks.iter_mut().for_each(|block| block[1] = len);
    }
}

#[test]
fn every_form_has_rustcryptos_traits() {
    fn check(cipher: impl BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt) {
        let mut blocks = [Array::default(); 7];
        cipher.encrypt_blocks(&mut blocks);
        cipher.decrypt_blocks(&mut blocks[..5]);
        assert_eq!(blocks[0][..2], [7, 5]);
    }
    check(&Stamp as &dyn BlockCipher);
    check(&Stamp as &(dyn BlockCipher + Send));
    check(&Stamp as &(dyn BlockCipher + Sync));
    check(&Stamp as &(dyn BlockCipher + Sync + Send));
    check(Adapter(Stamp));
    check(Adapter(Arc::new(Stamp) as Arc<dyn BlockCipher + Send + Sync>));
}
