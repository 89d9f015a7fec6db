//! A first look at every sample, and at every product of two that are near each other.

use multiversion::multiversion;

use super::PER_CLASS;
use super::statistic::Order;
use crate::recovery::traces::Column;

/// A sample is multiplied by itself and those that follow, so many in all: about 30 instructions.
const NEARBY: usize = 128;
/// Of each order, for each level of noise.
const CANDIDATES: usize = 24;

/// A statistic of the samples at two places in the window. Only products have two different ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub order: Order,
    pub places: [usize; 2],
}

/// Sums over the traces of each class, by place.
pub struct Screen {
    per_class: usize,
    sums: [Vec<u64>; 2],
    products: [Vec<[u32; NEARBY]>; 2],
}

impl Screen {
    pub fn new(samples: usize) -> Self {
        let (sums, products) = (vec![0; samples], vec![[0; NEARBY]; samples]);
        Self { per_class: 0, sums: [sums.clone(), sums], products: [products.clone(), products] }
    }

    pub fn add(&mut self, columns: &[Column]) {
        self.per_class += PER_CLASS;
        for (class, (sums, products)) in self.sums.iter_mut().zip(&mut self.products).enumerate() {
            let half = |column: &Column| column.as_chunks::<PER_CLASS>().0[class].map(i16::from);
            let halves: Vec<_> = columns.iter().map(half).collect();
            for (sum, half) in sums.iter_mut().zip(&halves) {
                *sum += half.iter().sum::<i16>() as u64;
            }
            add_products(products, &halves);
        }
    }

    /// Ranks by the square of t, as if the samples were normal. `variances` are the noise's.
    pub fn most_promising(&self, variances: &[f64]) -> Vec<Candidate> {
        let (traces, len) = (self.per_class as f64, self.sums[0].len());
        let mean = |class: usize, place: usize| self.sums[class][place] as f64 / traces;
        let covariance = |class: usize, a: usize, b: usize| {
            f64::from(self.products[class][a][b - a]) / traces - mean(class, a) * mean(class, b)
        };
        let own: Vec<_> =
            (0..len).map(|it| [0, 1].map(|class| covariance(class, it, it))).collect();
        let promise = |Candidate { order, places: [a, b] }, noise: f64| {
            let [fixed, random] = [0, 1].map(|class| {
                if order == Order::First {
                    return (mean(class, a), own[a][class] + noise);
                }
                let both = covariance(class, a, b);
                (both, (own[a][class] + noise) * (own[b][class] + noise) + both * both)
            });
            (fixed.0 - random.0).powi(2) / (fixed.1 + random.1)
        };

        let mut chosen = Vec::new();
        for (order, distances) in
            [(Order::First, 0..1), (Order::Second, 0..1), (Order::Product, 1..NEARBY)]
        {
            for &noise in variances {
                let best_from = |a: usize| {
                    let others = distances.clone().map(|it| a + it).filter(|&b| b < len);
                    let candidates = others.map(|b| Candidate { order, places: [a, b] });
                    candidates.map(|it| (promise(it, noise), it)).max_by(|a, b| a.0.total_cmp(&b.0))
                };
                let mut all: Vec<_> = (0..len).filter_map(best_from).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                chosen.extend(all.iter().take(CANDIDATES).map(|it| it.1));
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_products(products: &mut [[u32; NEARBY]], halves: &[[i16; PER_CLASS]]) {
    for (place, (sums, a)) in products.iter_mut().zip(halves).enumerate() {
        for (sum, b) in sums.iter_mut().zip(&halves[place..]) {
            let mut dot = 0;
            for lane in 0..PER_CLASS {
                dot += i32::from(a[lane]) * i32::from(b[lane]);
            }
            *sum += dot as u32;
        }
    }
}
