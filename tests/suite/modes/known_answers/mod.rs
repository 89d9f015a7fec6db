//! Every mode over every variant, against vectors from other libraries.

mod record;

use std::{env, fs, path::Path};

use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use aes_finalists::rijndael::wide;
use aes_finalists::*;
use aes_gcm::{AeadInOut, AesGcm};
use cipher::block_padding::NoPadding;
use cipher::common::InnerInit;
use cipher::consts::{U1, U12, U16, U60};
use cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt,
    BlockSizeUser, InnerIvInit, KeyInit, StreamCipher,
};
use cmac::{Cmac, Mac, block_api::CmacCipher};
use eax::Eax;

use crate::support::rng::Masks;
use record::Record;

#[test]
fn computed_vectors() {
    assert_eq!(check_file(include_str!("vectors.txt")), 48);
}

#[test]
#[ignore = "reads the folder `modes` inside the one that FINALISTS_VECTORS names"]
fn vector_files() {
    let folder = env::var_os("FINALISTS_VECTORS").expect("set FINALISTS_VECTORS");
    let mut passed = 0;
    for entry in fs::read_dir(Path::new(&folder).join("modes")).unwrap() {
        let path = entry.unwrap().path();
        let count = check_file(&fs::read_to_string(&path).unwrap());
        println!("{}: all {count} vectors passed", path.display());
        passed += count;
    }
    assert!(passed > 0, "the folder holds no vectors");
}

/// Returns the number of vectors. None is skipped.
fn check_file(text: &str) -> usize {
    let records = Vec::from_iter(Record::all(text));
    for record in &records {
        match record.block_len() {
            16 => check_variants(record),
            _ => check_wide(record),
        }
        if record.mode == "eax" && record.iv.len() == 16 {
            check_eax(record);
        }
    }
    records.len()
}

macro_rules! variants {
    ($record:ident, $module:ident::$default:ident) => {{
        check_dyn($record, |key| Box::new($module::$default::with_key(key).unwrap()));
        if !$record.mode.starts_with("cbc-mct") {
            check_dyn($record, |key| Box::new($module::Table::with_key(key).unwrap()));
            check_dyn($record, |key| Box::new($module::Bitsliced::with_key(key).unwrap()));
            check_dyn($record, |key| {
                Box::new($module::Masked::<2, _>::with_key(key, Masks::seeded(7)).unwrap())
            });
        }
    }};
}

fn check_variants(record: &Record) {
    match record.cipher {
        "rijndael" => variants!(record, rijndael::Rijndael),
        "serpent" => variants!(record, serpent::Serpent),
        "twofish" => variants!(record, twofish::Twofish),
        "rc6" => variants!(record, rc6::Rc6),
        "mars" => variants!(record, mars::Mars),
        _ => panic!("unknown cipher: {}", record.line),
    }
}

/// The data key and the tweak key, which only XTS uses.
fn keys<'a>(record: &'a Record) -> (&'a [u8], &'a [u8]) {
    match record.mode {
        "xts" => record.key.split_at(record.key.len() / 2),
        _ => (&record.key, &record.key),
    }
}

/// Goes through the RustCrypto traits of `dyn BlockCipher`, so that each mode is compiled once.
fn check_dyn(record: &Record, build: fn(&[u8]) -> Box<dyn BlockCipher>) {
    let (key, tweak_key) = keys(record);
    check_mode(record, &*build(key), &*build(tweak_key));
}

