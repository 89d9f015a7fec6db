//! The key schedule, for any engine: section 2.1 and the appendix of the specification.

use super::spec::{INITIAL, KEY_LENGTHS, Subkeys};
use crate::key;
use crate::low::compiler::opaque;
use crate::low::memory::{Secret, wipe};
use crate::words::{Word, Words};

/// The words of the longest key.
pub(crate) const MAX_KEY_WORDS: usize = KEY_LENGTHS.max.div_ceil(4);

/// The number of words in a key. The empty key has one.
#[inline]
pub(crate) fn key_words(key_bytes: usize, word_bytes: usize) -> usize {
    key_bytes.div_ceil(word_bytes).max(1)
}

/// Mixes the key's words `l` into the subkeys `s`. Neither may be empty.
///
/// Each sum takes its newest term last, which shortens the chain from step to step. `pin` is
/// the identity, and keeps the compiler from regrouping them.
#[inline(always)]
pub(crate) fn mix<E: Words>(
    e: &mut E,
    s: &mut [E::Number],
    l: &mut [E::Number],
    pin: impl Fn(E::Number) -> E::Number,
) {
    let (mut a, mut b) = (e.constant(0), e.constant(0));
    let (mut i, mut j) = (0, 0);
    let mut steps = 3 * s.len().max(l.len());
    while steps > 0 {
        // Each run ends where an index wraps, so that the steps themselves need no index.
        let run = steps.min(s.len() - i).min(l.len() - j);
        for (s, l) in s[i..i + run].iter_mut().zip(&mut l[j..j + run]) {
            let sum = pin(e.add(*s, a));
            let sum = e.add(sum, b);
            let word = e.to_word(sum).rotl(3);
            a = e.to_number(word);
            *s = a;

            let (sum, amount) = (pin(e.add(*l, b)), e.add(a, b));
            let sum = e.add(sum, a);
            let word = e.to_word(sum);
            let word = e.rotl_by_number(word, amount);
            b = e.to_number(word);
            *l = b;
        }
        i = if i + run == s.len() { 0 } else { i + run };
        j = if j + run == l.len() { 0 } else { j + run };
        steps -= run;
    }
}

/// Expands an unmasked key of a legal length into the first `count` subkeys.
#[inline(always)]
pub(crate) fn expand(
    mut engine: impl Words<Number = u32>,
    key: &[u8],
    count: usize,
) -> Secret<Subkeys> {
    Secret::build_directly(inlined!(|| INITIAL), |subkeys| {
        let mut words = [0; MAX_KEY_WORDS];
        let words = &mut words[..key_words(key.len(), 4)];
        for (index, word) in words.iter_mut().enumerate() {
            *word = key::word(key, index);
        }
        mix(&mut engine, &mut subkeys[..count], words, opaque);
        wipe(words, 0);
    })
}
