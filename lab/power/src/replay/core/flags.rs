//! The condition flags. Few are ever read, so each is kept as a recipe until then.

use rsemu::cpu::arm::v7m::isa::Cond;

use crate::replay::tape::function::Function::{And, AndNot, Below, Lsr, Or, Xor};
use crate::replay::tape::{Value, Writer};

#[derive(Clone, Copy)]
pub enum Flag {
    /// A word that is zero or one.
    Known(Value),
    Bit(Value, u32),
    IsZero(Value),
    /// Both take two terms and their sum, which may include a carry.
    Carry([Value; 3]),
    Overflow([Value; 3]),
}

impl Flag {
    /// Zero or one.
    pub fn get(&mut self, tape: &mut Writer) -> Value {
        let bit = match *self {
            Self::Known(bit) => bit,
            Self::Bit(word, position) => tape.field(word, position, 1, false),
            Self::IsZero(word) => tape.apply(Below, word, 1),
            Self::Carry([a, b, sum]) => {
                let (both, either) = (tape.apply(And, a, b), tape.apply(Or, a, b));
                let passed_on = tape.apply(AndNot, either, sum);
                let carries = tape.apply(Or, both, passed_on);
                tape.apply(Lsr, carries, 31)
            }
            Self::Overflow([a, b, sum]) => {
                let (from_a, from_b) = (tape.apply(Xor, a, sum), tape.apply(Xor, b, sum));
                let from_both = tape.apply(And, from_a, from_b);
                tape.apply(Lsr, from_both, 31)
            }
        };
        *self = Self::Known(bit);
        bit
    }
}

#[derive(Clone, Copy)]
pub struct Flags {
    pub negative: Flag,
    pub zero: Flag,
    pub carry: Flag,
    pub overflow: Flag,
    /// The GE flags, each spread over its byte.
    pub greater_or_equal: Value,
}

impl Flags {
    pub fn clear() -> Self {
        let off = Flag::Known(0.into());
        Self { negative: off, zero: off, carry: off, overflow: off, greater_or_equal: 0.into() }
    }

    pub fn describe(&mut self, result: Value) {
        (self.negative, self.zero) = (Flag::Bit(result, 31), Flag::IsZero(result));
    }

    /// N, Z, C and V.
    pub fn each(&mut self) -> [&mut Flag; 4] {
        [&mut self.negative, &mut self.zero, &mut self.carry, &mut self.overflow]
    }

    /// Goes back to `old` in the lanes where `executed` is zero.
    pub fn keep_where(&mut self, tape: &mut Writer, executed: Value, mut old: Self) {
        for (flag, old) in self.each().into_iter().zip(old.each()) {
            let (new, old) = (flag.get(tape), old.get(tape));
            *flag = Flag::Known(if new == old { old } else { tape.select(executed, new, old) });
        }
        if self.greater_or_equal != old.greater_or_equal {
            self.greater_or_equal =
                tape.select(executed, self.greater_or_equal, old.greater_or_equal);
        }
    }

    /// One in the lanes where `condition` holds. Its low bit inverts it.
    pub fn test(&mut self, tape: &mut Writer, Cond(condition): Cond) -> Value {
        let holds = match condition >> 1 {
            0 => self.zero.get(tape),
            1 => self.carry.get(tape),
            2 => self.negative.get(tape),
            3 => self.overflow.get(tape),
            4 => self.unless_zero(tape, CARRY_SET),
            5 => {
                let (negative, overflow) = (self.negative.get(tape), self.overflow.get(tape));
                let less = tape.apply(Xor, negative, overflow);
                tape.apply(Xor, less, 1)
            }
            6 => self.unless_zero(tape, GREATER_OR_EQUAL),
            _ => return 1.into(),
        };
        tape.apply(Xor, holds, u32::from(condition & 1))
    }

    fn unless_zero(&mut self, tape: &mut Writer, condition: Cond) -> Value {
        let (holds, zero) = (self.test(tape, condition), self.zero.get(tape));
        tape.apply(AndNot, holds, zero)
    }
}

const CARRY_SET: Cond = Cond(0b0010);
const GREATER_OR_EQUAL: Cond = Cond(0b1010);
