//! One path through the firmware, as a list of operations on whole rows of lanes.
//!
//! What is the same in every trace is worked out while the tape is written, and never reaches it.
//! Neither does a move, a spill or a reload, which only gives a word another name.

pub mod function;
pub mod lanes;
pub mod memory;
pub mod probes;
pub mod words;

use function::Function;

/// What a word is computed from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Constants,
    /// Also the generator's words, so it has one distribution in both classes.
    Masks,
    /// Also the inputs.
    Inputs,
}

/// A word of the firmware, in all lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value {
    /// Zero for a constant.
    pub node: Slot,
    /// What it is in the lane that the emulator runs.
    pub reference: u32,
    pub origin: Origin,
}

impl Value {
    pub fn constant(self) -> Option<u32> {
        (self.origin == Origin::Constants).then_some(self.reference)
    }
}

impl From<u32> for Value {
    fn from(word: u32) -> Self {
        Self { node: 0, reference: word, origin: Origin::Constants }
    }
}

/// The number of a value while the tape is written, and of the row that holds it afterwards.
pub type Slot = u32;

#[derive(Clone, Copy)]
pub enum Source {
    Constant,
    /// A word of the calls' inputs, which lie end to end.
    Input(u32),
    /// A word of the pool.
    Mask(u32),
    Apply(Function, [Slot; 2]),
    /// The word of memory that holds each lane's address.
    Load {
        address: Slot,
        step: u32,
    },
}

/// What must be the same in all lanes for them to stay in step.
#[derive(Clone, Copy)]
pub enum Decision {
    Branch,
    ConditionalAccess,
    Alignment,
    ReturnValue,
}

#[derive(Clone, Copy)]
pub enum Op {
    Define {
        slot: Slot,
        reference: u32,
        source: Source,
    },
    Store {
        address: Slot,
        word: Slot,
        step: u32,
    },
    Require {
        slot: Slot,
        reference: u32,
        decision: Decision,
        step: u32,
    },
    /// The next sample is the Hamming distance between these.
    Sample([Slot; 2]),
    /// The next word of the pair test.
    Watch(Slot),
    /// The next word of the calls' outputs.
    Output(Slot),
}

impl Op {
    fn operands(&mut self) -> [Option<&mut Slot>; 2] {
        match self {
            Self::Define { source: Source::Apply(_, [a, b]), .. }
            | Self::Store { address: a, word: b, .. }
            | Self::Sample([a, b]) => [Some(a), Some(b)],
            Self::Define { source: Source::Load { address: slot, .. }, .. }
            | Self::Require { slot, .. }
            | Self::Watch(slot)
            | Self::Output(slot) => [Some(slot), None],
            Self::Define { .. } => [None, None],
        }
    }
}

pub struct Tape {
    pub ops: Vec<Op>,
    /// How many rows it needs.
    pub slots: usize,
}

/// Constants stay in a row only while they are among these many, so that rows stay in the cache.
const RECENT_CONSTANTS: usize = 67;

pub struct Writer {
    ops: Vec<Op>,
    nodes: Slot,
    constants: [Option<(u32, Slot)>; RECENT_CONSTANTS],
    /// The number of the instruction that is being written, counted from the trace's first.
    pub step: u32,
}

impl Writer {
    pub fn new() -> Self {
        Self { ops: Vec::new(), nodes: 0, constants: [None; RECENT_CONSTANTS], step: 0 }
    }

    pub fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub fn define(&mut self, source: Source, reference: u32, origin: Origin) -> Value {
        self.nodes += 1;
        self.push(Op::Define { slot: self.nodes, reference, source });
        Value { node: self.nodes, reference, origin }
    }

    /// Gives a constant a row, too.
    pub fn slot(&mut self, value: Value) -> Slot {
        let Some(word) = value.constant() else { return value.node };
        let place = word as usize % RECENT_CONSTANTS;
        match self.constants[place] {
            Some((held, slot)) if held == word => slot,
            _ => {
                let slot = self.define(Source::Constant, word, Origin::Constants).node;
                self.constants[place] = Some((word, slot));
                slot
            }
        }
    }

    pub fn apply(&mut self, function: Function, a: impl Into<Value>, b: impl Into<Value>) -> Value {
        use Function::*;
        let (a, b) = (a.into(), b.into());
        let reference = function.of(a.reference, b.reference);
        match (function, a.constant(), b.constant()) {
            (_, Some(_), Some(_)) | (And | Mul, Some(0), _) | (And | Mul, _, Some(0)) => {
                reference.into()
            }
            (Xor | Sub, ..) if a == b => reference.into(),
            (And | Or, ..) if a == b => a,
            (AndNot | Or | Xor | Add | Sub | Lsl | Lsr | Asr | Ror, _, Some(0)) => a,
            (And, _, Some(u32::MAX)) => a,
            (Or | Xor | Add, Some(0), _) => b,
            _ => {
                let source = Source::Apply(function, [self.slot(a), self.slot(b)]);
                self.define(source, reference, a.origin.max(b.origin))
            }
        }
    }

    /// The bits of `ones` where `mask` has a one, and of `zeros` elsewhere.
    pub fn blend(&mut self, mask: Value, ones: Value, zeros: Value) -> Value {
        let ones = self.apply(Function::And, ones, mask);
        let zeros = self.apply(Function::AndNot, zeros, mask);
        self.apply(Function::Or, ones, zeros)
    }

    /// `yes` in the lanes where `bit` is one, and `no` where it is zero.
    pub fn select(&mut self, bit: Value, yes: Value, no: Value) -> Value {
        match bit.constant() {
            Some(0) => no,
            Some(_) => yes,
            None => {
                let mask = self.apply(Function::Sub, 0, bit);
                self.blend(mask, yes, no)
            }
        }
    }

    /// `width` bits from bit `low` on, extended to a word.
    pub fn field(&mut self, word: Value, low: u32, width: u32, signed: bool) -> Value {
        let at_top = self.apply(Function::Lsl, word, 32u32.saturating_sub(low + width));
        self.apply(if signed { Function::Asr } else { Function::Lsr }, at_top, 32 - width)
    }

    /// Makes the replay fail unless every lane has the emulator's word.
    pub fn require(&mut self, value: Value, decision: Decision) -> u32 {
        let Value { node: slot, reference, .. } = value;
        if value.constant().is_none() {
            self.push(Op::Require { slot, reference, decision, step: self.step });
        }
        reference
    }

    /// Drops the values that nothing reads, and gives each of the others a row from its
    /// definition to its last use.
    pub fn finish(self) -> Tape {
        let mut ops = self.ops;
        let mut rows = vec![None; self.nodes as usize + 1];
        let (mut free, mut slots, mut kept) = (Vec::new(), 0, ops.len());
        for index in (0..ops.len()).rev() {
            let mut op = ops[index];
            if let Op::Define { slot, .. } = &mut op {
                let Some(row) = rows[*slot as usize] else { continue };
                *slot = row;
                free.push(row);
            }
            for operand in op.operands().into_iter().flatten() {
                *operand = *rows[*operand as usize].get_or_insert_with(|| {
                    free.pop().unwrap_or_else(|| {
                        slots += 1;
                        slots - 1
                    })
                });
            }
            kept -= 1;
            ops[kept] = op;
        }
        ops.drain(..kept);
        Tape { ops, slots: slots as usize }
    }
}
