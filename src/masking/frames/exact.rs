//! Rule 2 for the gadgets, checked exactly on their own code.
//!
//! The gadgets commute with rotation, so one bit position stands for all. A word is then a formula
//! in the bits of masks and secrets: a linear form plus products of two linear forms. The XOR of two
//! words is safe if its mean over the masks does not depend on the secrets. Each finished product
//! counts as a new secret, which keeps the degree at two.

use core::cell::RefCell;
use std::collections::BTreeSet;
use std::vec::Vec;

use super::gadgets::{Lanes, and, and_of_shares, carries, xor};
use super::rotations::FRAME;
use crate::masking::Random;

/// The number of words of masks, and of secrets.
const WORDS: usize = 12;

/// A sum of bits of the masks, and then of the secrets. Rotating a word rotates each entry.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Form([u32; 2 * WORDS]);

impl Form {
    fn bit(word: usize, position: u32) -> Self {
        let mut form = Self::default();
        form.0[word] = 1 << position;
        form
    }

    fn plus(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i] ^ other.0[i]))
    }

    fn rol(self, distance: i32) -> Self {
        Self(self.0.map(|bits| bits.rol(distance)))
    }

    /// Each variable as `(word, position)`, masks first.
    fn variables(self) -> impl Iterator<Item = (usize, u32)> {
        let words = (0..2 * WORDS).filter(move |&word| self.0[word] != 0);
        words
            .flat_map(move |word| (0..32).map(move |position| (word, position)))
            .filter(move |&v| self.has(v))
    }

    fn has(self, (word, position): (usize, u32)) -> bool {
        self.0[word] >> position & 1 == 1
    }

    fn first_mask(self) -> Option<(usize, u32)> {
        self.variables().next().filter(|&(word, _)| word < WORDS)
    }
}

/// A form plus a constant.
#[derive(Clone, Copy, Default)]
struct Affine(Form, bool);

impl Affine {
    fn add(&mut self, other: Self) {
        *self = Self(self.0.plus(other.0), self.1 ^ other.1);
    }

    /// Removes a variable, and says whether it was there.
    fn take(&mut self, variable: (usize, u32)) -> bool {
        let present = self.0.has(variable);
        self.0.0[variable.0] &= !(1 << variable.1);
        present
    }
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Formula {
    linear: Form,
    products: Vec<[Form; 2]>,
}

impl Formula {
    fn linear(linear: Form) -> Self {
        Self { linear, products: Vec::new() }
    }

    fn plus(&self, other: &Self) -> Self {
        Self {
            linear: self.linear.plus(other.linear),
            products: [&self.products[..], &other.products].concat(),
        }
    }

    /// Sums the masks out one at a time. A mask appears as `mask * factor`, so the bias is zero
    /// unless `factor` is, and that condition fixes another variable.
    fn leaks(&self) -> bool {
        let mut linear = Affine(self.linear, false);
        let mut products: Vec<_> =
            self.products.iter().map(|pair| pair.map(|form| Affine(form, false))).collect();
        let mut constrains_a_secret = false;
        let next_mask = |products: &[[Affine; 2]], linear: Affine| {
            products.iter().flatten().find_map(|term| term.0.first_mask()).or(linear.0.first_mask())
        };
        while let Some(mask) = next_mask(&products, linear) {
            let mut factor = Affine(Form::default(), linear.take(mask));
            for [a, b] in &mut products {
                let (in_a, in_b) = (a.take(mask), b.take(mask));
                factor.add(if in_a { *b } else { Affine::default() });
                factor.add(if in_b { *a } else { Affine::default() });
                factor.1 ^= in_a && in_b;
            }
            match factor.0.variables().next() {
                None if factor.1 => return false,
                None => {}
                Some(fixed) => {
                    constrains_a_secret |= fixed.0 >= WORDS;
                    let terms = products.iter_mut().flatten().chain([&mut linear]);
                    terms.filter(|term| term.0.has(fixed)).for_each(|term| term.add(factor));
                }
            }
        }
        // Only secrets are left. `None` stands for the constant 1.
        let terms = |sum: Affine| sum.0.variables().map(Some).chain(sum.1.then_some(None));
        let mut monomials = BTreeSet::new();
        for [a, b] in products.into_iter().chain([[linear, Affine(Form::default(), true)]]) {
            for (x, y) in terms(a).flat_map(|x| terms(b).map(move |y| (x, y))) {
                let monomial = (x.max(y), x.min(y).filter(|_| x != y));
                if !monomials.remove(&monomial) {
                    monomials.insert(monomial);
                }
            }
        }
        constrains_a_secret || monomials.iter().any(|(highest, _)| highest.is_some())
    }
}

/// Every word that a computation has shown so far.
#[derive(Default)]
struct Circuit {
    formulas: Vec<Formula>,
    masks: usize,
    secrets: usize,
    leaks: bool,
}

std::thread_local! {
    static CIRCUIT: RefCell<Circuit> = RefCell::default();
}

/// The index of a formula in the circuit.
#[derive(Clone, Copy)]
struct Symbol(usize);

impl Symbol {
    /// Adds a word, and checks it alone and against every earlier one.
    fn show(formula: Formula) -> Self {
        CIRCUIT.with_borrow_mut(|circuit| {
            if let Some(known) = circuit.formulas.iter().position(|known| *known == formula) {
                return Self(known);
            }
            circuit.leaks |= formula.leaks()
                || circuit.formulas.iter().any(|known| known.plus(&formula).leaks());
            circuit.formulas.push(formula);
            Self(circuit.formulas.len() - 1)
        })
    }

