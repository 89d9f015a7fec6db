//! GCM over any cipher's batches. It is not generic, so all ciphers share one optimised copy.

use super::BLOCK;
use super::format::{authenticate, first_counter};
use super::hash_key::HashKey;
use crate::Error;
use crate::modes::counter;
use crate::modes::scratch::with_scratch;
use crate::modes::xor::{xor, xor_short};
use crate::words::Block;

pub(super) struct Batched<'a> {
    pub hash_key: &'a HashKey,
    pub cipher: &'a dyn Fn(&mut [Block]),
}

impl Batched<'_> {
    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn seal(&self, nonce: &[u8], aad: &[u8], bytes: &mut [u8]) -> Result<Block, Error> {
        let mut tag = [0; BLOCK];
        self.apply_keystream(nonce, bytes, &mut |mask| {
            tag = *mask;
            Ok(())
        })?;
        xor_short(&mut tag, &*self.hash_key.hash(aad, bytes));
        Ok(tag)
    }

    #[cfg_attr(aes_finalists_on_demand, inline)]
    pub fn open(
        &self,
        nonce: &[u8],
        aad: &[u8],
        bytes: &mut [u8],
        tag: &[u8],
    ) -> Result<(), Error> {
        let mut digest = self.hash_key.hash(aad, bytes);
        self.apply_keystream(nonce, bytes, &mut |mask| authenticate(&mut digest, mask, tag))
    }

    /// Shows `accept` the mask of the tag. If it agrees, XORs `bytes` with the keystream.
    ///
    /// The mask and a partial last block join the batches: alone, each could cost as much as one.
    #[cfg_attr(aes_finalists_on_demand, inline)]
    fn apply_keystream(
        &self,
        nonce: &[u8],
        bytes: &mut [u8],
        accept: &mut dyn FnMut(&Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let first = first_counter(self.hash_key, nonce);
        let (mut outcome, total) = (Err(Error::Authentication), 1 + bytes.len().div_ceil(BLOCK));
        with_scratch(total.saturating_mul(BLOCK), &mut |scratch| {
            let (scratch, _) = scratch.as_chunks_mut();
            let (mut rest, batch_len) = (&mut *bytes, scratch.len());
            for done in (0..total).step_by(batch_len) {
                let mut keystream = &mut scratch[..batch_len.min(total - done)];
                counter::count_after(&first, done, keystream);
                (self.cipher)(keystream);
                if done == 0 {
                    outcome = accept(&keystream[0]);
                    if outcome.is_err() {
                        return;
                    }
                    keystream = &mut keystream[1..];
                }
                let piece;
                (piece, rest) = rest.split_at_mut(rest.len().min(keystream.len() * BLOCK));
                xor(piece, keystream.as_flattened());
            }
        });
        outcome
    }
}
