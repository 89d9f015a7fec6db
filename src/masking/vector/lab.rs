//! Running one gadget on vectors, for the lab's test of register weights.
//!
//! All of it is generic or inline, so only a program that calls it compiles it.

use core::hint::black_box;

use super::Lanes;
use super::pool::Taken;
use crate::low::compiler::generate;
use crate::masking::gadgets::Rotation::{Left, Right};
use crate::masking::gadgets::{self, linear, xor};
use crate::masking::{Random, Share};
use crate::simd::{Kernel, Simd, Vector, dispatch};
use crate::words::{Alu, Block, Word};

/// One call of a gadget.
#[derive(Debug)]
pub struct GadgetCall<'a> {
    /// Its name, such as `to-boolean`.
    pub gadget: &'a str,
    /// The name of a vector back end that this processor has.
    pub backend: &'a str,
    /// Without them it is a control.
    pub barriers: bool,
    /// The shares of an operand, one register after another. The result replaces them.
    pub first: &'a mut [Block],
    /// Those of the other.
    pub second: &'a [Block],
    /// At least as many as the gadget draws.
    pub masks: &'a [Block],
}

type Step<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

impl GadgetCall<'_> {
    /// Hands `step` the job that is the gadget alone, from memory to memory.
    #[inline]
    pub fn run(self, step: Step) {
        dispatch(Stepped(self, step));
    }
}

struct Stepped<'a, 'b>(GadgetCall<'a>, Step<'b>);

impl Kernel for Stepped<'_, '_> {
    type Output = ();

    fn vector<S: Simd>(self, simd: S) {
        let GadgetCall { backend, barriers, .. } = self.0;
        if S::NAME != backend {
            assert!(S::SEGMENTS > 1, "this processor has no {backend}");
            return self.vector(simd.narrow());
        }
        match (self.0.first.len() / S::SEGMENTS, barriers) {
            (2, true) => self.on_shares::<S, Lanes<S>, 2>(simd),
            (3, true) => self.on_shares::<S, Lanes<S>, 3>(simd),
            (2, false) => self.on_shares::<S, NoBarriers<S>, 2>(simd),
            (3, false) => self.on_shares::<S, NoBarriers<S>, 3>(simd),
            (other, _) => panic!("no gadget is compiled for {other} shares"),
        }
    }

    #[inline]
    fn portable(self) {
        panic!("this processor has no vectors");
    }
}

impl Stepped<'_, '_> {
    fn on_shares<S: Simd, W: InLanes<S>, const N: usize>(self, simd: S)
    where
        for<'m> Taken<'m, S>: Random<W>,
    {
        // Each gadget becomes a function of its own.
        macro_rules! run {
            (|$a:pat_param, $b:pat_param, $masks:pat_param| $result:expr) => {
                self.step::<S, W, N>(simd, |job| {
                    simd.enter(inlined!(move || {
                        let ($a, $b, $masks) = (job.first, job.second, &mut { job.masks });
                        job.first = $result;
                    }))
                })
            };
        }
        match self.0.gadget {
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
                black_box(a[0].lanes().bits.zip_low_32(a[1].lanes().bits));
                a
            }),
            other => panic!("no gadget is named {other}"),
        }
    }

    fn step<S: Simd, W: InLanes<S>, const N: usize>(
        self,
        simd: S,
        gadget: impl Fn(&mut Job<S, W, N>),
    ) {
        let Self(GadgetCall { first, second, masks, .. }, step) = self;
        let load = |blocks: &[Block]| {
            let mut shares = Taken { simd, blocks };
            generate(|_| W::new(Random::<Lanes<S>>::draw(&mut shares)))
        };
        let masks = Taken { simd, blocks: masks };
        let mut job = Job { first: load(first), second: load(second), masks };
        step(&mut || gadget(black_box(&mut job)));
        for (share, blocks) in job.first.iter().zip(first.chunks_mut(S::SEGMENTS)) {
            share.lanes().bits.store(blocks);
        }
    }
}

/// Every fourth bit of the rows makes up `a + b`. The other bits add rotated operands.
#[inline(always)]
fn add_by_rows<W: Share, const N: usize>(
    a: [W; N],
    b: [W; N],
    masks: &mut impl Random<W>,
) -> [W; N] {
    let rows = inlined!(|word: [W; N]| {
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

struct Job<'a, S, W, const N: usize> {
    first: [W; N],
    second: [W; N],
    masks: Taken<'a, S>,
}

impl<S: Simd> Random<NoBarriers<S>> for Taken<'_, S> {
    #[inline(always)]
    fn draw(&mut self) -> NoBarriers<S> {
        NoBarriers(Random::<Lanes<S>>::draw(self))
    }
}

/// A share in a register of `S`.
trait InLanes<S: Simd>: Share {
    fn new(lanes: Lanes<S>) -> Self;

    fn lanes(self) -> Lanes<S>;
}

impl<S: Simd> InLanes<S> for Lanes<S> {
    #[inline(always)]
    fn new(lanes: Self) -> Self {
        lanes
    }

    #[inline(always)]
    fn lanes(self) -> Self {
        self
    }
}

/// [`Lanes`] whose gates the compiler is free to reorder.
#[derive(Clone, Copy)]
struct NoBarriers<S: Simd>(Lanes<S>);

impl<S: Simd> InLanes<S> for NoBarriers<S> {
    #[inline(always)]
    fn new(lanes: Lanes<S>) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn lanes(self) -> Lanes<S> {
        self.0
    }
}

macro_rules! bare_gates {
    ($($name:ident = |$a:ident, $b:ident| $bits:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let ($a, $b) = (self.0.bits, other.0.bits);
            Self(self.0.with($bits))
        }
    )*};
}

impl<S: Simd> Share for NoBarriers<S> {
    type Bare = Lanes<S>;

    const BITS: u32 = Lanes::<S>::BITS;
    const INLINED_SHARES: usize = Lanes::<S>::INLINED_SHARES;

    bare_gates! {
        xor = |a, b| a ^ b;
        and = |a, b| a & b;
        and_not = |a, b| a & !b;
        add = |a, b| a.add(b);
        sub = |a, b| a.sub(b);
        mul = |a, b| a.mul(b);
        rotl_by = |a, b| a.rotl_by(b);
        rotr_by = |a, b| a.rotr_by(b);
    }

    #[inline(always)]
    fn constant(self, value: u32) -> Self {
        Self(self.0.constant(value))
    }

    #[inline(always)]
    fn enter<T>(self, f: impl FnOnce() -> T) -> T {
        self.0.enter(f)
    }

    #[inline(always)]
    fn each<T: Copy, const N: usize>(f: impl FnMut(usize) -> T) -> [T; N] {
        Lanes::<S>::each(f)
    }

    #[inline(always)]
    fn spread(self, index: u32) -> Self {
        self.constant(0).sub(Self(self.0.shl(31 - index).shr(31)))
    }

    #[inline(always)]
    fn map(self, f: impl FnOnce(Lanes<S>) -> Lanes<S>) -> Self {
        Self(f(self.0))
    }
}
