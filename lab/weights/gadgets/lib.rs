//! The gadgets on vectors. They are private to the library, so this crate compiles its source files
//! again: once as they are, and once in `no_barriers`.

#![no_std]
// This is a small part of the library, with none of its features and exports.
#![allow(unexpected_cfgs, unfulfilled_lint_expectations, unused)]

#[macro_use]
#[path = "../../../src/low/mod.rs"]
mod low;

#[path = "../../../src/block_cipher.rs"]
mod block_cipher;
#[path = "../../../src/direction.rs"]
mod direction;
#[path = "../../../src/error.rs"]
mod error;
#[path = "../../../src/key.rs"]
mod key;
#[path = "../../../src/masking/mod.rs"]
mod masking;
#[path = "../../../src/simd/mod.rs"]
mod simd;
#[path = "../../../src/words/mod.rs"]
mod words;

use core::hint::black_box;

use block_cipher::{BlockCipher, Sealed};
use error::Error;
use masking::Random;
use masking::gadgets::Rotation::{Left, Right};
use masking::gadgets::{self, linear, xor};
use masking::vector::Lanes;
use simd::{Kernel, Simd, Vector, dispatch};
use words::{Block, Word};

/// One call of a gadget, on the back end that has this name.
pub struct Call<'a> {
    pub gadget: &'a str,
    pub backend: &'a str,
    /// The shares of each operand, one register after another. The result replaces the first.
    pub first: &'a mut [Block],
    pub second: &'a [Block],
    pub masks: &'a [Block],
    /// Runs the job that is the gadget alone, from memory to memory.
    pub step: &'a mut dyn FnMut(&mut dyn FnMut()),
}

impl Call<'_> {
    pub fn run(self) {
        dispatch(self);
    }

    fn on_shares<S: Simd, const N: usize>(self, simd: S) {
        // Each gadget becomes a function of its own.
        macro_rules! run {
            (|$a:pat_param, $b:pat_param, $masks:pat_param| $result:expr) => {
                self.step::<S, N>(simd, |job| {
                    simd.enter(inlined!(move || {
                        let ($a, $b, $masks) = (job.first, job.second, &mut { job.masks });
                        job.first = $result;
                    }))
                })
            };
        }
        match self.gadget {
            "refresh-boolean" => run!(|a, _, masks| gadgets::refresh_boolean(a, masks)),
            "refresh-arithmetic" => run!(|a, _, masks| gadgets::refresh_arithmetic(a, masks)),
            "remask-boolean" => run!(|a, _, masks| gadgets::remask_boolean(a, masks)),
            "remask-arithmetic" => run!(|a, _, masks| gadgets::remask_arithmetic(a, masks)),
            "and" => run!(|a, b, masks| gadgets::and(a, b, masks)),
            "add" => run!(|a, b, masks| gadgets::add(a, b, masks)),
            "add-rows" => run!(|a, b, masks| add_by_rows(a, b, masks)),
            "full-adder" => run!(|a, b, masks| {
                let mut carry = linear(a, inlined!(|share| share.rotl(1)));
                xor(gadgets::full_adder(a, b, &mut carry, masks), carry)
            }),
            "mul" => run!(|a, b, masks| gadgets::mul(a, b, masks)),
            "to-boolean" => run!(|a, _, masks| gadgets::to_boolean(a, masks)),
            "to-arithmetic" => run!(|a, _, masks| gadgets::to_arithmetic(a, masks)),
            "rotate-left" => run!(|a, b, masks| gadgets::rotate_by_boolean(a, b, Left, masks)),
            "rotate-right" => run!(|a, b, masks| gadgets::rotate_by_boolean(a, b, Right, masks)),
            "shared-register" => run!(|a, _, _| {
                black_box(a[0].bits.zip_low_32(a[1].bits));
                a
            }),
            other => panic!("no gadget is named {other}"),
        }
    }

    fn step<S: Simd, const N: usize>(self, simd: S, gadget: impl Fn(&mut Job<S, N>)) {
        let load = |blocks: &[Block]| {
            generate!(|i| Lanes { simd, bits: simd.load(&blocks[i * S::SEGMENTS..]) })
        };
        let masks = Masks { simd, rest: self.masks };
        let mut job = Job { first: load(self.first), second: load(self.second), masks };
        (self.step)(&mut || gadget(black_box(&mut job)));
        for (share, blocks) in job.first.iter().zip(self.first.chunks_mut(S::SEGMENTS)) {
            share.bits.store(blocks);
        }
    }
}

/// Every fourth bit of the rows makes up `a + b`. The other bits add rotated operands.
#[inline(always)]
fn add_by_rows<S: Simd, const N: usize>(
    a: [Lanes<S>; N],
    b: [Lanes<S>; N],
    masks: &mut Masks<S>,
) -> [Lanes<S>; N] {
    let rows = inlined!(|word: [Lanes<S>; N]| {
        generate!(|row| linear(word, inlined!(|share| share.rotl((32 - row as u32) % 32))))
    });
    let mut sum = rows(a);
    gadgets::add_rows::<_, N, 4>(&mut sum, &rows(b), masks);
    let bits = inlined!(|row: usize| linear(
        sum[row],
        inlined!(|share| (share & 0x1111_1111).shl(row as u32))
    ));
    xor(xor(bits(0), bits(1)), xor(bits(2), bits(3)))
}

impl Kernel for Call<'_> {
    type Output = ();

    fn vector<S: Simd>(self, simd: S) {
        if S::NAME != self.backend {
            assert!(S::SEGMENTS > 1, "this processor has no {}", self.backend);
            return self.vector(simd.narrow());
        }
        match self.first.len() / S::SEGMENTS {
            2 => self.on_shares::<S, 2>(simd),
            3 => self.on_shares::<S, 3>(simd),
            other => panic!("no gadget is compiled for {other} shares"),
        }
    }

    fn portable(self) {
        panic!("this processor has no vectors");
    }
}

struct Job<'a, S: Simd, const N: usize> {
    first: [Lanes<S>; N],
    second: [Lanes<S>; N],
    masks: Masks<'a, S>,
}

#[derive(Clone, Copy)]
struct Masks<'a, S> {
    simd: S,
    rest: &'a [Block],
}

impl<S: Simd> Random<Lanes<S>> for Masks<'_, S> {
    #[inline(always)]
    fn draw(&mut self) -> Lanes<S> {
        let next;
        (next, self.rest) = self.rest.split_at(S::SEGMENTS);
        Lanes { simd: self.simd, bits: self.simd.load(next) }
    }
}

/// Whether this processor has the back end of this name.
pub fn has_backend(name: &str) -> bool {
    struct Has<'a>(&'a str);

    impl Kernel for Has<'_> {
        type Output = bool;

        fn vector<S: Simd>(self, simd: S) -> bool {
            S::NAME == self.0 || S::SEGMENTS > 1 && self.vector(simd.narrow())
        }

        fn portable(self) -> bool {
            false
        }
    }

    dispatch(Has(name))
}
