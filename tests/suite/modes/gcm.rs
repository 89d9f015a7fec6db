//! `modes::Gcm` against the `aes-gcm` crate.

use aes_finalists::modes::Gcm;
use aes_finalists::{BlockCipher, Error, Rijndael, rijndael};
use aes_gcm::aead::array::ArraySize;
use aes_gcm::aead::consts::{U1, U12, U16, U60};
use aes_gcm::{AeadInOut, AesGcm, KeyInit};
use ghash::{GHash, universal_hash::UniversalHash};

use super::{Spy, message};

const KEY: [u8; 16] = *b"sixteen byte key";
const NONCE: [u8; 12] = *b"twelve bytes";

/// The default type runs fused where there are AES instructions, and `Table` always in batches.
fn on_both_routes(check: impl Fn(&Gcm<&dyn BlockCipher>)) {
    check(&Gcm::new(&Rijndael::with_key(&KEY).unwrap()));
    check(&Gcm::new(&rijndael::Table::with_key(&KEY).unwrap()));
}

fn agrees<NonceLen: ArraySize>(nonce: &[u8], aad_len: usize, len: usize) {
    let (aad, mut expected) = (message(aad_len), message(len));
    let reference = AesGcm::<aes::Aes128, NonceLen>::new(&KEY.into());
    reference.encrypt_in_place(nonce.try_into().unwrap(), &aad, &mut expected).unwrap();
    on_both_routes(|gcm| {
        let mut bytes = message(len);
        let tag = gcm.seal(nonce, &aad, &mut bytes).unwrap();
        assert!([&bytes[..], &tag].concat() == expected, "{aad_len} and {len} bytes");
        gcm.open(nonce, &aad, &mut bytes, &tag).unwrap();
        assert!(bytes == message(len), "{aad_len} and {len} bytes");
    });
}

#[test]
fn short_lengths_and_the_ends_of_batches_match() {
    for len in (0..310)
        .chain(495..530)
        .chain([767, 768, 769, 1023, 1500, 8175, 8176, 8177, 8192, 16_368, 16_385])
    {
        agrees::<U12>(&NONCE, len * 7 % 83, len);
    }
}

#[test]
fn long_associated_data_matches() {
    for aad_len in (240..290).chain([511, 512, 513, 1500]) {
        agrees::<U12>(&NONCE, aad_len, aad_len % 5 * 200);
    }
}

/// The instructions take the extra rounds of a longer key in a loop of their own.
#[test]
fn every_key_length_gives_the_same_on_both_routes() {
    for key in [20, 24, 28, 32].map(message) {
        let (mut fused, mut batched) = (message(1500), message(1500));
        let tag = Gcm::new(Rijndael::with_key(&key).unwrap()).seal(&NONCE, b"", &mut fused);
        let table = Gcm::new(rijndael::Table::with_key(&key).unwrap());
        assert_eq!(tag, table.seal(&NONCE, b"", &mut batched));
        assert!(fused == batched, "a key of {} bytes", key.len());
    }
}

/// Encrypts every block to this one, which so becomes the hash key and the mask of the tag.
struct Constant([u8; 16]);

impl BlockCipher for Constant {
    fn encrypt(&self, block: &mut [u8; 16]) {
        *block = self.0;
    }

    fn decrypt(&self, _: &mut [u8; 16]) {
        unreachable!("GCM only encrypts");
    }
}

#[test]
fn the_hash_matches_under_extreme_keys() {
    let aad = [vec![0xff; 300], message(311)].concat();
    for key in (0..128).map(|bit| 1 << bit).chain([0, u128::MAX]).map(u128::to_be_bytes) {
        let mut hash = GHash::new(&key.into());
        hash.update_padded(&aad);
        hash.update(&[((8 * aad.len() as u128) << 64).to_be_bytes().into()]);
        let digest = hash.finalize();
        let tag = Gcm::new(Constant(key)).seal(&NONCE, &aad, &mut []).unwrap();
        assert_eq!(tag, std::array::from_fn(|i| digest[i] ^ key[i]), "{key:02x?}");
    }
}

#[test]
fn other_nonce_lengths_match() {
    agrees::<U1>(&[9], 5, 100);
    agrees::<U16>(&message(16), 0, 0);
    agrees::<U60>(&message(60), 20, 600);
}

