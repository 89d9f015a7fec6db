//! The cipher as FIPS 197 writes it, byte by byte, for every block and key size.
//!
//! It indexes tables by secrets, so it is compiled only for the tests, which hold every kernel
//! to it.

use super::key_schedule;
use super::sbox::sbox;
use super::spec::{mix_column, round_count, row_shift};
use crate::direction::{Decrypt, Direction, Encrypt};

/// Row `r` of column `c` is `state[c][r]`.
type State = [[u8; 4]];

/// Section 5.1.
fn encrypt(state: &mut State, keys: &[&State]) {
    let rounds = keys.len() - 1;
    add_round_key(state, keys[0]);
    for key in &keys[1..rounds] {
        sub_bytes::<Encrypt>(state);
        shift_rows::<Encrypt>(state);
        mix_columns::<Encrypt>(state);
        add_round_key(state, key);
    }
    sub_bytes::<Encrypt>(state);
    shift_rows::<Encrypt>(state);
    add_round_key(state, keys[rounds]);
}

/// Section 5.3.
fn decrypt(state: &mut State, keys: &[&State]) {
    let rounds = keys.len() - 1;
    add_round_key(state, keys[rounds]);
    for key in keys[1..rounds].iter().rev() {
        shift_rows::<Decrypt>(state);
        sub_bytes::<Decrypt>(state);
        add_round_key(state, key);
        mix_columns::<Decrypt>(state);
    }
    shift_rows::<Decrypt>(state);
    sub_bytes::<Decrypt>(state);
    add_round_key(state, keys[0]);
}

fn sub_bytes<D: Direction>(state: &mut State) {
    let table = &const { sbox::<D>() };
    for byte in state.as_flattened_mut() {
        *byte = table[usize::from(*byte)];
    }
}

fn shift_rows<D: Direction>(state: &mut State) {
    let (old, columns) = (state.to_vec(), state.len());
    for (c, column) in state.iter_mut().enumerate() {
        *column = core::array::from_fn(|r| old[(c + row_shift::<D>(columns, r)) % columns][r]);
    }
}

fn mix_columns<D: Direction>(state: &mut State) {
    for column in state {
        *column = mix_column::<D>(u32::from_le_bytes(*column)).to_le_bytes();
    }
}

fn add_round_key(state: &mut State, key: &State) {
    for (byte, key) in state.as_flattened_mut().iter_mut().zip(key.as_flattened()) {
        *byte ^= key;
    }
}

/// Expands `key` as in section 5.2, and takes `block` through the cipher.
fn crypt<const BLOCK: usize, D: Direction>(key: &[u8], mut block: [u8; BLOCK]) -> [u8; BLOCK] {
    let mut columns = key.as_chunks().0.to_vec();
    columns.resize(BLOCK / 4 * (round_count::<BLOCK>(key.len()) + 1), [0; 4]);
    key_schedule::expand(&mut columns, key.len() / 4, |mut column| {
        sub_bytes::<Encrypt>(core::slice::from_mut(&mut column));
        column
    });
    let keys: std::vec::Vec<_> = columns.chunks(BLOCK / 4).collect();
    let state = block.as_chunks_mut().0;
    if D::DECRYPTS {
        decrypt(state, &keys)
    } else {
        encrypt(state, &keys)
    }
    block
}

mod tests {
    use super::*;
    use crate::BlockCipher;
    use crate::low::memory::Secret;
    use crate::rijndael::kernels::sliced::fixsliced::SlicedKeys;
    use crate::rijndael::{Compact, wide};

    #[test]
    fn the_plain_rounds_give_the_standards_example() {
        let key: [u8; 16] = core::array::from_fn(|i| i as u8);
        let plain = 0x00112233_44556677_8899aabb_ccddeeff_u128.to_be_bytes();
        let cipher = 0x69c4e0d8_6a7b0430_d8cdb780_70b4c55a_u128.to_be_bytes();
        assert_eq!(crypt::<16, Encrypt>(&key, plain), cipher);
        assert_eq!(crypt::<16, Decrypt>(&key, cipher), plain);
    }

    /// The scalar kernel, which no public type runs on a processor with vectors.
    struct Fixsliced(Secret<SlicedKeys>);

    impl<const BLOCK: usize> BlockCipher<BLOCK> for Fixsliced {
        fn encrypt(&self, block: &mut [u8; BLOCK]) {
            self.0.crypt::<BLOCK, Encrypt>(block);
        }

        fn decrypt(&self, block: &mut [u8; BLOCK]) {
            self.0.crypt::<BLOCK, Decrypt>(block);
        }
    }

    fn bytes<const N: usize>(seed: usize) -> [u8; N] {
        core::array::from_fn(|i| ((seed * N + i + 1).pow(2) % 251) as u8)
    }

    fn check<const BLOCK: usize>(key: &[u8], kernel: &dyn BlockCipher<BLOCK>) {
        let blocks: [[u8; BLOCK]; 35] = core::array::from_fn(bytes);
        let (mut encrypted, mut decrypted) = (blocks, blocks);
        kernel.encrypt_batch(&mut encrypted);
        kernel.decrypt_batch(&mut decrypted);
        assert_eq!(encrypted, blocks.map(|block| crypt::<BLOCK, Encrypt>(key, block)));
        assert_eq!(decrypted, blocks.map(|block| crypt::<BLOCK, Decrypt>(key, block)));
    }

    fn check_block_size<const BLOCK: usize>(key: &[u8]) {
        check(key, &wide::Rijndael::<BLOCK>::with_key(key).unwrap());
        check(key, &wide::Table::<BLOCK>::with_key(key).unwrap());
        check(key, &wide::Bitsliced::<BLOCK>::with_key(key).unwrap());
        let blank = SlicedKeys::blank(round_count::<BLOCK>(key.len()));
        check::<BLOCK>(key, &Fixsliced(Secret::build(blank, |keys| keys.expand::<BLOCK>(key))));
    }

    #[test]
    fn every_kernel_agrees_with_the_plain_rounds() {
        for len in [16, 20, 24, 28, 32] {
            let key = &bytes::<32>(len)[..len];
            check_block_size::<16>(key);
            check_block_size::<20>(key);
            check_block_size::<24>(key);
            check_block_size::<28>(key);
            check_block_size::<32>(key);
            if len % 8 == 0 {
                check(key, &Compact::with_key(key).unwrap());
            }
        }
    }
}
