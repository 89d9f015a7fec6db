//! `Gcm` and `masked::Ccm` behind RustCrypto's AEAD traits.

use aead_stream::{DecryptorBE32, EncryptorBE32};
use aes_finalists::aead::consts::{U8, U12, U13, U16};
use aes_finalists::aead::inout::InOutBuf;
use aes_finalists::aead::{Aead, AeadInOut, KeyInit, Payload};
use aes_finalists::modes::{Gcm, masked::Ccm};
use aes_finalists::{Aes256, Serpent, rijndael};

use super::message;
use crate::support::rng::Masks;

/// The key, the prefix, the plaintext segments and the sealed ones.
fn stream(name: &str) -> [Vec<Vec<u8>>; 4] {
    let line = include_str!("streams.txt").lines().find_map(|line| line.strip_prefix(name));
    let fields = line.unwrap().split_whitespace();
    let parse = |field: &str| field.split(',').map(|part| hex::decode(part).unwrap()).collect();
    Vec::from_iter(fields.map(parse)).try_into().unwrap()
}

fn check_stream<A: AeadInOut<NonceSize = U12>>(name: &str, aead: impl Fn() -> A) {
    let [_, prefix, plain, sealed] = stream(name);
    let prefix = prefix[0][..].try_into().unwrap();
    let decryptor = || DecryptorBE32::from_aead(aead(), prefix);
    let (mut sealer, mut opener) = (EncryptorBE32::from_aead(aead(), prefix), decryptor());
    for i in 0..2 {
        assert_eq!(sealer.encrypt_next(&plain[i][..]).unwrap(), sealed[i]);
        assert_eq!(opener.decrypt_next(&sealed[i][..]).unwrap(), plain[i]);
    }
    assert_eq!(sealer.encrypt_last(&plain[2][..]).unwrap(), sealed[2]);
    assert_eq!(opener.decrypt_last(&sealed[2][..]).unwrap(), plain[2]);

    assert!(decryptor().decrypt_next(&sealed[1][..]).is_err(), "out of order");
    assert!(decryptor().decrypt_last(&sealed[0][..]).is_err(), "cut");
}

fn masked_aes(key: &[u8]) -> rijndael::Masked<2, Masks> {
    rijndael::Masked::with_key(key, Masks::seeded(1)).unwrap()
}

#[test]
fn gcm_gives_the_stream_of_another_library() {
    let cipher = Serpent::with_key(&stream("serpent-gcm")[0][0]).unwrap();
    check_stream("serpent-gcm", || Gcm::new(&cipher));
}

#[test]
fn masked_ccm_gives_the_stream_of_another_library() {
    let cipher = masked_aes(&stream("aes-ccm")[0][0]);
    check_stream("aes-ccm", || Ccm::new(&cipher).sized::<U16, U12>());
}

/// In place and from one buffer to another. A forgery leaves the ciphertext.
fn check_against<A, B>(ours: &A, theirs: &B)
where
    A: AeadInOut,
    B: AeadInOut<NonceSize = A::NonceSize, TagSize = A::TagSize>,
{
    let nonce = &message(size_of::<aes_finalists::aead::Nonce<A>>())[..].try_into().unwrap();
    let (plain, aad) = (message(37), b"header");
    let sealed = theirs.encrypt(nonce, Payload { msg: &plain, aad }).unwrap();
    assert_eq!(ours.encrypt(nonce, Payload { msg: &plain, aad }).unwrap(), sealed);
    assert_eq!(ours.decrypt(nonce, Payload { msg: &sealed, aad }).unwrap(), plain);
    assert!(ours.decrypt(nonce, Payload { msg: &sealed[..3], aad }).is_err());

    let (ciphertext, mut out) = (&sealed[..plain.len()], vec![0; plain.len()]);
    let tag = ours.encrypt_inout_detached(nonce, aad, InOutBuf::new(&plain, &mut out).unwrap());
    let tag = tag.unwrap();
    assert_eq!([&out, &tag[..]].concat(), sealed);
    for (aad, expected) in [(aad, &plain[..]), (b"HEADER", ciphertext)] {
        out.fill(0);
        let buffer = InOutBuf::new(ciphertext, &mut out).unwrap();
        let is_ok = ours.decrypt_inout_detached(nonce, aad, buffer, &tag).is_ok();
        assert_eq!((is_ok, &out[..]), (expected == plain, expected));
    }
}

#[test]
fn gcm_stands_in_for_the_aes_gcm_crate() {
    let key = message(32);
    let theirs = aes_gcm::AesGcm::<aes::Aes256, U12>::new_from_slice(&key).unwrap();
    check_against(&Gcm::<Aes256>::new_from_slice(&key).unwrap(), &theirs);
    assert!(Gcm::<Aes256>::new_from_slice(&key[..16]).is_err());
}

#[test]
fn masked_ccm_stands_in_for_the_ccm_crate() {
    let (key, cipher) = (message(16), masked_aes(&message(16)));
    let theirs = ccm::Ccm::<aes::Aes128, U8, U13>::new_from_slice(&key).unwrap();
    let ours = Ccm::new(&cipher).sized::<U8, U13>();
    check_against(&ours, &theirs);
    assert!(ours.encrypt(&Default::default(), &vec![0; 1 << 16][..]).is_err(), "too long");
}
