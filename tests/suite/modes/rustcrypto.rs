//! The RustCrypto traits against this crate's own, and the fixed-key types.

use aes_finalists::rijndael::wide;
use aes_finalists::*;
use aes_gcm::AesGcm;
use cipher::consts::{U12, U16};
use cipher::{
    AlgorithmName, Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, InnerIvInit,
    Key, KeyInit, KeyIvInit,
};
use proptest::prelude::*;

use super::{Spy, message};
use crate::support::rng::Masks;
use crate::support::seeded;

const KEY: [u8; 32] = *b"thirty-two bytes of key material";

/// The RustCrypto traits on bytes, so that their check is compiled once.
trait Traits {
    fn encrypt_blocks_to(&self, input: &[u8], output: &mut [u8]);
    fn decrypt_blocks_in_place(&self, blocks: &mut [u8]);
    fn encrypt_block_in_place(&self, block: &mut [u8]);
    fn decrypt_block_to(&self, input: &[u8], output: &mut [u8]);
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt + AlgorithmName> Traits for C {
    fn encrypt_blocks_to(&self, input: &[u8], output: &mut [u8]) {
        let output = Array::slice_as_chunks_mut(output).0;
        self.encrypt_blocks_b2b(Array::slice_as_chunks(input).0, output).unwrap();
    }

    fn decrypt_blocks_in_place(&self, blocks: &mut [u8]) {
        self.decrypt_blocks(Array::slice_as_chunks_mut(blocks).0);
    }

    fn encrypt_block_in_place(&self, block: &mut [u8]) {
        self.encrypt_block(block.try_into().unwrap());
    }

    fn decrypt_block_to(&self, input: &[u8], output: &mut [u8]) {
        self.decrypt_block_b2b(input.try_into().unwrap(), output.try_into().unwrap());
    }
}

/// Whole groups and a tail, for every size of group.
const LONG: usize = 512 + 64 + 3;

/// In place and from one buffer to another, for single blocks and for up to `most`.
fn check_traits<const BLOCK: usize>(
    cipher: &dyn Traits,
    reference: &dyn BlockCipher<BLOCK>,
    most: usize,
) {
    for count in [0, 1, 5, most] {
        let plain = message(count * BLOCK);
        let mut expected = plain.clone();
        reference.encrypt_batch(expected.as_chunks_mut().0);

        let mut blocks = vec![0; plain.len()];
        cipher.encrypt_blocks_to(&plain, &mut blocks);
        assert!(blocks == expected, "encrypting {count} blocks");
        cipher.decrypt_blocks_in_place(&mut blocks);
        assert!(blocks == plain, "decrypting {count} blocks");
        if let Some(block) = blocks.get_mut(..BLOCK) {
            cipher.encrypt_block_in_place(block);
            assert_eq!(*block, expected[..BLOCK]);
            let last = (count - 1) * BLOCK;
            cipher.decrypt_block_to(&expected[last..], block);
            assert_eq!(*block, plain[last..]);
        }
    }
}

#[test]
fn both_sets_of_traits_agree() {
    macro_rules! check {
        ($($type:ty),*) => {$(
            let cipher = <$type>::with_key(&KEY).unwrap();
            check_traits(&cipher, &cipher, LONG);
        )*};
    }
    check!(rijndael::Table, rijndael::Bitsliced, rijndael::Compact, wide::Rijndael<20>);
    check!(serpent::Table, serpent::Bitsliced, serpent::Compact);
    check!(twofish::Table, twofish::Bitsliced, twofish::Compact);
    check!(rc6::Table, rc6::Bitsliced, mars::Table, mars::Bitsliced);
}

#[test]
fn masked_types_work_through_the_traits() {
    macro_rules! check {
        ($($type:ty),*) => {$(
            let cipher = <$type>::with_key(&KEY, Masks::seeded(8)).unwrap();
            check_traits(&cipher, &cipher, 19);
        )*};
    }
    check!(rijndael::Masked<2, _>, serpent::Masked<2, _>, twofish::Masked<2, _>);
    check!(rc6::Masked<2, _>, mars::Masked<2, _>);
    check!(rijndael::MaskedTable<_>, twofish::MaskedTable<_>, mars::MaskedTable<_>);
    check!(rijndael::Hardened<_>, serpent::Hardened<_>, rc6::Hardened<_>);
}

fn builds_with_iv<M: KeyIvInit>(key: &[u8]) {
    let iv = message(M::iv_size());
    M::new(key.try_into().unwrap(), iv[..].try_into().unwrap());
    assert!(M::new_from_slices(key, &iv).is_ok());
    assert!(M::new_from_slices(&key[8..], &iv).is_err());
}

fn builds<M: KeyInit>(key: &[u8]) {
    M::new(<&Key<M>>::try_from(key).unwrap());
    assert!(M::new_from_slice(key).is_ok());
    assert!(M::new_from_slice(&key[8..]).is_err());
}

/// All that the modes ask of a cipher.
trait FixedKey:
    BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + AlgorithmName + KeyInit + Clone
{
}

impl<C> FixedKey for C where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + AlgorithmName + KeyInit + Clone
{
}

fn check_fixed_key<C: FixedKey>(key: &[u8], reference: &dyn BlockCipher) {
    check_traits(&C::new_from_slice(key).unwrap(), reference, LONG);
    builds::<C>(key);
}

/// That this compiles shows it for every [`FixedKey`] type.
fn builds_in_every_mode<C: FixedKey>() {
    let key = &message(C::key_size());
    builds_with_iv::<cbc::Encryptor<C>>(key);
    builds_with_iv::<cbc::Decryptor<C>>(key);
    builds_with_iv::<cfb_mode::Encryptor<C>>(key);
    builds_with_iv::<cfb_mode::Decryptor<C>>(key);
    builds_with_iv::<cfb8::Encryptor<C>>(key);
    builds_with_iv::<cfb8::Decryptor<C>>(key);
    builds_with_iv::<ofb::Ofb<C>>(key);
    builds_with_iv::<ctr::Ctr128BE<C>>(key);
    builds::<cmac::Cmac<C>>(key);
    builds::<AesGcm<C, U12>>(key);
    builds::<eax::Eax<C>>(key);
}

#[test]
fn fixed_key_types_are_their_cipher_and_build_in_every_mode() {
    macro_rules! check {
        ($default:ty: $($type:ty = $bits:literal),*) => {$(
            let key = message($bits / 8);
            check_fixed_key::<$type>(&key, &<$default>::with_key(&key).unwrap());
            check_fixed_key::<$type>(&key, &<$type>::with_key(&key).unwrap());
            for len in (0..=64).filter(|&len| len != key.len()) {
                let error = <$type>::with_key(&message(len)).unwrap_err();
                assert!(matches!(error, Error::KeyLength { given, .. } if given == len));
            }
        )*};
    }
    check!(Rijndael: Aes128 = 128, Aes192 = 192, Aes256 = 256);
    check!(Serpent: Serpent128 = 128, Serpent192 = 192, Serpent256 = 256);
    check!(Twofish: Twofish128 = 128, Twofish192 = 192, Twofish256 = 256);
    check!(Rc6: Rc6_128 = 128, Rc6_192 = 192, Rc6_256 = 256);
    check!(Mars: Mars128 = 128, Mars192 = 192, Mars256 = 256, Mars448 = 448);
    builds_in_every_mode::<Serpent128>();
    builds_in_every_mode::<Mars448>();

    let wide = wide::Rijndael::<32>::with_key(&KEY).unwrap();
    check_traits(&Rijndael256Block256Key::new(&KEY.into()), &wide, LONG);
    builds_with_iv::<cbc::Decryptor<Rijndael256Block256Key>>(&KEY);
    builds::<cmac::Cmac<Rijndael256Block256Key>>(&KEY);
}

#[test]
fn groups_and_tails_arrive_as_batches() {
    let spy = Spy::default();
    let cipher: &dyn BlockCipher = &spy;
    let iv = Array::default();
    let mut blocks = [Array::default(); 128];

    cipher.encrypt_blocks(&mut blocks[..70]);
    assert_eq!(spy.calls(), [32, 32, 6]);
    cipher.decrypt_blocks(&mut blocks[..70]);
    assert_eq!(spy.calls(), [32, 32, 6]);
    cbc::Decryptor::inner_iv_init(cipher, &iv).decrypt_blocks(&mut blocks);
    assert_eq!(spy.calls(), [32; 4]);
    cfb_mode::Decryptor::inner_iv_init(cipher, &iv).decrypt_blocks(&mut blocks);
    assert_eq!(spy.calls(), [1, 32, 32, 32, 32]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn twofish_cfb_agrees_for_any_split(len in 0..3000usize, piece_len in 1..1500usize) {
        let (key, iv) = (&KEY.into(), &[9; 16].into());
        let mut bytes = message(len);
        let mut encryptor = cfb_mode::BufEncryptor::<Twofish256>::new(key, iv);
        bytes.chunks_mut(piece_len).for_each(|piece| encryptor.encrypt(piece));

        let mut at_once = bytes.clone();
        cfb_mode::Decryptor::<Twofish256>::new(key, iv).decrypt(&mut at_once);
        prop_assert_eq!(at_once, message(len));

        let mut decryptor = cfb_mode::BufDecryptor::<Twofish256>::new(key, iv);
        bytes.chunks_mut(piece_len + 1).for_each(|piece| decryptor.decrypt(piece));
        prop_assert_eq!(bytes, message(len));
    }
}
