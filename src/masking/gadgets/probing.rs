//! Checks the PINI property of the crate's own gadgets, by running them on words of a few bits
//! that record every intermediate value.
//!
//! A gadget is PINI if any `t` internal probes, with the output shares of some indices, have a
//! joint distribution that depends on the input shares of those indices and at most `t` others.
//! The distribution is over the gadget's randomness, with all input shares fixed.

use core::cell::RefCell;
use std::vec;
use std::vec::Vec;

use chacha20::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::masking::{Random, Share};

std::thread_local! {
    static TRACE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// A share of `BITS` bits. The two-share adder keeps its five levels, with shortened shifts.
#[derive(Clone, Copy)]
pub(crate) struct Probed<const BITS: u32>(u32);

impl<const BITS: u32> Probed<BITS> {
    #[inline(always)]
    fn record(value: u32) -> Self {
        let share = Self::from(value);
        TRACE.with_borrow_mut(|trace| trace.push(share.0 as u8));
        share
    }
}

impl<const BITS: u32> From<u32> for Probed<BITS> {
    fn from(value: u32) -> Self {
        Self(value & ((1 << BITS) - 1))
    }
}

impl<const BITS: u32> Share for Probed<BITS> {
    type Bare = u32;

    const BITS: u32 = BITS;
    const CARRY_STEPS: [u32; 5] = [1; 5];

    fn constant(self, value: u32) -> Self {
        Self::from(value)
    }

    fn xor(self, other: Self) -> Self {
        Self::record(self.0 ^ other.0)
    }

    fn and(self, other: Self) -> Self {
        Self::record(self.0 & other.0)
    }

    fn and_not(self, other: Self) -> Self {
        Self::record(self.0 & !other.0)
    }

    fn add(self, other: Self) -> Self {
        Self::record(self.0.wrapping_add(other.0))
    }

    fn sub(self, other: Self) -> Self {
        Self::record(self.0.wrapping_sub(other.0))
    }

    fn mul(self, other: Self) -> Self {
        Self::record(self.0.wrapping_mul(other.0))
    }

    fn rotl_by(self, amount: Self) -> Self {
        let amount = amount.0 % BITS;
        Self::record(self.0 << amount | self.0 >> (BITS - amount))
    }

    fn rotr_by(self, amount: Self) -> Self {
        self.rotl_by(Self(BITS - amount.0 % BITS))
    }

    fn spread(self, index: u32) -> Self {
        Self::record((self.0 >> index & 1).wrapping_neg())
    }

    fn map(self, f: impl FnOnce(u32) -> u32) -> Self {
        Self::from(f(self.0))
    }
}

/// The randomness of one run.
pub(crate) enum Tape {
    /// The digits of a number, lowest first.
    Digits {
        rest: u64,
        bits_drawn: u32,
    },
    Sampled(std::boxed::Box<ChaCha8Rng>),
}

impl Tape {
    /// Masks that are all zero, for controls.
    pub fn zeros() -> Self {
        Self::Digits { rest: 0, bits_drawn: 0 }
    }
}

impl<const BITS: u32> Random<Probed<BITS>> for Tape {
    fn draw(&mut self) -> Probed<BITS> {
        Probed::record(match self {
            Self::Digits { rest, bits_drawn } => {
                *bits_drawn += BITS;
                core::mem::replace(rest, *rest >> BITS) as u32
            }
            Self::Sampled(rng) => rng.next_u32(),
        })
    }
}

/// A probe: an intermediate value, by its position in the trace, or an output share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Probe {
    Internal(usize),
    Output(usize),
}

/// Probes that see more input shares than they may.
pub(crate) type Verdict = Result<(), Vec<Probe>>;

/// A gadget with `INPUTS` operands of `N` shares.
pub(crate) type Gadget<W, const N: usize, const INPUTS: usize> =
    fn([[W; N]; INPUTS], &mut Tape) -> [W; N];

/// Runs a gadget and passes its trace, which ends in the output shares, to `observe`.
/// `columns[i]` packs share `i` of every input.
#[inline(always)]
fn run<W: Share + From<u32>, const N: usize, const INPUTS: usize>(
    gadget: Gadget<W, N, INPUTS>,
    columns: [u32; N],
    tape: &mut Tape,
    observe: impl FnOnce(&[u8]),
) {
    let share = |input, column: u32| W::from(column >> (input as u32 * W::BITS));
    TRACE.with_borrow_mut(Vec::clear);
    let inputs = core::array::from_fn(|input| columns.map(|column| share(input, column)));
    for output in gadget(inputs, tape) {
        output.xor(W::from(0));
    }
    TRACE.with_borrow(|trace| observe(trace));
}

/// The probes of a gadget, in the order of its trace, and the bits of randomness that it draws.
fn survey<W: Share + From<u32>, const N: usize, const INPUTS: usize>(
    gadget: Gadget<W, N, INPUTS>,
) -> (Vec<Probe>, u32) {
    let (mut tape, mut len) = (Tape::Digits { rest: 0, bits_drawn: 0 }, 0);
    run(gadget, [0; N], &mut tape, |trace| len = trace.len());
    let Tape::Digits { bits_drawn, .. } = tape else { unreachable!() };
    ((0..len - N).map(Probe::Internal).chain((0..N).map(Probe::Output)).collect(), bits_drawn)
}

