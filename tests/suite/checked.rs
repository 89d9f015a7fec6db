//! `Checked` gives what the type inside it gives, on every path. `lab faults` injects the faults.

use aes_finalists::masking::{Checked, MaskedCipher, MaskedKey};
use aes_finalists::modes::Ctr;
use aes_finalists::modes::masked::{self, Ccm, Cmac};
use aes_finalists::{BlockCipher, Error, Rijndael, rijndael};

use crate::support::rng::{self, Masks};

type Plain = rijndael::Hardened<Masks>;
type Cipher = Checked<Plain>;

const KEY: [u8; 16] = [7; 16];
const SHARES: [&[u8]; 2] = [&[3; 16], &[4; 16]];

fn blocks(count: usize) -> Vec<[u8; 16]> {
    rng::bytes(16 * count, &mut rng::seeded(1)).as_chunks().0.to_vec()
}

fn agrees(cipher: &impl MaskedCipher<2>, counts: &[usize]) {
    for &count in counts {
        let (mut ours, mut expected) = (blocks(count), blocks(count));
        Rijndael::with_key(&KEY).unwrap().encrypt_batch(&mut expected);
        cipher.encrypt_batch(&mut ours);
        assert_eq!(ours, expected, "{count} blocks");
        let mut shares: Vec<_> = ours.iter().map(|&block| [block, [0; 16]]).collect();
        cipher.decrypt_shares_batch(&mut shares);
        let whole = shares.iter().map(|[a, b]| std::array::from_fn(|at| a[at] ^ b[at]));
        assert_eq!(whole.collect::<Vec<[u8; 16]>>(), blocks(count), "{count} blocks");
    }
}

#[test]
fn each_constructor_gives_the_same_cipher() {
    let (key, masks) = (MaskedKey::from_shares(SHARES).unwrap(), || Masks::seeded(1));
    agrees(&Cipher::with_key(&KEY, masks()).unwrap(), &[0, 1, 2, 5]);
    agrees(&Cipher::with_key_shares(SHARES, masks()).unwrap(), &[1]);
    agrees(&Cipher::with_masked_key(&key, masks()).unwrap(), &[1]);
    agrees(Cipher::with_masked_key_in(&mut None, &key, masks()).unwrap(), &[1]);
    assert!(matches!(Cipher::with_key(&[0; 15], masks()), Err(Error::KeyLength { given: 15, .. })));
}

#[test]
#[cfg(not(tests_only))]
fn batches_on_vectors_are_right_at_every_width() {
    let cipher = Checked::<rijndael::Masked<2, Masks>>::with_key(&KEY, Masks::seeded(1)).unwrap();
    agrees(&cipher, &[1, 7, 31, 64, 131, 300]);
}

/// A path that went around the second computation would draw only what the plain type draws.
#[test]
fn every_path_draws_the_masks_of_two_computations() {
    fn draws<C: MaskedCipher<2, Generator = Masks>>() -> Vec<usize> {
        let masks = Masks::seeded(1);
        let cipher = C::with_key(&KEY, masks.clone()).unwrap();
        let jobs: [&dyn Fn(); 7] = [
            &|| {},
            &|| cipher.encrypt(&mut [0; 16]),
            &|| cipher.decrypt_batch(&mut blocks(9)),
            &|| cipher.encrypt_shares(&mut [[0; 16]; 2]),
            &|| cipher.decrypt_shares_batch(&mut [[[0; 16]; 2]; 3]),
            &|| Ctr::new(&cipher, &[0; 16]).apply(&mut [0; 100]),
            &|| _ = Cmac::new(&cipher).finish(),
        ];
        jobs.map(|job| (job(), masks.take_count()).1).into()
    }
    for (twice, once) in draws::<Cipher>().into_iter().zip(draws::<Plain>()) {
        assert!((19 * once..=22 * once).contains(&(10 * twice)), "{twice} words against {once}");
    }
}

#[test]
fn the_modes_accept_and_refuse_as_they_do_without_it() {
    let plain = Plain::with_key(&KEY, Masks::seeded(1)).unwrap();
    let checked = Cipher::with_key(&KEY, Masks::seeded(2)).unwrap();
    let verdicts = [Ok(()), Err(Error::Authentication)];
    for (len, (change, verdict)) in
        [0, 8, 24].into_iter().flat_map(|len| (0..).zip(verdicts).map(move |case| (len, case)))
    {
        let (message, mut mac) = (vec![5; len], Cmac::new(&plain));
        mac.update(&message);
        let (mut tag, mut mac) = (mac.finish(), Cmac::new(&checked));
        tag[15] ^= change;
        mac.update(&message);
        assert_eq!(mac.verify(&tag), verdict);

        let mut bytes = message.clone();
        Ccm::new(&plain).seal(&[1; 12], &[], &mut bytes, &mut tag).unwrap();
        tag[15] ^= change;
        assert_eq!(Ccm::new(&checked).open(&[1; 12], &[], &mut bytes, &tag), verdict);
        assert!(verdict.is_err() || bytes == message);

        let key = MaskedKey::from_shares([&[6; 27][..len + 3], &[0; 27][..len + 3]]).unwrap();
        let (mut wrapped, mut again) = ([0; 40], [0; 40]);
        let wrapped_len = masked::wrap_key_padded(&plain, &key, &mut wrapped).unwrap();
        wrapped[9] ^= change;
        let rewrapped = masked::unwrap_key_padded(&checked, &wrapped[..wrapped_len])
            .and_then(|key| masked::wrap_key_padded(&checked, &key, &mut again));
        assert_eq!(rewrapped.map(|_| assert_eq!(again, wrapped)), verdict);
    }

    let (key, mut wrapped, mut again) = (MaskedKey::from_shares(SHARES).unwrap(), [0; 24], [0; 24]);
    masked::wrap_key(&plain, &key, &mut wrapped).unwrap();
    masked::wrap_key(&plain, &masked::unwrap_key(&checked, &wrapped).unwrap(), &mut again).unwrap();
    assert_eq!(again, wrapped);
}