/// The 16-byte nonce whose hash is `counter`.
fn nonce_for(counter: u128) -> [u8; 16] {
    let mut hash_key = [0; 16];
    Rijndael::with_key(&KEY).unwrap().encrypt(&mut hash_key);
    let times = |a: [u8; 16], b: [u8; 16]| {
        let mut hash = GHash::new(&a.into());
        hash.update(&[b.into()]);
        hash.finalize().0
    };
    // The power 2^128 - 2.
    let almost = (1..127).fold(hash_key, |power, _| times(times(power, power), hash_key));
    let inverse = times(almost, almost);
    let before_lengths = u128::from_be_bytes(times(counter.to_be_bytes(), inverse)) ^ 128;
    let nonce = times(before_lengths.to_be_bytes(), inverse);

    let mut hash = GHash::new(&hash_key.into());
    hash.update(&[nonce.into(), 128u128.to_be_bytes().into()]);
    assert_eq!(hash.finalize().0, counter.to_be_bytes());
    nonce
}

#[test]
fn the_counter_wraps_within_its_last_word() {
    for before_wrap in [0, 1, 2, 37, 511, 512, 562] {
        agrees::<U16>(&nonce_for((u128::MAX / 3) << 32 | (0xffff_ffff - before_wrap)), 0, 9001);
    }
}

#[test]
fn any_change_is_refused_and_leaves_the_ciphertext() {
    on_both_routes(|gcm| {
        for len in [0, 33, 9000] {
            let (aad, mut sealed) = (message(5), message(len));
            let tag = gcm.seal(&NONCE, &aad, &mut sealed).unwrap();
            let parts = [NONCE.to_vec(), aad, sealed, tag.to_vec()];
            for part in 0..4 {
                for i in (0..parts[part].len()).rev().take(33) {
                    let mut changed = parts.clone();
                    changed[part][i] ^= 1 << (i % 8);
                    let [nonce, aad, ciphertext, tag] = changed;
                    let mut bytes = ciphertext.clone();
                    assert_eq!(
                        gcm.open(&nonce, &aad, &mut bytes, &tag),
                        Err(Error::Authentication)
                    );
                    assert!(bytes == ciphertext);
                }
            }
        }
    });
}

#[test]
fn tags_have_12_to_16_bytes() {
    on_both_routes(|gcm| {
        let mut sealed = message(40);
        let whole = [&gcm.seal(&NONCE, b"", &mut sealed).unwrap()[..], &[0]].concat();
        for len in 0..=17 {
            let (mut bytes, mut tag) = (sealed.clone(), whole[..len].to_vec());
            let outcome = gcm.open(&NONCE, b"", &mut bytes, &tag);
            if (12..=16).contains(&len) {
                assert_eq!((outcome, bytes), (Ok(()), message(40)));
                tag[len - 1] ^= 0x80;
                assert!(gcm.open(&NONCE, b"", &mut sealed, &tag).is_err());
            } else {
                let text = format!("GCM takes a tag of 12 to 16 bytes, but was given {len} bytes");
                assert_eq!((outcome.unwrap_err().to_string(), &bytes), (text, &sealed));
            }
        }
    });
}

#[test]
fn an_empty_nonce_is_refused() {
    on_both_routes(|gcm| {
        let mut bytes = message(40);
        assert!(matches!(gcm.seal(b"", b"", &mut bytes), Err(Error::NonceLength { given: 0, .. })));
        assert!(matches!(gcm.open(b"", b"", &mut bytes, &[0; 16]), Err(Error::NonceLength { .. })));
        assert_eq!(bytes, message(40));
        let advice = gcm.seal(b"", b"", &mut bytes).unwrap_err().to_string();
        assert_eq!(advice, "GCM cannot take a nonce of 0 bytes; use one of 12");
    });
}

#[test]
fn a_packet_is_one_batch_with_its_tail_and_the_mask_of_its_tag() {
    let spy = Spy::default();
    let gcm = Gcm::new(&spy);
    let mut packet = [0; 1500];
    let tag = gcm.seal(&NONCE, b"header", &mut packet).unwrap();
    gcm.open(&NONCE, b"header", &mut packet, &tag).unwrap();
    assert_eq!(spy.calls(), [1, 95, 95]);
    assert_eq!(format!("{gcm:?}"), "Gcm { .. }");
}
