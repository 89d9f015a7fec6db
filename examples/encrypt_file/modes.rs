//! The five modes over a stream of chunks.

use std::thread::available_parallelism;

use aes_finalists::BlockCipher;
use aes_finalists::modes::{Cbc, Ctr, Xts};
use cbc::cipher::block_padding::{Padding, Pkcs7};
use cbc::cipher::consts::U16;
use cbc::cipher::{Array, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, StreamCipher};
use clap::ValueEnum;
use subtle::ConstantTimeEq;

use crate::chunks::{Chunk, Chunks, in_parallel};
use crate::ciphers::{self, AnyCipher};
use crate::{Direction, Options, Result};

/// What one core takes at a time. It sets how often the progress bar moves.
const PIECE_LEN: usize = 1 << 20;
const MAX_CHUNK_LEN: usize = 16 << 20;

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    /// On all cores
    Ctr,
    /// With PKCS#7 padding
    Cbc,
    /// With whole-block feedback
    Cfb,
    Ofb,
    /// On all cores. The last sector may be short, or up to 15 bytes longer than the others
    Xts,
}

pub fn run(options: &Options, key: &[u8], iv: [u8; 16], chunks: Chunks) -> Result<()> {
    let build = |key| ciphers::build(options.cipher, options.variant, key);
    let cores = 0..available_parallelism().map_or(1, usize::from);
    match options.mode {
        Mode::Ctr => ctr(cores.map(|_| build(key)).collect::<Result<_>>()?, iv, chunks),
        Mode::Cbc => cbc(&*build(key)?, iv, options.direction, chunks),
        Mode::Cfb => cfb(&*build(key)?, iv, options.direction, chunks),
        Mode::Ofb => ofb(&*build(key)?, iv, chunks),
        Mode::Xts => {
            let (data_key, tweak_key) = key.split_at(key.len() / 2);
            if data_key.len() != tweak_key.len() || data_key.ct_eq(tweak_key).into() {
                Err("XTS takes two different keys of equal length, one after the other")?;
            }
            let half =
                |key| build(key).map_err(|error| format!("each half of an XTS key: {error}"));
            let pairs = cores.map(|_| Ok([half(data_key)?, half(tweak_key)?]));
            xts(pairs.collect::<Result<_>>()?, u128::from_le_bytes(iv), options, chunks)
        }
    }
}

fn chunk_len(cores: usize) -> usize {
    (cores * PIECE_LEN).min(MAX_CHUNK_LEN)
}

fn ctr(mut ciphers: Vec<AnyCipher>, iv: [u8; 16], chunks: Chunks) -> Result<()> {
    chunks.each(chunk_len(ciphers.len()), |Chunk { bytes, offset, .. }| {
        in_parallel(&mut ciphers, bytes, offset, 16, |cipher, offset, piece| {
            let mut ctr = Ctr::new(&**cipher, &iv);
            ctr.seek(offset);
            ctr.apply(piece);
            Ok(())
        })
    })
}

fn xts(
    mut pairs: Vec<[AnyCipher; 2]>,
    first: u128,
    options: &Options,
    chunks: Chunks,
) -> Result<()> {
    let sector_len = options.sector_size as usize;
    let sectors = |[data, tweak]: &[AnyCipher; 2], offset: u64, len, bytes: &mut [u8]| {
        let xts = Xts::new(&**data, &**tweak);
        let number = first.wrapping_add((offset / sector_len as u64).into());
        match options.direction {
            Direction::Encrypt => xts.encrypt_sectors(number, len, bytes),
            Direction::Decrypt => xts.decrypt_sectors(number, len, bytes),
        }
    };
    let len = chunk_len(pairs.len()).next_multiple_of(sector_len);
    chunks.each(len, |Chunk { bytes, offset, .. }| {
        // Less than a block cannot be a sector, so it joins the sector before it.
        let whole_len = bytes.len().saturating_sub(16) / sector_len * sector_len;
        let (whole, last) = bytes.split_at_mut(whole_len);
        in_parallel(&mut pairs, whole, offset, sector_len, |pair, offset, piece| {
            Ok(sectors(pair, offset, sector_len, piece)?)
        })?;
        if !last.is_empty() {
            sectors(&pairs[0], offset + whole_len as u64, last.len(), last)?;
        }
        Ok(())
    })
}

fn cbc(cipher: &dyn BlockCipher, iv: [u8; 16], direction: Direction, chunks: Chunks) -> Result<()> {
    let mut cbc = Cbc::new(cipher, &iv);
    if direction == Direction::Encrypt {
        return chunks.each(PIECE_LEN, |Chunk { bytes, is_last, .. }| {
            if is_last {
                let padding = 16 - bytes.len() % 16;
                bytes.resize(bytes.len() + padding, padding as u8);
            }
            Ok(cbc.encrypt(bytes)?)
        });
    }
    chunks.each(PIECE_LEN, |Chunk { bytes, is_last, .. }| {
        if bytes.is_empty() || cbc.decrypt(bytes).is_err() {
            Err("CBC ciphertext is one or more whole 16-byte blocks, and this is not")?;
        }
        if is_last {
            let unpadded = Pkcs7::unpad_blocks(Array::<u8, U16>::slice_as_chunks(bytes).0)
                .map_err(|_| "bad padding: a wrong key or option, or a damaged file")?;
            let len = unpadded.len();
            bytes.truncate(len);
        }
        Ok(())
    })
}

fn cfb(cipher: &dyn BlockCipher, iv: [u8; 16], direction: Direction, chunks: Chunks) -> Result<()> {
    let mut encryptor = cfb_mode::Encryptor::inner_iv_init(cipher, &iv.into());
    let mut decryptor = cfb_mode::Decryptor::inner_iv_init(cipher, &iv.into());
    chunks.each(PIECE_LEN, |Chunk { bytes, .. }| {
        // No byte depends on a later one, so the last block can be filled and cut again.
        let len = bytes.len();
        bytes.resize(len.next_multiple_of(16), 0);
        let (blocks, _) = Array::slice_as_chunks_mut(bytes);
        match direction {
            Direction::Encrypt => encryptor.encrypt_blocks(blocks),
            Direction::Decrypt => decryptor.decrypt_blocks(blocks),
        }
        bytes.truncate(len);
        Ok(())
    })
}

fn ofb(cipher: &dyn BlockCipher, iv: [u8; 16], chunks: Chunks) -> Result<()> {
    let mut ofb = ofb::Ofb::from_core(ofb::OfbCore::inner_iv_init(cipher, &iv.into()));
    chunks.each(PIECE_LEN, |Chunk { bytes, .. }| {
        ofb.apply_keystream(bytes);
        Ok(())
    })
}
