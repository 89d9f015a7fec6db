//! Every unmasked Rijndael type against the conformance suite and the `aes` crate.

use aes_finalists::hazmat::ReducedRijndael;
use aes_finalists::rijndael::{Bitsliced, Compact, Table, wide};
use aes_finalists::{BlockCipher, Error, Rijndael, rijndael};

use crate::conformance::all_types::agrees_with;
use crate::conformance::{Definition, conformance};
use crate::support::backend_name;
use crate::support::cipher::OnBytes;

pub const fn with_block<const BLOCK: usize>() -> Definition {
    Definition {
        name: "rijndael",
        block_len: BLOCK,
        is_key_length: |len| matches!(len, 16 | 20 | 24 | 28 | 32),
        reference: |key| Box::new(OnBytes(wide::Table::<BLOCK>::with_key(key).unwrap())),
    }
}

pub const RIJNDAEL: Definition = with_block::<16>();
const AES: Definition = Definition { is_key_length: |len| matches!(len, 16 | 24 | 32), ..RIJNDAEL };

conformance! {
    table: RIJNDAEL, Table, Table;
    default: RIJNDAEL, Batched, Rijndael;
    bitsliced: RIJNDAEL, Batched, Bitsliced;
    compact: AES, Compact, Compact;
    table_20: with_block::<20>(), Table, wide::Table<20>;
    default_20: with_block::<20>(), Batched, wide::Rijndael<20>;
    bitsliced_20: with_block::<20>(), Batched, wide::Bitsliced<20>;
    table_24: with_block::<24>(), Table, wide::Table<24>;
    default_24: with_block::<24>(), Batched, wide::Rijndael<24>;
    bitsliced_24: with_block::<24>(), Batched, wide::Bitsliced<24>;
    table_28: with_block::<28>(), Table, wide::Table<28>;
    default_28: with_block::<28>(), Batched, wide::Rijndael<28>;
    bitsliced_28: with_block::<28>(), Batched, wide::Bitsliced<28>;
    table_32: with_block::<32>(), Table, wide::Table<32>;
    default_32: with_block::<32>(), Batched, wide::Rijndael<32>;
    bitsliced_32: with_block::<32>(), Batched, wide::Bitsliced<32>;
}

#[test]
fn agrees_with_rustcrypto() {
    agrees_with::<aes::Aes128>(AES, [16]);
    agrees_with::<aes::Aes192>(AES, [24]);
    agrees_with::<aes::Aes256>(AES, [32]);
}

fn encrypted(cipher: &impl BlockCipher, mut block: [u8; 16]) -> [u8; 16] {
    cipher.encrypt(&mut block);
    block
}

#[test]
fn a_short_key_differs_from_its_padded_form() {
    for len in [20, 28] {
        let mut key = [0; 32];
        key[..len].fill(7);
        let [short, padded] = [len, len + 4].map(|len| Rijndael::with_key(&key[..len]).unwrap());
        assert_ne!(encrypted(&short, [0; 16]), encrypted(&padded, [0; 16]));
    }
}

#[test]
fn the_default_uses_the_aes_instructions_where_they_exist() {
    #[cfg(target_arch = "x86_64")]
    let present = is_x86_feature_detected!("aes");
    #[cfg(target_arch = "aarch64")]
    let present = std::arch::is_aarch64_feature_detected!("aes") && cfg!(target_endian = "little");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let present = false;

    let debug = format!("{:?}", wide::Rijndael::<32>::with_key(&[0; 16]).unwrap());
    let allowed = backend_name() != "portable";
    assert_eq!(debug.contains("aes"), present && allowed, "{debug}");
    // A run under an emulator names the kernel that it is there to test.
    if let Ok(expected) = std::env::var("RIJNDAEL_BACKEND") {
        assert!(debug.contains(&format!("{expected:?}")), "{debug}");
    }
}

#[test]
fn stored_keys_are_no_wider_than_they_need_be() {
    assert!(size_of::<Compact>() <= 80);
    assert!(size_of::<Table>() <= 496);
    assert!(size_of::<Rijndael>() <= 512);
    assert!(size_of::<wide::Rijndael<32>>() <= 992);
    assert!(size_of::<wide::Bitsliced<32>>() <= 488);
    assert!(size_of::<rijndael::MaskedTable<()>>() <= 776);
    assert!(size_of::<rijndael::Masked<2, ()>>() <= 984);
}

/// FIPS 197, appendix C.1, gives each round's state after ShiftRows, and its key.
#[test]
fn reduced_rounds_end_without_mix_columns() {
    let key: [u8; 16] = std::array::from_fn(|i| i as u8);
    let plaintext = 0x00112233_44556677_8899aabb_ccddeeff_u128.to_be_bytes();
    for (rounds, shifted, round_key) in [
        (1, 0x6353e08c_0960e104_cd70b751_bacad0e7_u128, 0xd6aa74fd_d2af72fa_daa678f1_d6ab76fe),
        (2, 0xa7be1a69_97ad739b_d8c9ca45_1f618b61, 0xb692cf0b_643dbdf1_be9bc500_6830b3fe),
    ] {
        let cipher = ReducedRijndael::with_key(&key, rounds).unwrap();
        assert_eq!(u128::from_be_bytes(encrypted(&cipher, plaintext)), shifted ^ round_key);
    }
}

#[test]
fn reduced_rounds_invert_and_only_the_full_count_is_the_cipher() {
    for len in RIJNDAEL.key_lengths() {
        let (key, full) = ((1..=len as u8).collect::<Vec<_>>(), len / 4 + 6);
        let expected = encrypted(&Rijndael::with_key(&key).unwrap(), [9; 16]);
        for rounds in 1..=full {
            let cipher = ReducedRijndael::with_key(&key, rounds).unwrap();
            let mut block = encrypted(&cipher, [9; 16]);
            assert_eq!(block == expected, rounds == full);
            cipher.decrypt(&mut block);
            assert_eq!(block, [9; 16]);
        }
        for rounds in [0, full + 1, usize::MAX] {
            let error = ReducedRijndael::with_key(&key, rounds).unwrap_err();
            assert!(
                matches!(error, Error::Rounds { given, max, .. } if (given, max) == (rounds, full))
            );
        }
    }
    assert!(matches!(ReducedRijndael::with_key(&[0; 17], 1), Err(Error::KeyLength { .. })));
}
