//! The shares of the subkeys, as they lie in a cipher's memory.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::MaskedSubject;
use crate::support::cipher::Direction::{Decrypt, Encrypt};
use crate::support::cipher::OnShares;
use crate::support::rng::Masks;

/// Goes through the kernel, because Rust may not read a value's padding.
fn words_of(cipher: &dyn OnShares) -> Vec<[u8; 4]> {
    let mut words = vec![[0; 4]; size_of_val(cipher) / 4];
    let address = (&raw const *cipher).expose_provenance() as u64;
    File::open("/proc/self/mem").unwrap().read_exact_at(words.as_flattened_mut(), address).unwrap();
    words
}

/// A word is a share if it differs between two ciphers with the same key. With a stuck generator,
/// the control, no share changes.
pub fn every_call_changes_every_stored_share(subject: &MaskedSubject) {
    let masks = Masks::seeded(6);
    // A mask of one byte can repeat by chance, but hardly in all of these at once.
    let ciphers = [(); 4].map(|()| subject.build(subject.definition.longest_key(), &masks));
    let (first, second) = (words_of(&*ciphers[0]), words_of(&*ciphers[1]));
    let shares = Vec::from_iter((0..first.len()).filter(|&i| first[i] != second[i]));
    assert!(shares.len() >= 40 * subject.shares, "only {} words are shares", shares.len());

    let unchanged_by = |direction, blocks| {
        let mut unchanged = shares.clone();
        for cipher in &ciphers {
            let before = words_of(&**cipher);
            match blocks {
                1 => cipher.crypt_shares(direction, &mut subject.zeros(1)),
                _ => cipher.crypt_shares_batch(direction, &mut subject.zeros(blocks)),
            }
            let after = words_of(&**cipher);
            unchanged.retain(|&i| before[i] == after[i]);
        }
        unchanged
    };
    for blocks in [1, 1, 2, 3, subject.long_batch() + 1] {
        for direction in [Encrypt, Decrypt] {
            let stale = unchanged_by(direction, blocks);
            assert!(stale.is_empty(), "{direction:?} of {blocks} blocks kept the words {stale:?}");
        }
    }
    // The first call still replaces the masks of recomputed tables.
    masks.stick_at(0);
    unchanged_by(Encrypt, 1);
    assert_eq!(unchanged_by(Encrypt, 1), shares);
}