/// Whether `probes` may depend on the share indices that `depends` marks.
fn is_isolated(probes: &[Probe], depends: &[bool]) -> bool {
    let internal = probes.iter().filter(|probe| matches!(probe, Probe::Internal(_))).count();
    let unpaid = (0..depends.len()).filter(|&i| depends[i] && !probes.contains(&Probe::Output(i)));
    unpaid.count() <= internal
}

/// Checks every probe of a two-share gadget, over all input shares and all randomness.
pub(crate) fn check_two_shares<W: Share + From<u32>, const INPUTS: usize>(
    gadget: Gadget<W, 2, INPUTS>,
) -> Verdict {
    let (probes, random_bits) = survey(gadget);
    let columns = 1 << (W::BITS * INPUTS as u32);

    // A histogram is compared by a random linear hash of 64 bits.
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let weights: [u64; 256] = core::array::from_fn(|_| rng.next_u64());
    let histograms = |shares| {
        let mut hashes = vec![0u64; probes.len()];
        for rest in 0..1 << random_bits {
            run(gadget, shares, &mut Tape::Digits { rest, bits_drawn: 0 }, |trace| {
                for (hash, &value) in hashes.iter_mut().zip(trace) {
                    *hash = hash.wrapping_add(weights[usize::from(value)]);
                }
            });
        }
        hashes
    };

    let mut depends = vec![[false; 2]; probes.len()];
    let with_first_zero: Vec<_> = (0..columns).map(|second| histograms([0, second])).collect();
    for first in 0..columns {
        let with_second_zero = histograms([first, 0]);
        for second in 0..columns {
            for (probe, hash) in histograms([first, second]).into_iter().enumerate() {
                depends[probe][0] |= hash != with_first_zero[second as usize][probe];
                depends[probe][1] |= hash != with_second_zero[probe];
            }
        }
    }
    match probes.iter().zip(&depends).find(|&(&probe, depends)| !is_isolated(&[probe], depends)) {
        Some((&probe, _)) => Err(vec![probe]),
        None => Ok(()),
    }
}

/// Checks every probe and every pair of probes of a three-share gadget.
///
/// It takes a few random input sharings, and changes the shares of one index at a time. Up to 12
/// bits of randomness are enumerated. More are sampled, and compared by a chi-squared test.
pub(crate) fn check_three_shares<W: Share + From<u32>, const INPUTS: usize>(
    gadget: Gadget<W, 3, INPUTS>,
) -> Verdict {
    /// Probe pairs times runs, which sets the time taken.
    const BUDGET: usize = 1 << 29;

    let (probes, random_bits) = survey(gadget);
    let pairs: Vec<_> = (0..probes.len()).flat_map(|a| (0..=a).map(move |b| (a, b))).collect();
    let exact = random_bits <= 12;
    let runs =
        if exact { 1 << random_bits } else { (BUDGET / 32 / pairs.len()).clamp(1 << 12, 1 << 15) };
    let sharings = (BUDGET / (4 * runs * pairs.len())).clamp(6, 64);

    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut sampled = Tape::Sampled(ChaCha8Rng::seed_from_u64(3).into());
    let mut observe = |shares| {
        let mut values = vec![vec![0u8; runs]; probes.len()];
        for index in 0..runs {
            let digits = &mut Tape::Digits { rest: index as u64, bits_drawn: 0 };
            run(gadget, shares, if exact { digits } else { &mut sampled }, |trace| {
                values.iter_mut().zip(trace).for_each(|(values, &value)| values[index] = value);
            });
        }
        values
    };
    let histogram = |values: &[Vec<u8>], (a, b): (usize, usize)| {
        let mut counts = [0u32; 256];
        for (&a, &b) in values[a].iter().zip(&values[b]) {
            counts[usize::from(a << W::BITS | b)] += 1;
        }
        counts
    };

    let mut depends = vec![[false; 3]; pairs.len()];
    for _ in 0..sharings {
        let shares: [u32; 3] = core::array::from_fn(|_| rng.next_u32());
        let base = observe(shares);
        let changed: [_; 3] = core::array::from_fn(|index| {
            let mut shares = shares;
            shares[index] = rng.next_u32();
            observe(shares)
        });
        for (&pair, depends) in pairs.iter().zip(&mut depends) {
            let base = histogram(&base, pair);
            for (depends, changed) in depends.iter_mut().zip(&changed).filter(|(seen, _)| !**seen) {
                let changed = histogram(changed, pair);
                *depends = if exact { base != changed } else { differ(&base, &changed) };
            }
        }
    }
    for (&(a, b), depends) in pairs.iter().zip(&depends) {
        let mut set = vec![probes[b], probes[a]];
        set.dedup();
        if !is_isolated(&set, depends) {
            return Err(set);
        }
    }
    Ok(())
}

/// Whether two samples of one size differ by more than chance allows once in e²⁰ times, by
/// Laurent and Massart's bound on the chi-squared distribution.
fn differ(a: &[u32], b: &[u32]) -> bool {
    const LOG_ODDS: f64 = 20.0;
    let (mut statistic, mut cells) = (0.0, 0.0);
    for (&a, &b) in a.iter().zip(b).filter(|&(a, b)| a + b > 0) {
        statistic += f64::from(a.abs_diff(b)).powi(2) / f64::from(a + b);
        cells += 1.0;
    }
    statistic > cells + 2.0 * (cells * LOG_ODDS).sqrt() + 2.0 * LOG_ODDS
}
