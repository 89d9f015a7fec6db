//! The keyed rounds that run last, for engines whose look-ups can share a scan of the S-box.
//!
//! In those rounds `L` is added to a word that no E-function reads until three rounds later. So up
//! to three rounds can run without their `L`, which is then looked up for all and added late.

use super::rounds::Engine;
use crate::direction::Direction;

/// The same as the second loop of `encrypt_core` or `decrypt_core` in [`super::rounds`].
#[inline(always)]
pub(super) fn second_half<E: Engine, D: Direction>(
    engine: &mut E,
    keys: &[[E::Key; 2]],
    [mut a, mut b, mut c, mut d]: [E::Word; 4],
) -> [E::Word; 4] {
    let mut round = 0;
    while round < keys.len() {
        let count = E::ENTRIES_AT_ONCE.min(keys.len() - round);
        // For the last three rounds, the index, and `R` before its second rotation.
        let (mut indices, mut products) = ([a; 3], [a; 3]);
        for _ in 0..count {
            let [addend, factor] = &keys[if D::DECRYPTS { keys.len() - 1 - round } else { round }];
            let next = E::rotl(a, if D::DECRYPTS { 32 - 13 } else { 13 });
            let (word, turned) = if D::DECRYPTS { (next, a) } else { (a, next) };
            let (addend, factor) = (engine.subkey(addend), engine.subkey(factor));
            let (index, r) = (engine.add(word, addend), E::rotl(engine.mul(turned, factor), 5));
            let m = engine.rotl_by(index, r);
            (a, b, c, d) = (b ^ E::rotl(r, 5), combine::<E, D>(engine, c, m), d, next);
            (indices, products) = ([indices[1], indices[2], index], [products[1], products[2], r]);
            round += 1;
        }

        let entries = engine.entries(indices);
        let l: [_; 3] = generate!(|i| {
            let r = E::rotl(products[i], 5);
            engine.rotl_by(entries[i] ^ products[i] ^ r, r)
        });
        c = combine::<E, D>(engine, c, l[2]);
        if count > 1 {
            b = combine::<E, D>(engine, b, l[1]);
        }
        if count > 2 {
            // This word has had the last round's `R`, which must come after its `L`.
            let r = E::rotl(products[2], 5);
            a = combine::<E, D>(engine, a ^ r, l[0]) ^ r;
        }
    }
    [a, b, c, d]
}

#[inline(always)]
fn combine<E: Engine, D: Direction>(engine: &mut E, word: E::Word, output: E::Word) -> E::Word {
    if D::DECRYPTS { engine.sub(word, output) } else { engine.add(word, output) }
}
