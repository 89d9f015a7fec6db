//! What any other register allocation or schedule could leak.
//!
//! A transition shows the XOR of two words. If no bit of the XOR of any two words has a mean that
//! depends on the secrets, it does not matter which words the compiler puts after which.

mod bits;
mod search;

use anyhow::{Result, ensure};
use results::units::grouped;

use super::sites::{self, Leak};
use crate::leakage::claims::{Claim, Claims, Order, Test};
use crate::leakage::experiment::{Experiment, Seed};
use crate::leakage::report::outcome::Finding;
use crate::replay::{Channel, Recording};
use bits::{Bits, Excess, TRACES, Table};
use search::Suspect;

const MOST_BYTES: usize = 8 << 30;
/// Suspects are tested again on this many times as many new traces.
const ROUNDS: usize = 4;
/// Seven standard deviations over all rounds, which chance passes once in 10^12 tries.
const CERTAIN: i32 = 7 * (ROUNDS * TRACES / 2).isqrt() as i32;

/// The pair test, and the search for equal masks. Code that claims nothing gets its sites too.
pub fn run(experiment: &Experiment, claims: Claims, window: usize) -> Result<Vec<Finding>> {
    let recording = &experiment.recording;
    ensure!(
        recording.words * size_of::<Bits>() <= MOST_BYTES,
        "{} words are too many for the pair test",
        grouped(recording.words as u64)
    );
    let words = Vec::from_iter(0..recording.words as u32);
    let mut table = Table::new(&words);
    table.fill(experiment, Seed::First, 0)?;
    let (mut nearby, pairs) = search::nearby(&table.bits, &recording.sightings, window);
    let mut equal = search::equal_masks(&table.bits);
    drop(table);
    // Code that claims one bus only is not held to words that just the banks would show.
    if claims.clean.contains(Test::Pairs)
        && !claims.clean.contains(Test::Welch(Order::First, Channel::Bank))
    {
        let mut counts = vec![false; recording.words];
        for sighting in recording.sightings.iter().filter(|it| it.wire.channel() != Channel::Bank) {
            counts[sighting.word as usize] = true;
        }
        for suspects in [&mut nearby, &mut equal] {
            suspects.retain(|suspect| suspect.words.iter().all(|&word| counts[word as usize]));
        }
    }

    let mut again = repeat(experiment, &[&nearby[..], &equal].concat())?.into_iter();
    let conclude = |(test, suspects, tested): (_, Vec<Suspect>, _)| {
        let repeats = |(suspect, again): &(&Suspect, Excess)| {
            again[suspect.bit] * suspect.excess.signum() >= CERTAIN
        };
        let leaks: Vec<_> = suspects.iter().zip(&mut again).filter(repeats).collect();
        let mut finding = Finding::new(test, claims.on(test));
        (finding.tested, finding.suspects, finding.repeats) = (tested, suspects.len(), leaks.len());
        if finding.claim != Claim::MustLeak {
            finding.sites = describe(recording, &leaks);
        }
        finding
    };
    let tests = [(Test::Pairs, nearby, pairs), (Test::EqualMasks, equal, words.len() as u64)];
    Ok(tests.map(conclude).into())
}

/// Each suspect's excess under the second seed.
fn repeat(experiment: &Experiment, suspects: &[Suspect]) -> Result<Vec<Excess>> {
    let mut words: Vec<_> = suspects.iter().flat_map(|suspect| suspect.words).collect();
    words.sort_unstable();
    words.dedup();
    let (mut table, mut totals) = (Table::new(&words), vec![[0; 32]; suspects.len()]);
    for round in (0..ROUNDS).take_while(|_| !suspects.is_empty()) {
        table.fill(experiment, Seed::Second, round)?;
        for (suspect, total) in suspects.iter().zip(&mut totals) {
            let [a, b] = suspect.words.map(|it| &table.bits[words.partition_point(|&w| w < it)]);
            total.iter_mut().zip(bits::excess(a, b).0).for_each(|(total, more)| *total += more);
        }
    }
    Ok(totals)
}

/// Names each word by the instruction at which it first appears.
fn describe(recording: &Recording, leaks: &[(&Suspect, Excess)]) -> Vec<String> {
    let mut firsts = Vec::new();
    for sighting in &recording.sightings {
        if sighting.word as usize == firsts.len() {
            firsts.push(sighting);
        }
    }
    let leak = |(suspect, excess): &(&Suspect, Excess)| {
        let [a, b] = suspect.words.map(|word| firsts[word as usize]);
        let bits = excess.iter().rfold(0u32, |bits, it| bits << 1 | u32::from(it.abs() >= CERTAIN));
        let bias = excess[suspect.bit].abs() as f32 / (ROUNDS * TRACES) as f32;
        Leak {
            strength: bias,
            evidence: format!("bits {bits:#010x} of the XOR, whose mean differs by {bias:.2}"),
            first: (format!("{} at", a.wire), a.step),
            second: Some((format!("with {} at", b.wire), b.step)),
        }
    };
    sites::describe(recording, leaks.iter().map(leak))
}
