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

use crate::{Spy, message, seeded};

const KEY: [u8; 32] = *b"thirty-two bytes of key material";

/// In place and from one buffer to another; single blocks, whole groups and a tail.
fn check_traits<const BLOCK: usize, C>(cipher: &C, reference: &dyn BlockCipher<BLOCK>)
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + AlgorithmName,
{
    for count in [0, 1, 5, 512 + 64 + 3] {
        let plain = message(count * BLOCK);
        let mut expected = plain.clone();
        reference.encrypt_batch(expected.as_chunks_mut().0);
        let (plain, expected) =
            (Array::slice_as_chunks(&plain).0, Array::slice_as_chunks(&expected).0);

        let mut blocks = vec![Array::default(); count];
        cipher.encrypt_blocks_b2b(plain, &mut blocks).unwrap();
        assert!(blocks == expected, "encrypting {count} blocks");
        cipher.decrypt_blocks(&mut blocks);
        assert!(blocks == plain, "decrypting {count} blocks");
        if let Some(block) = blocks.first_mut() {
            cipher.encrypt_block(block);
            assert_eq!(*block, expected[0]);
            cipher.decrypt_block_b2b(&expected[count - 1], block);
            assert_eq!(*block, plain[count - 1]);
        }
    }
}

#[test]
fn both_sets_of_traits_agree() {
    macro_rules! check {
        ($($type:ty),*) => {$(
            let cipher = <$type>::with_key(&KEY).unwrap();
            check_traits(&cipher, &cipher);
        )*};
    }
    check!(rijndael::Table, rijndael::Bitsliced, rijndael::Compact, wide::Rijndael<20>);
    check!(serpent::Table, serpent::Bitsliced, serpent::Compact);
    check!(twofish::Table, twofish::Bitsliced, twofish::Compact);
    check!(rc6::Table, rc6::Bitsliced, mars::Table, mars::Bitsliced);
}

#[test]
fn masked_tables_work_through_the_traits() {
    let rng = || masking::MaskRng::from_os().unwrap();
    let rijndael = rijndael::MaskedTable::with_key(&KEY, rng()).unwrap();
    check_traits(&rijndael, &Rijndael::with_key(&KEY).unwrap());
    let twofish = twofish::MaskedTable::with_key(&KEY, rng()).unwrap();
    check_traits(&twofish, &Twofish::with_key(&KEY).unwrap());
    let mars = mars::MaskedTable::with_key(&KEY, rng()).unwrap();
    check_traits(&mars, &Mars::with_key(&KEY).unwrap());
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

fn check_fixed_key<C>(key: &[u8], reference: &dyn BlockCipher)
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + AlgorithmName + KeyInit + Clone,
{
    check_traits(&C::new_from_slice(key).unwrap(), reference);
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
        )*};
    }
    check!(Rijndael: Aes128 = 128, Aes192 = 192, Aes256 = 256);
    check!(Serpent: Serpent128 = 128, Serpent192 = 192, Serpent256 = 256);
    check!(Twofish: Twofish128 = 128, Twofish192 = 192, Twofish256 = 256);
    check!(Rc6: Rc6_128 = 128, Rc6_192 = 192, Rc6_256 = 256);
    check!(Mars: Mars128 = 128, Mars192 = 192, Mars256 = 256, Mars448 = 448);

    let wide = wide::Rijndael::<32>::with_key(&KEY).unwrap();
    check_traits(&Rijndael256Block256Key::new(&KEY.into()), &wide);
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
    assert_eq!(spy.calls(), [64, 6]);
    cipher.decrypt_blocks(&mut blocks[..70]);
    assert_eq!(spy.calls(), [64, 6]);
    cbc::Decryptor::inner_iv_init(cipher, &iv).decrypt_blocks(&mut blocks);
    assert_eq!(spy.calls(), [64, 64]);
    cfb_mode::Decryptor::inner_iv_init(cipher, &iv).decrypt_blocks(&mut blocks);
    assert_eq!(spy.calls(), [1, 64, 64]);
}

proptest! {
    #![proptest_config(seeded())]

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
