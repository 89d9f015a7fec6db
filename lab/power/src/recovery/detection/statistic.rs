//! One t-test, and what noise does to it.

use results::{Random, welch};

use crate::recovery::noise;

/// Of resampling. An odd count has a median.
const TRIALS: usize = 201;
/// In each class. The formula takes the means as known, and fewer traces do not give them.
const FEWEST_TO_CENTRE: u64 = 32;

/// What is compared between the classes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// A sample.
    First,
    /// A centred sample's square.
    Second,
    /// The product of two centred samples.
    Product,
}

impl Order {
    pub fn name(self) -> &'static str {
        ["first order", "second order", "products"][self as usize]
    }
}

/// One sample without noise, in each trace of the two classes.
pub type Values = [Vec<f64>; 2];

pub struct Statistic<'a> {
    pub order: Order,
    /// The same twice, except for a product.
    samples: [&'a Values; 2],
    /// Between the classes' means, which noise leaves as it is.
    difference: f64,
    /// The sum of the classes' variances, as a polynomial in the variance of the noise.
    spread: [f64; 3],
}

impl<'a> Statistic<'a> {
    pub fn new(order: Order, samples: [&'a Values; 2]) -> Self {
        let [fixed, random] = [0, 1].map(|class| {
            let [a, b] = samples.map(|values| &values[class][..]);
            let (mean, variance) = compared(order, a, b);
            let [a, b] = [a, b].map(|values| moments(values.iter().copied()).1);
            let spread = match order {
                Order::First => [variance, 1.0, 0.0],
                Order::Second => [variance, 4.0 * a, 2.0],
                Order::Product => [variance, a + b, 1.0],
            };
            (mean, spread)
        });
        let spread = [0, 1, 2].map(|power| fixed.1[power] + random.1[power]);
        Self { order, samples, difference: (fixed.0 - random.0).abs(), spread }
    }

    /// Whether the traces without noise show it.
    pub fn leaks(&self) -> bool {
        self.detects(0.0, self.samples[0][0].len() as u64)
    }

    /// With so many traces in each class.
    pub fn expected_t(&self, noise: f64, traces: u64) -> f64 {
        let spread = self.spread.iter().rfold(0.0, |sum, term| sum * noise + term);
        self.difference / (spread / traces as f64).sqrt()
    }

    fn detects(&self, noise: f64, traces: u64) -> bool {
        self.expected_t(noise, traces) > welch::threshold(1, traces.try_into().unwrap_or(u32::MAX))
    }

    /// In each class. The limit on t is 4.5, and higher for few traces.
    pub fn traces_to_detect(&self, noise: f64) -> u64 {
        let fewest = if self.order == Order::First { 2 } else { FEWEST_TO_CENTRE };
        let (mut too_few, mut enough) = (fewest - 1, 1 << 62);
        while enough - too_few > 1 {
            let middle = u64::midpoint(too_few, enough);
            *(if self.detects(noise, middle) { &mut enough } else { &mut too_few }) = middle;
        }
        enough
    }

    /// The median of |t| in real tests, on so many traces of each class with noise added.
    pub fn resampled_t(&self, noise: f64, traces: usize) -> f64 {
        let random = &mut Random::new(2);
        let mut draw = |class: usize| {
            let len = self.samples[0][class].len();
            let picks: Vec<_> = (0..traces).map(|_| noise::pick(random, len)).collect();
            let [a, b] = self.samples.map(|values| {
                let noisy = |(&pick, normal): (&usize, f32)| {
                    values[class][pick] + noise.sqrt() * f64::from(normal)
                };
                picks.iter().zip(noise::normal(random)).map(noisy).collect::<Vec<_>>()
            });
            compared(self.order, &a, if self.order == Order::Product { &b } else { &a })
        };
        let mut all = [(); TRIALS].map(|()| {
            let (fixed, random) = (draw(0), draw(1));
            (fixed.0 - random.0).abs() / ((fixed.1 + random.1) / (traces - 1) as f64).sqrt()
        });
        all.sort_by(f64::total_cmp);
        all[TRIALS / 2]
    }
}

/// The mean and the variance of what is compared, in one class.
fn compared(order: Order, a: &[f64], b: &[f64]) -> (f64, f64) {
    let [first, second] = [a, b].map(|values| moments(values.iter().copied()));
    match order {
        Order::First => first,
        _ => moments(a.iter().zip(b).map(|(a, b)| (a - first.0) * (b - second.0))),
    }
}

fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weights of two shares of zero, and of two shares of random words.
    fn shares() -> [Values; 2] {
        let random = &mut Random::new(0);
        let [mask, other] = [(); 2].map(|()| {
            Vec::from_iter((0..20_000).map(|_| f64::from((random.word() as u32).count_ones())))
        });
        [[mask.clone(), mask.clone()], [mask, other]]
    }

    #[test]
    fn two_shares_leak_only_together_and_as_theory_says() {
        let [a, b] = &shares();
        assert!(!Statistic::new(Order::First, [b, b]).leaks());
        assert!(!Statistic::new(Order::Second, [b, b]).leaks());
        let product = Statistic::new(Order::Product, [a, b]);
        // The means differ by 8, and the variances are 88² + 8² and 88².
        let theory = 4.5f64.powi(2) * (2.0 * 88.0 * 88.0 + 64.0) / 64.0;
        let traces = product.traces_to_detect(80.0);
        assert!(product.leaks() && (traces as f64 / theory - 1.0).abs() < 0.06, "{traces}");
        assert!((product.resampled_t(80.0, traces as usize) - 4.5).abs() < 0.3);
    }

    #[test]
    fn the_formula_for_variances_agrees_with_resampling() {
        let [a, b] = &shares();
        let sums = [0, 1].map(|it| a[it].iter().zip(&b[it]).map(|(a, b)| a + b).collect());
        let second = Statistic::new(Order::Second, [&sums, &sums]);
        let traces = second.traces_to_detect(80.0);
        assert!((second.resampled_t(80.0, traces as usize) - 4.5).abs() < 0.3);
    }
}
