//! Two key schedules, and rounds whose results must agree.

use rand_core::CryptoRng;

use crate::direction::Direction;
use crate::key::KeyLengths;
use crate::low::compiler::opaque;
use crate::low::memory::{Secret, wipe};
use crate::masking::verdict::{all_ones, and};
use crate::masking::{KeyShares, MaskedWord, Scheme};

/// Far from zero, which blank and wiped memory holds.
const SOUND: u32 = 0x3c3c_3c3c;
const BLOCK_WORDS: usize = 4;

/// One fault damages one computation or the comparison, so one comparison is enough.
#[derive(Clone, Copy)]
pub(crate) struct Twice<S> {
    pub(super) schemes: [S; 2],
    /// [`SOUND`] from the end of key setup until a fault. Two blank schedules would agree.
    state: u32,
}

impl<S: Scheme<SHARES>, const SHARES: usize> Scheme<SHARES> for Twice<S> {
    type Word = S::Word;

    const KEY_LENGTHS: KeyLengths = S::KEY_LENGTHS;
    const BLANK: Self = Self { schemes: [S::BLANK; 2], state: 0 };

    #[inline(always)]
    fn expand<R: CryptoRng>(&mut self, key: KeyShares<'_, SHARES>, rng: &mut R) {
        let before = fingerprint::<S, R, SHARES>(key, rng);
        self.schemes[0].expand(key, rng);
        self.schemes[1].expand(key, rng);
        // A stray store into the key, or a damaged pointer to it, would change both schedules alike.
        let after = fingerprint::<S, R, SHARES>(key, rng);
        let is_same_key = before.zip(after).is_some_and(|(old, new)| agree(&[old], &[new], rng));
        self.state = if is_same_key { SOUND } else { 0 };
    }

    /// Inlined, so that no one call stands for both computations.
    #[inline(always)]
    fn crypt<D: Direction, R: CryptoRng>(&mut self, words: &mut [S::Word], rng: &mut R) {
        let mut copy = Secret::new([S::Word::ZERO; 2 * BLOCK_WORDS]);
        let len = copy.len().min(words.len());
        let twin = &mut copy[..len];
        for (twin, word) in twin.iter_mut().zip(&*words) {
            *twin = word.refresh(rng);
        }
        self.schemes[0].crypt::<D, R>(words, rng);
        self.schemes[1].crypt::<D, R>(twin, rng);
        let is_whole = [BLOCK_WORDS, 2 * BLOCK_WORDS].contains(&(opaque(len as u32) as usize));
        if !agree(words, twin, rng) || !is_whole || !self.is_sound() {
            // Firmware does not unwind, so nothing would be dropped.
            wipe(words, S::Word::ZERO);
            drop(copy);
            self.stop();
        }
    }
}

impl<S: Copy> Twice<S> {
    #[inline(always)]
    pub(super) fn is_sound(&self) -> bool {
        self.state == SOUND
    }

    /// Wipes both schedules. If the panic is caught, every later block ends here too.
    #[cold]
    #[inline(never)]
    pub(super) fn stop<const SHARES: usize>(&mut self) -> !
    where
        S: Scheme<SHARES>,
    {
        *self = const { Self::BLANK };
        zeroize::optimization_barrier(self);
        panic!("a checked cipher has had a fault, and its subkeys are wiped");
    }
}

/// The XOR of the key's words, if its length is still legal.
#[inline(never)]
fn fingerprint<S: Scheme<SHARES>, R: CryptoRng, const SHARES: usize>(
    key: KeyShares<'_, SHARES>,
    rng: &mut R,
) -> Option<S::Word> {
    let len = opaque(key.len() as u32) as usize;
    S::KEY_LENGTHS.check_len(len).ok()?;
    Some(
        (0..len.div_ceil(4))
            .fold(S::Word::ZERO, |sum, index| sum ^ key.word::<S::Word, R>(index, rng)),
    )
}

/// Whether both are the same words. Only that is unmasked: their difference is what
/// differential fault analysis wants.
#[inline(never)]
fn agree<W: MaskedWord, R: CryptoRng>(first: &[W], second: &[W], rng: &mut R) -> bool {
    let mut agreement = !W::ZERO;
    for (&first, &second) in first.iter().zip(second) {
        agreement = and(agreement, !(first ^ second), rng);
    }
    all_ones(agreement, rng).unmask(rng) == u32::MAX
}
