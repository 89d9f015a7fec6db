//! What one call of a mode reads and writes, and what RustCrypto's crates make of it.

use aes_finalists::BlockCipher;
use aes_kw::{AesKw, InnerInit};
use ccm::consts::{U12, U16};
use ccm::{AeadInOut, Ccm};
use cmac::{Cmac, Mac};

pub const LABEL: &[u8] = b"label";
/// How many of the bytes are CCM's message.
const SEALED: usize = 18;

/// The firmware's `Exchange`, up to the shares of its probe.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Exchange {
    pub accepted: bool,
    pub nonce: [u8; 12],
    pub bytes: [u8; 24],
    pub tag: [u8; 16],
}

impl Exchange {
    pub const LEN: usize = 56;

    pub fn to_bytes(self) -> Vec<u8> {
        [&u32::from(self.accepted).to_le_bytes()[..], &self.nonce, &self.bytes, &self.tag].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut exchange = Self { accepted: bytes[0] == 1, ..Self::default() };
        exchange.nonce.copy_from_slice(&bytes[4..16]);
        exchange.bytes.copy_from_slice(&bytes[16..40]);
        exchange.tag.copy_from_slice(&bytes[40..Self::LEN]);
        exchange
    }

    pub fn wrapping(kek: &dyn BlockCipher, key: &[u8]) -> Self {
        let mut exchange = Self::default();
        AesKw::inner_init(kek).wrap_key(key, &mut exchange.bytes).expect("the key has 16 bytes");
        exchange
    }

    pub fn unwrapped(&self, kek: &dyn BlockCipher) -> Option<[u8; 16]> {
        let mut key = [0; 16];
        AesKw::inner_init(kek).unwrap_key(&self.bytes, &mut key).is_ok().then_some(key)
    }

    pub fn tagged(self, cipher: &dyn BlockCipher) -> Self {
        Self { tag: cmac(cipher, &self.bytes), ..self }
    }

    pub fn sealed(mut self, cipher: &dyn BlockCipher) -> Self {
        let message = (&mut self.bytes[..SEALED]).into();
        let ccm = Ccm::<_, U16, U12>::from(cipher);
        let tag = ccm.encrypt_inout_detached(&self.nonce.into(), LABEL, message);
        Self { tag: tag.expect("the message is short").into(), ..self }
    }

    pub fn opened(mut self, cipher: &dyn BlockCipher) -> Option<Self> {
        let message = (&mut self.bytes[..SEALED]).into();
        let ccm = Ccm::<_, U16, U12>::from(cipher);
        ccm.decrypt_inout_detached(&self.nonce.into(), LABEL, message, &self.tag.into()).ok()?;
        Some(self)
    }

    /// The same with one wrong bit in the tag.
    pub fn spoilt(mut self) -> Self {
        self.tag[5] ^= 1;
        self
    }
}

/// SP 800-108 in counter mode, for whole blocks.
pub fn derive(master: &dyn BlockCipher, label: &[u8], context: &[u8], len: usize) -> Vec<u8> {
    let bits = (8 * len as u32).to_be_bytes();
    let input = |counter: u32| [&counter.to_be_bytes(), label, &[0], context, &bits].concat();
    (1..=len as u32 / 16).flat_map(|counter| cmac(master, &input(counter))).collect()
}

pub fn cmac(cipher: &dyn BlockCipher, bytes: &[u8]) -> [u8; 16] {
    Cmac::inner_init(cipher).chain_update(bytes).finalize().into_bytes().into()
}