    fn formula(self) -> Formula {
        CIRCUIT.with_borrow(|circuit| circuit.formulas[self.0].clone())
    }

    fn form(self) -> Form {
        assert!(self.formula().products.is_empty(), "a factor must be linear");
        self.formula().linear
    }
}

/// Share 0 of a new secret whose share 1 is `other_share`.
fn new_secret(other_share: Symbol) -> Form {
    let word = CIRCUIT.with_borrow_mut(|circuit| {
        circuit.secrets += 1;
        WORDS + circuit.secrets - 1
    });
    Form::bit(word, 0).plus(other_share.form().rol(-FRAME))
}

impl Lanes for Symbol {
    fn xor(self, other: Self) -> Self {
        Self::show(self.formula().plus(&other.formula()))
    }

    fn and(self, other: Self) -> Self {
        Self::show(Formula {
            linear: Form::default(),
            products: std::vec![[self.form(), other.form()]],
        })
    }

    fn rol(self, distance: i32) -> Self {
        let Formula { linear, products } = self.formula();
        let products = products.into_iter().map(|pair| pair.map(|form| form.rol(distance)));
        Self::show(Formula { linear: linear.rol(distance), products: products.collect() })
    }

    fn pin(self) -> Self {
        self
    }

    fn complete(self, last_term: Self, other_share: Self) -> Self {
        let result = self.xor(last_term);
        let renamed = Formula::linear(new_secret(other_share));
        let partial = renamed.plus(&last_term.formula());
        CIRCUIT.with_borrow_mut(|circuit| {
            (circuit.formulas[self.0], circuit.formulas[result.0]) = (partial, renamed);
        });
        result
    }
}

struct Fresh;

impl Random<Symbol> for Fresh {
    fn draw(&mut self) -> Symbol {
        let word = CIRCUIT.with_borrow_mut(|circuit| {
            circuit.masks += 1;
            assert!(circuit.masks <= WORDS);
            circuit.masks - 1
        });
        Symbol::show(Formula::linear(Form::bit(word, 0)))
    }
}

fn sharing() -> [Symbol; 2] {
    let mask = Fresh.draw();
    [Symbol::show(Formula::linear(new_secret(mask))), mask]
}

fn rotated([x0, x1]: [Symbol; 2], distance: i32) -> [Symbol; 2] {
    [x0.rol(distance), x1.rol(distance)]
}

fn leaks<T>(computation: impl FnOnce() -> T) -> bool {
    CIRCUIT.take();
    computation();
    CIRCUIT.take().leaks
}

#[test]
fn and_is_safe_on_related_operands() {
    assert!(!leaks(|| and(sharing(), sharing(), Fresh.draw())));
    for distance in [0, 1] {
        assert!(!leaks(|| {
            let a = sharing();
            and(a, and(a, rotated(a, distance), Fresh.draw()), Fresh.draw())
        }));
    }
}

#[test]
fn the_conversion_to_boolean_shares_is_safe() {
    assert!(!leaks(|| {
        let shares = sharing();
        xor(shares, carries(and_of_shares(shares, Fresh.draw()), shares, &mut Fresh))
    }));
}

#[test]
fn the_adder_is_safe() {
    assert!(!leaks(|| {
        let (a, b) = (sharing(), sharing());
        let (generate, half_sum) = (and(a, b, Fresh.draw()), xor(a, b));
        xor(half_sum, carries(generate, half_sum, &mut Fresh))
    }));
}

#[test]
fn a_rotation_by_the_frame_is_caught() {
    assert!(leaks(|| rotated(sharing(), FRAME)));
}

#[test]
fn a_bare_product_on_the_left_is_caught() {
    assert!(leaks(|| {
        let a = sharing();
        and(and(a, sharing(), Fresh.draw()), a, Fresh.draw())
    }));
}

/// The usual two-share AND, with share 1 turned back on the way in.
#[test]
fn the_plain_and_between_frames_is_caught() {
    assert!(leaks(|| {
        let ([_, a1], [b0, b1], mask) = (sharing(), sharing(), Fresh.draw());
        a1.and(b1.xor(mask).rol(-FRAME).xor(b0).rol(FRAME)).xor(mask.rol(-FRAME))
    }));
}
