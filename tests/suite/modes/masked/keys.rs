use std::panic::{AssertUnwindSafe, catch_unwind};

use aes_finalists::masking::MaskedKey;
use aes_finalists::rijndael::{Hardened, wide};
use aes_finalists::{BlockCipher, Error, Mars, Rc6, Rijndael, Serpent, Twofish};
use aes_finalists::{mars, rc6, rijndael, serpent, twofish};

use super::{KEY, masked_key, message, reveal, zeros_under};
use crate::support::rng::Masks;

#[test]
fn a_key_of_any_length_keeps_its_bytes() {
    for key in (0..=64).map(message) {
        assert_eq!(reveal(&masked_key::<2>(&key)), key);
        assert_eq!(reveal(&masked_key::<3>(&key)), key);
    }
}

#[test]
fn both_constructors_take_the_lengths_that_with_key_takes() {
    macro_rules! check {
        ($($plain:ty: $($masked:ty),*;)*) => {$($(
            let mut slot = None;
            for key in [0, 5, 16, 17, 24, 32, 56, 64].map(message) {
                let expected = <$plain>::with_key(&key).map(|cipher| zeros_under(&cipher));
                let key = masked_key(&key);
                let moved = <$masked>::with_masked_key(&key, Masks::seeded(1));
                assert_eq!(moved.map(|cipher| zeros_under(&cipher)), expected, "{key:?}");
                let placed = <$masked>::with_masked_key_in(&mut slot, &key, Masks::seeded(2));
                assert_eq!(placed.map(|cipher| zeros_under(cipher)), expected, "{key:?}");
            }
        )*)*};
    }
    check! {
        Rijndael: rijndael::Masked<3, _>, rijndael::MaskedTable<_>, rijndael::Hardened<_>;
        Serpent: serpent::Masked<2, _>, serpent::Hardened<_>;
        Twofish: twofish::Masked<4, _>, twofish::MaskedTable<_>;
        Rc6: rc6::Hardened<_>;
        Mars: mars::Masked<2, _>, mars::MaskedTable<_>;
    }
}

#[test]
fn wide_blocks_take_a_masked_key() {
    let mut block = [1; 32];
    let masked = wide::Masked::<32, 2, _>::with_masked_key(&masked_key(&KEY), Masks::seeded(1));
    masked.unwrap().encrypt(&mut block);
    wide::Rijndael::<32>::with_key(&KEY).unwrap().decrypt(&mut block);
    assert_eq!(block, [1; 32]);
}

#[test]
fn long_or_unequal_shares_are_refused() {
    let long = MaskedKey::from_shares([&[0; 65], &[0; 65]]).unwrap_err();
    assert_eq!(long.to_string(), "MaskedKey takes a key of 0 to 64 bytes, but was given 65 bytes");
    let unequal = MaskedKey::from_shares([&[0; 16], &[0; 16], &[]]);
    assert!(matches!(unequal, Err(Error::UnequalKeyShares { index: 2, given: 0, .. })));
}

#[test]
fn debug_shows_no_share() {
    assert_eq!(format!("{:?}", masked_key::<3>(&KEY)), "MaskedKey { shares: 3, len: 16, .. }");
}

#[test]
fn a_slot_drops_its_old_cipher_only_for_a_legal_key() {
    let (mut slot, first) = (None, Masks::seeded(1));
    Hardened::with_masked_key_in(&mut slot, &masked_key(&KEY), first.clone()).unwrap();
    Hardened::with_masked_key_in(&mut slot, &masked_key(&KEY[1..]), Masks::seeded(2)).unwrap_err();
    let expected = zeros_under(&Rijndael::with_key(&KEY).unwrap());
    assert_eq!((zeros_under(slot.as_ref().unwrap()), first.owners()), (expected, 2));
    Hardened::with_masked_key_in(&mut slot, &masked_key(&[0; 16]), Masks::seeded(3)).unwrap();
    assert_eq!(first.owners(), 1);
}

/// It may hold a lock.
#[test]
fn a_generator_that_panics_during_key_setup_is_dropped() {
    let (key, mut slot) = (masked_key(&KEY), None);
    let setups: [&mut dyn FnMut(Masks); 4] = [
        &mut |masks| drop(Hardened::with_key(&KEY, masks)),
        &mut |masks| drop(Hardened::with_key_shares([&KEY, &KEY], masks)),
        &mut |masks| drop(Hardened::with_masked_key(&key, masks)),
        &mut |masks| _ = Hardened::with_masked_key_in(&mut slot, &key, masks),
    ];
    for setup in setups {
        let masks = Masks::panicking_after(100);
        assert!(catch_unwind(AssertUnwindSafe(|| setup(masks.clone()))).is_err());
        assert_eq!(masks.owners(), 1);
    }
    assert!(slot.is_none(), "a cipher with half a key was left behind");
}
