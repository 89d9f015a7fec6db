//! An implementation under test, and the work that it can be given.

use aes_finalists::BlockCipher;
use results::units;
use std::ops::{Deref, DerefMut};
use std::{fmt, hint::black_box, mem::ManuallyDrop, rc::Rc};
use stopwatch::Job;

/// The length of a message "in bulk".
pub const BULK: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Encrypt, Self::Decrypt];

    /// Runs `cipher` over the whole blocks of `bytes` in one batch.
    pub fn apply<const BLOCK: usize>(self, cipher: &dyn BlockCipher<BLOCK>, bytes: &mut [u8]) {
        match self {
            Self::Encrypt => cipher.encrypt_batch(bytes.as_chunks_mut().0),
            Self::Decrypt => cipher.decrypt_batch(bytes.as_chunks_mut().0),
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Encrypt => "encrypt",
            Self::Decrypt => "decrypt",
        })
    }
}

/// Calls work in place, so each waits for the last one on the same bytes, as in CBC.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// Building a cipher, without the wipe that dropping it would add.
    KeySetup,
    /// One call of `encrypt` or `decrypt`.
    Block(Direction),
    /// One call of `encrypt` among many on different blocks, which the core may overlap.
    UnchainedBlock,
    /// One batch call on so many bytes, rounded up to whole blocks.
    Batch(Direction, usize),
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::KeySetup => f.write_str("key setup"),
            Self::Block(direction) => write!(f, "{direction} one block"),
            Self::UnchainedBlock => f.write_str("encrypt one block, unchained"),
            Self::Batch(direction, bytes) => write!(f, "{direction} {}", units::length(bytes)),
        }
    }
}

/// Encrypts blocks under the key with a given index.
pub type Keyring<const BLOCK: usize = 16> = Box<dyn Fn(usize, &mut [[u8; BLOCK]])>;

/// A cipher type, known by its constructor.
#[derive(Clone)]
pub struct Contender<const BLOCK: usize = 16>(Rc<dyn Constructor<BLOCK>>);

impl<const BLOCK: usize> Contender<BLOCK> {
    pub fn new<C, E>(with_key: impl Fn(&[u8]) -> Result<C, E> + 'static) -> Self
    where
        C: BlockCipher<BLOCK> + 'static,
        E: fmt::Debug,
    {
        Self(Rc::new(move |key: &[u8]| with_key(key).expect("the parameters are legal")))
    }

    pub fn keyed(&self, key: &[u8]) -> Box<dyn BlockCipher<BLOCK>> {
        self.0.boxed(key)
    }

    /// Builds a cipher on the stack, lends it to `task` and drops it.
    pub fn with(&self, key: &[u8], mut task: impl FnMut(&dyn BlockCipher<BLOCK>)) {
        self.0.lend(key, &mut task);
    }

    /// Builds a cipher for each key, side by side in memory.
    pub fn keyring(&self, keys: &[[u8; 16]]) -> Keyring<BLOCK> {
        self.0.keyring(keys)
    }

    pub fn size(&self) -> usize {
        self.0.size()
    }

    pub fn job(&self, key: &[u8], work: Work) -> Job {
        let cipher = self.keyed(key);
        let mut block = [0; BLOCK];
        match work {
            Work::KeySetup => {
                let (constructor, key) = (self.0.clone(), key.to_vec());
                Job::new(move || constructor.build_and_forget(&key))
            }
            Work::Block(Direction::Encrypt) => Job::new(move || cipher.encrypt(&mut block)),
            Work::Block(Direction::Decrypt) => Job::new(move || cipher.decrypt(&mut block)),
            Work::UnchainedBlock => {
                let mut message = Message::new(64 * BLOCK);
                Job::new(move || {
                    message.as_chunks_mut().0.iter_mut().for_each(|b| cipher.encrypt(b))
                })
                .per(64)
            }
            Work::Batch(direction, bytes) => {
                let mut message = Message::new(bytes.next_multiple_of(BLOCK));
                Job::new(move || direction.apply(&*cipher, &mut message))
            }
        }
    }

    /// Panics unless `other` computes the same cipher, both ways, alone and in a batch.
    pub fn assert_agrees(&self, other: &Self, key: &[u8]) {
        let [ours, theirs] = [self, other].map(|contender| {
            let (cipher, mut message) = (contender.keyed(key), Message::new(150 * BLOCK));
            let (blocks, _) = message.as_chunks_mut();
            cipher.encrypt(&mut blocks[0]);
            cipher.decrypt(&mut blocks[1]);
            cipher.encrypt_batch(&mut blocks[2..76]);
            cipher.decrypt_batch(&mut blocks[76..]);
            message.to_vec()
        });
        assert!(ours == theirs, "two implementations of one cipher disagree");
    }
}

trait Constructor<const BLOCK: usize> {
    fn boxed(&self, key: &[u8]) -> Box<dyn BlockCipher<BLOCK>>;
    fn lend(&self, key: &[u8], task: &mut dyn FnMut(&dyn BlockCipher<BLOCK>));
    fn build_and_forget(&self, key: &[u8]);
    fn keyring(&self, keys: &[[u8; 16]]) -> Keyring<BLOCK>;
    fn size(&self) -> usize;
}

impl<const BLOCK: usize, C, F> Constructor<BLOCK> for F
where
    C: BlockCipher<BLOCK> + 'static,
    F: Fn(&[u8]) -> C,
{
    fn boxed(&self, key: &[u8]) -> Box<dyn BlockCipher<BLOCK>> {
        Box::new(self(key))
    }

    fn lend(&self, key: &[u8], task: &mut dyn FnMut(&dyn BlockCipher<BLOCK>)) {
        task(&self(key));
    }

    fn build_and_forget(&self, key: &[u8]) {
        black_box(&ManuallyDrop::new(self(key)));
    }

    fn keyring(&self, keys: &[[u8; 16]]) -> Keyring<BLOCK> {
        let ciphers: Vec<C> = keys.iter().map(|key| self(key)).collect();
        Box::new(move |index, blocks| ciphers[index].encrypt_batch(blocks))
    }

    fn size(&self) -> usize {
        size_of::<C>()
    }
}

/// A fixed key with no visible pattern.
pub fn key(bits: usize) -> Vec<u8> {
    Message::new(bits / 8).to_vec()
}

/// Fixed, irregular bytes that start on a cache line, so that no job is luckier than another.
pub struct Message {
    storage: Vec<u8>,
    start: usize,
}

impl Message {
    pub fn new(length: usize) -> Self {
        const CACHE_LINE: usize = 64;
        let mut storage = vec![0; length + CACHE_LINE];
        let start = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        storage.truncate(start + length);
        for (byte, index) in storage[start..].iter_mut().zip(1u32..) {
            *byte = (index.wrapping_mul(0x9e37_79b9).wrapping_pow(3) >> 24) as u8;
        }
        Self { storage, start }
    }
}

impl Deref for Message {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage[self.start..]
    }
}

impl DerefMut for Message {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..]
    }
}
