//! Finding pairs of words whose XOR seems to depend on the secrets.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bits::{self, Bits, Excess, TRACES};
use crate::replay::Sighting;

/// Four standard deviations of an excess by chance, where the XOR is a fair coin.
const SUSPICIOUS: u32 = 4 * (TRACES as u32 / 2).isqrt();
/// Chance gives a word two suspects in a thousand pairs, and code without masks gives it a
/// thousand. The strongest are kept.
const MOST_SUSPECTS: usize = 16;
/// This many words stay in the first cache while the earlier ones pass them.
const TILE: usize = 6;

#[derive(Clone, Copy)]
pub struct Suspect {
    /// The earlier one first.
    pub words: [u32; 2],
    /// Where it stands out most, and by how much.
    pub bit: usize,
    pub excess: i32,
}

impl Suspect {
    fn new(words: [u32; 2], excess: &Excess) -> Self {
        let bit = (0..32).max_by_key(|&bit| excess[bit].abs()).unwrap_or_default();
        Self { words, bit, excess: excess[bit] }
    }
}

/// Tests all words that are at most `window` others apart. Also returns the number of pairs.
pub fn nearby(bits: &[Bits], sightings: &[Sighting], window: usize) -> (Vec<Suspect>, u64) {
    // A word that was seen just before is left out, and the reach is longer to make up for that.
    let slack = window / 8;
    let (words, reach) = (without_repeats(bits, sightings, slack), window + slack);
    let tile = |(number, tile): (usize, &[Sighting])| {
        let start = number * TILE;
        let (mut suspects, mut pairs) = ([const { Vec::new() }; TILE], 0);
        for (place, earlier) in
            words[..start + tile.len()].iter().enumerate().skip(start.saturating_sub(reach))
        {
            for (later, suspects) in
                tile.iter().zip(&mut suspects).skip((place + 1).saturating_sub(start))
            {
                if earlier.has_inputs || later.has_inputs {
                    let words = [earlier.word, later.word];
                    let (excess, largest) =
                        bits::excess(&bits[words[0] as usize], &bits[words[1] as usize]);
                    pairs += 1;
                    if largest >= SUSPICIOUS {
                        suspects.push(Suspect::new(words, &excess));
                    }
                }
            }
        }
        let strongest = |mut suspects: Vec<Suspect>| {
            suspects.sort_by_key(|suspect| Reverse(suspect.excess.abs()));
            suspects.into_iter().take(MOST_SUSPECTS)
        };
        (Vec::from_iter(suspects.into_iter().flat_map(strongest)), pairs)
    };
    let (suspects, pairs): (Vec<_>, Vec<u64>) =
        words.par_chunks(TILE).enumerate().map(tile).unzip();
    (each_once(suspects.concat()), pairs.iter().sum())
}

/// Finds, at any distance, bits that are equal or opposite throughout the fixed class but not in
/// the random one: they have the same mask, and different secrets under it.
pub fn equal_masks(bits: &[Bits]) -> Vec<Suspect> {
    let histories: Vec<_> = bits.par_iter().map(Bits::histories).collect();
    let in_bit = |bit: usize| {
        let (mut latest, mut suspects) = (FxHashMap::default(), Vec::new());
        for (word, histories) in histories.iter().enumerate() {
            let [fixed, random] = histories[bit];
            if let Some((earlier, other)) = latest.insert(fixed, (word, random))
                && other != random
            {
                let (excess, largest) = bits::excess(&bits[earlier], &bits[word]);
                if largest >= SUSPICIOUS {
                    suspects.push(Suspect::new([earlier as u32, word as u32], &excess));
                }
            }
        }
        suspects
    };
    each_once((0..32).into_par_iter().flat_map_iter(in_bit).collect())
}

/// Drops each sighting of a word that equals one of the last `distance` that were kept.
fn without_repeats(bits: &[Bits], sightings: &[Sighting], distance: usize) -> Vec<Sighting> {
    let mut firsts = FxHashMap::default();
    let first_equal: Vec<usize> =
        bits.iter().enumerate().map(|(word, bits)| *firsts.entry(bits).or_insert(word)).collect();
    let (mut kept, mut places) = (Vec::<Sighting>::new(), vec![None; bits.len()]);
    for sighting in sightings {
        let place = &mut places[first_equal[sighting.word as usize]];
        if place.is_none_or(|place| kept.len() - place > distance) {
            *place = Some(kept.len());
            kept.push(*sighting);
        }
    }
    kept
}

/// In the order in which the pairs are completed.
fn each_once(mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    suspects.iter_mut().for_each(|suspect| suspect.words.sort());
    suspects.sort_by_key(|suspect| (suspect.words[1], Reverse(suspect.words[0])));
    suspects.dedup_by_key(|suspect| suspect.words);
    suspects
}