fn check_mode(record: &Record, cipher: &dyn BlockCipher, tweak_cipher: &dyn BlockCipher) {
    let iv = || <&Array<u8, U16>>::try_from(&record.iv[..]).unwrap();
    if record.mode == "gcm" {
        check_own_gcm(record, cipher);
    }
    match (record.mode, record.iv.len()) {
        ("ecb", _) => record.check(
            |bytes| cipher.encrypt_blocks(Array::slice_as_chunks_mut(bytes).0),
            |bytes| cipher.decrypt_blocks(Array::slice_as_chunks_mut(bytes).0),
        ),
        ("cbc", _) => {
            check_own_cbc(record, cipher);
            check_cbc(record, &cipher);
        }
        ("cbc-mct-enc" | "cbc-mct-dec", _) => check_cbc_chain(record, &cipher),
        ("cfb", _) => record.check(
            |bytes| cfb_mode::Encryptor::inner_iv_init(cipher, iv()).encrypt(bytes),
            |bytes| cfb_mode::Decryptor::inner_iv_init(cipher, iv()).decrypt(bytes),
        ),
        ("cfb8", _) => record.check(
            |bytes| cfb8::Encryptor::inner_iv_init(cipher, iv()).encrypt(bytes),
            |bytes| cfb8::Decryptor::inner_iv_init(cipher, iv()).decrypt(bytes),
        ),
        ("ofb", _) => {
            check_stream(record, || ofb::Ofb::from_core(ofb::OfbCore::inner_iv_init(cipher, iv())));
        }
        ("ctr", _) => {
            check_own_ctr(record, cipher);
            check_stream(record, || {
                ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(cipher, iv()))
            });
        }
        ("xts", _) => {
            let (xts, sector) = (Xts::new(cipher, tweak_cipher), u128::from_le_bytes(iv().0));
            record.check(
                |bytes| xts.encrypt(sector, bytes).unwrap(),
                |bytes| xts.decrypt(sector, bytes).unwrap(),
            );
        }
        ("cmac", _) => check_cmac(record, cipher),
        ("eax", _) => check_eax_parts(record, cipher),
        ("gcm", 1) => check_aead(record, AesGcm::<_, U1>::from(cipher)),
        ("gcm", 12) => check_aead(record, AesGcm::<_, U12>::from(cipher)),
        ("gcm", 16) => check_aead(record, AesGcm::<_, U16>::from(cipher)),
        ("gcm", 60) => check_aead(record, AesGcm::<_, U60>::from(cipher)),
        _ => panic!("unknown mode: {}", record.line),
    }
}

/// EAX from its parts, for the ciphers and nonce lengths that the `eax` crate does not take.
fn check_eax_parts(record: &Record, cipher: &dyn BlockCipher) {
    let mac = |domain: u128, bytes: &[u8]| {
        let mac = Cmac::inner_init(cipher).chain_update(domain.to_be_bytes()).chain_update(bytes);
        u128::from_be_bytes(mac.finalize().into_bytes().0)
    };
    let (nonce, mut bytes) = (mac(0, &record.iv), record.input.clone());
    Ctr::new(cipher, &nonce.to_be_bytes()).apply(&mut bytes);
    bytes.extend((nonce ^ mac(1, &record.aad) ^ mac(2, &bytes)).to_be_bytes());
    assert_eq!(bytes, record.output, "{}", record.line);
}

/// `eax` builds its own ciphers, so it needs the fixed-key types. One of each cipher stands for
/// the others, whose vectors go through `check_eax_parts`.
fn check_eax(record: &Record) {
    fn check<C: BlockCipherEncrypt<BlockSize = U16> + Clone + KeyInit>(record: &Record) {
        check_aead(record, Eax::<C>::new_from_slice(&record.key).unwrap());
    }
    match (record.cipher, record.key.len()) {
        ("serpent", 32) => check::<Serpent256>(record),
        ("twofish", 32) => check::<Twofish256>(record),
        ("rc6", 32) => check::<Rc6_256>(record),
        ("mars", 32) => check::<Mars256>(record),
        _ => {}
    }
}

fn check_wide(record: &Record) {
    fn check<const BLOCK: usize, C>(record: &Record, cipher: &C)
    where
        C: BlockCipher<BLOCK> + BlockCipherEncrypt + BlockCipherDecrypt,
    {
        match record.mode {
            "cbc" => {
                check_own_cbc(record, cipher);
                check_cbc(record, cipher);
            }
            "ctr" => check_own_ctr(record, cipher),
            _ => panic!("unknown mode: {}", record.line),
        }
    }
    let key = &record.key;
    match record.block_len() {
        20 => check(record, &wide::Rijndael::<20>::with_key(key).unwrap()),
        24 => check(record, &wide::Rijndael::<24>::with_key(key).unwrap()),
        28 => check(record, &wide::Rijndael::<28>::with_key(key).unwrap()),
        _ => {
            let variants: [&dyn BlockCipher<32>; 4] = [
                &Rijndael256Block256Key::new_from_slice(key).unwrap(),
                &wide::Table::<32>::with_key(key).unwrap(),
                &wide::Bitsliced::<32>::with_key(key).unwrap(),
                &wide::Masked::<32, 2, _>::with_key(key, Masks::seeded(7)).unwrap(),
            ];
            for cipher in variants {
                match record.mode {
                    "cmac" => check_cmac(record, cipher),
                    _ => check(record, &cipher),
                }
            }
        }
    }
}

