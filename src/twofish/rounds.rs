//! The Feistel network: sections 4 and 4.1 of the specification.

use crate::direction::Direction;
use crate::words::{Word, Words};

/// The keyed parts of the network, on one kind of word.
pub(crate) trait Network {
    type Word: Word;

    /// Whether to compile two rounds in a row, which saves the moves of the swap.
    const UNROLLED: bool = false;

    /// The subkeys of `pair`, which is below [`WHITENING`].
    fn whitening(&mut self, pair: usize) -> [Self::Word; 2];

    /// The round function: [`mix`] of `g(a)`, `g(b <<< 8)` and the round's two subkeys.
    fn f(&mut self, a: Self::Word, b: Self::Word, round: usize) -> [Self::Word; 2];
}

/// The pseudo-Hadamard transform, and the addition of two subkeys.
#[inline(always)]
pub(crate) fn mix<E: Words>(
    engine: &mut E,
    [t0, t1]: [E::Word; 2],
    [k0, k1]: [E::Number; 2],
) -> [E::Word; 2] {
    let (t0, t1) = (engine.to_number(t0), engine.to_number(t1));
    let (sum, keyed) = (engine.add(t0, t1), engine.add(t1, k1));
    let (f0, f1) = (engine.add(sum, k0), engine.add(sum, keyed));
    [engine.to_word(f0), engine.to_word(f1)]
}

/// Takes a block's words through the whitening and the first `rounds` rounds.
#[inline(always)]
pub(crate) fn crypt<D: Direction, N: Network>(
    network: &mut N,
    words: [N::Word; 4],
    rounds: usize,
) -> [N::Word; 4] {
    if D::DECRYPTS { decrypt(network, words, rounds) } else { encrypt(network, words, rounds) }
}

#[inline(always)]
fn encrypt<N: Network>(network: &mut N, words: [N::Word; 4], rounds: usize) -> [N::Word; 4] {
    let [mut a, mut b, mut c, mut d] = whiten(network, words, 0);
    repeat::<N>(
        rounds,
        inlined!(|round| {
            let [f0, f1] = network.f(a, b, round);
            (a, b, c, d) = ((c ^ f0).rotr(1), d.rotl(1) ^ f1, a, b);
        }),
    );
    whiten(network, [c, d, a, b], 2)
}

#[inline(always)]
fn decrypt<N: Network>(network: &mut N, words: [N::Word; 4], rounds: usize) -> [N::Word; 4] {
    let [mut c, mut d, mut a, mut b] = whiten(network, words, 2);
    repeat::<N>(
        rounds,
        inlined!(|step| {
            let [f0, f1] = network.f(c, d, rounds - 1 - step);
            (a, b, c, d) = (c, d, a.rotl(1) ^ f0, (b ^ f1).rotr(1));
        }),
    );
    whiten(network, [a, b, c, d], 0)
}

#[inline(always)]
fn repeat<N: Network>(times: usize, mut body: impl FnMut(usize)) {
    let mut step = 0;
    while step < times {
        body(step);
        step += 1;
        if N::UNROLLED && step < times {
            body(step);
            step += 1;
        }
    }
}

#[cfg_attr(not(aes_finalists_unoptimised), inline(always))]
fn whiten<N: Network>(network: &mut N, [a, b, c, d]: [N::Word; 4], pair: usize) -> [N::Word; 4] {
    let ([k0, k1], [k2, k3]) = (network.whitening(pair), network.whitening(pair + 1));
    [a ^ k0, b ^ k1, c ^ k2, d ^ k3]
}
