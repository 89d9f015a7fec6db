//! Measures diffusion round by round: `cargo run --release --example avalanche`.
//!
//! A cipher meets the strict avalanche criterion if flipping any one bit of the plaintext flips
//! each bit of the ciphertext with probability one half. That is 128 x 128 probabilities, which
//! this program estimates over random keys and plaintexts.

use catalogue::Cipher;
use chacha20::ChaCha8Rng;
use clap::Parser;
use contenders::{Contender, ours};
use indicatif::ProgressBar;
use rand_core::{Rng, SeedableRng};
use results::{Axis, Chart, Table, units};
use std::array;

const BITS: usize = 128;
const MOST_ROUNDS: usize = 6;

/// Small enough that a byte can count the flips seen under one key.
const PLAINTEXTS_PER_KEY: u32 = 128;

/// In standard deviations. A random permutation strays further than this in any of its 16,384
/// estimates in about one run of 1,600.
const TOLERANCE: f64 = 5.5;

/// Prints the first round at which each cipher meets the strict avalanche criterion
#[derive(Parser)]
struct Arguments {
    /// Keys to try, with 128 plaintexts each; more of them reveal smaller biases
    #[arg(long, default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..=1 << 24))]
    keys: u32,
}

fn main() {
    let Arguments { keys } = Arguments::parse();
    let samples = keys * PLAINTEXTS_PER_KEY;
    let limit = TOLERANCE * 0.5 / f64::from(samples).sqrt();

    let rounds = (1..=MOST_ROUNDS).map(|rounds| rounds.to_string());
    let header = ["Cipher", "Passes from", "NIST"].map(String::from).into_iter().chain(rounds);
    let mut table = Table::new(header);
    let mut chart = Chart::lines(
        "Diffusion, round by round",
        Axis::names(1..=MOST_ROUNDS).titled("rounds"),
        Axis::linear("% of the pairs of input and output bits", 20.0),
    );
    let progress = ProgressBar::new((Cipher::ALL.len() * MOST_ROUNDS) as u64);
    for cipher in Cipher::ALL {
        let worst: [f64; MOST_ROUNDS] = array::from_fn(|index| {
            let biases = biases(&ours::reduced(cipher, index + 1), keys);
            let fair = biases.iter().filter(|&&bias| bias <= limit).count();
            let share = 100.0 * fair as f64 / biases.len() as f64;
            chart.point(
                "Pairs that meet the strict avalanche criterion",
                cipher,
                index,
                Some(share),
            );
            progress.inc(1);
            biases.into_iter().fold(0.0, f64::max)
        });
        let failing = worst.iter().rposition(|&bias| bias > limit).map_or(0, |index| index + 1);
        let met_from = match failing {
            MOST_ROUNDS => format!("{} or later", failing + 1),
            _ => (failing + 1).to_string(),
        };
        let summary = [cipher.to_string(), met_from, published_rounds(cipher).to_string()];
        table.row(summary.into_iter().chain(worst.map(|bias| format!("{bias:.4}"))));
    }
    progress.finish_and_clear();

    table.print_with_note("Avalanche", &format!(
        "Under each round count, the furthest that any flip probability lies from 0.5. With {}\n\
         samples, chance explains up to {limit:.4}. NIST's rounds come from other statistical tests.\n\
         MARS keeps its 16 unkeyed mixing rounds at every count.",
        units::count(samples as usize),
    ));
    chart.save("avalanche");
}

/// The round from which NIST's report on the AES found the output to look random.
fn published_rounds(cipher: Cipher) -> usize {
    match cipher {
        Cipher::Twofish => 2,
        Cipher::Rijndael => 3,
        Cipher::Serpent | Cipher::Rc6 | Cipher::Mars => 4,
    }
}

/// For each input and output bit, how far from one half the probability of a flip lies.
fn biases(contender: &Contender, keys: u32) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(2000);
    let mut random_block = || {
        let mut block = [0; 16];
        rng.fill_bytes(&mut block);
        block
    };
    let mut totals = vec![0u32; BITS * BITS];
    for _ in 0..keys {
        let cipher = contender.keyed(&random_block());
        // Indexed by input bit, bit within an output byte, and output byte.
        let mut flips = [[[0u8; 16]; 8]; BITS];
        for _ in 0..PLAINTEXTS_PER_KEY {
            let mut original = random_block();
            let mut neighbours: [_; BITS] =
                array::from_fn(|bit| (u128::from_le_bytes(original) ^ 1 << bit).to_le_bytes());
            cipher.encrypt(&mut original);
            cipher.encrypt_batch(&mut neighbours);
            for (flips, neighbour) in flips.iter_mut().zip(neighbours) {
                for (bit, flips) in flips.iter_mut().enumerate() {
                    for byte in 0..16 {
                        flips[byte] += (original[byte] ^ neighbour[byte]) >> bit & 1;
                    }
                }
            }
        }
        for (total, &flips) in totals.iter_mut().zip(flips.as_flattened().as_flattened()) {
            *total += u32::from(flips);
        }
    }
    let samples = f64::from(keys * PLAINTEXTS_PER_KEY);
    totals.into_iter().map(|flips| (f64::from(flips) / samples - 0.5).abs()).collect()
}