fn check_cbc<C: BlockCipherEncrypt + BlockCipherDecrypt>(record: &Record, cipher: &C) {
    let encryptor = cbc::Encryptor::inner_iv_slice_init(cipher, &record.iv).unwrap();
    let decryptor = cbc::Decryptor::inner_iv_slice_init(cipher, &record.iv).unwrap();
    record.check(
        |bytes| *bytes = encryptor.encrypt_padded_vec::<NoPadding>(bytes),
        |bytes| *bytes = decryptor.decrypt_padded_vec::<NoPadding>(bytes).unwrap(),
    );
}

/// The AES submissions' Monte Carlo test: 10,000 blocks, each made from earlier output.
fn check_cbc_chain<C: BlockCipherEncrypt + BlockCipherDecrypt>(record: &Record, cipher: &C) {
    let block = |bytes: &[u8]| Array::<u8, <C as BlockSizeUser>::BlockSize>::try_from(bytes);
    let (mut next, mut previous) = (block(&record.input).unwrap(), block(&record.iv).unwrap());
    let last = if record.mode == "cbc-mct-enc" {
        let mut cbc = cbc::Encryptor::inner_iv_init(cipher, &previous);
        for _ in 0..10_000 {
            cbc.encrypt_block(&mut next);
            std::mem::swap(&mut next, &mut previous);
        }
        previous
    } else {
        let mut cbc = cbc::Decryptor::inner_iv_init(cipher, &previous);
        (0..10_000).for_each(|_| cbc.decrypt_block(&mut next));
        next
    };
    assert_eq!(last[..], record.output, "{}", record.line);
}

fn check_stream<S: StreamCipher>(record: &Record, start: impl Fn() -> S) {
    let apply = |bytes: &mut Vec<u8>| start().apply_keystream(bytes);
    record.check(apply, apply);
}

fn check_own_cbc<const BLOCK: usize>(record: &Record, cipher: &dyn BlockCipher<BLOCK>) {
    let cbc = || Cbc::new(cipher, record.iv[..].try_into().unwrap());
    record.check(|bytes| cbc().encrypt(bytes).unwrap(), |bytes| cbc().decrypt(bytes).unwrap());
}

fn check_own_ctr<const BLOCK: usize>(record: &Record, cipher: &dyn BlockCipher<BLOCK>) {
    let iv = record.iv[..].try_into().unwrap();
    let apply = |bytes: &mut Vec<u8>| Ctr::new(cipher, iv).apply(bytes);
    record.check(apply, apply);
}

fn check_own_gcm(record: &Record, cipher: &dyn BlockCipher) {
    let (gcm, nonce, aad) = (Gcm::new(cipher), &record.iv, &record.aad);
    record.check(
        |bytes| {
            let tag = gcm.seal(nonce, aad, bytes).unwrap();
            bytes.extend(tag);
        },
        |bytes| {
            let tag = bytes.split_off(bytes.len() - 16);
            gcm.open(nonce, aad, bytes, &tag).unwrap();
        },
    );
}

fn check_cmac(record: &Record, cipher: impl CmacCipher) {
    let tag = Cmac::inner_init(cipher).chain_update(&record.input).finalize().into_bytes();
    assert_eq!(tag[..], record.output, "{}", record.line);
}

fn check_aead(record: &Record, aead: impl AeadInOut) {
    let nonce = record.iv[..].try_into().unwrap();
    record.check(
        |bytes| aead.encrypt_in_place(nonce, &record.aad, bytes).unwrap(),
        |bytes| aead.decrypt_in_place(nonce, &record.aad, bytes).unwrap(),
    );
    let mut forged = record.output.clone();
    forged[0] ^= 1;
    assert!(aead.decrypt_in_place(nonce, &record.aad, &mut forged).is_err(), "{}", record.line);
}
