//! The S-boxes as circuits on four wires, of which the first is the low bit.
//!
//! Each circuit computes `S(x) ^ S(0)`, or the inverse of that, and so needs no NOT gate. The key
//! schedule moves the constants `S(0)` into the round keys.
//!
//! These circuits have few gates and short paths.

use crate::direction::Direction;
use crate::words::Gates;

pub(crate) type Nibble<G> = [<G as Gates>::Wire; 4];

/// `S(0)` of each box: the constant that its circuit leaves out.
pub(crate) const OMITTED: [u8; 8] = [0x3, 0xf, 0x8, 0x0, 0x1, 0xf, 0x7, 0x1];

/// Column `i` of these words holds the nibble `i`.
#[cfg(test)]
pub(crate) const EVERY_INPUT: [u32; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

/// Applies circuit `BOX`, or its inverse.
#[inline(always)]
pub(crate) fn apply<const BOX: usize, D: Direction, G: Gates>(
    gates: &mut G,
    x: Nibble<G>,
) -> Nibble<G> {
    match const { BOX + 8 * D::DECRYPTS as usize } {
        0 => s0(gates, x),
        1 => s1(gates, x),
        2 => s2(gates, x),
        3 => s3(gates, x),
        4 => s4(gates, x),
        5 => s5(gates, x),
        6 => s6(gates, x),
        7 => s7(gates, x),
        8 => inverse_s0(gates, x),
        9 => inverse_s1(gates, x),
        10 => inverse_s2(gates, x),
        11 => inverse_s3(gates, x),
        12 => inverse_s4(gates, x),
        13 => inverse_s5(gates, x),
        14 => inverse_s6(gates, x),
        _ => inverse_s7(gates, x),
    }
}

/// Applies circuit `index % 8`, or its inverse, for loops that are not unrolled.
#[inline(always)]
pub(crate) fn select<D: Direction, G: Gates>(
    gates: &mut G,
    index: usize,
    x: Nibble<G>,
) -> Nibble<G> {
    match index % 8 {
        0 => apply::<0, D, G>(gates, x),
        1 => apply::<1, D, G>(gates, x),
        2 => apply::<2, D, G>(gates, x),
        3 => apply::<3, D, G>(gates, x),
        4 => apply::<4, D, G>(gates, x),
        5 => apply::<5, D, G>(gates, x),
        6 => apply::<6, D, G>(gates, x),
        _ => apply::<7, D, G>(gates, x),
    }
}

#[inline(always)]
fn s0<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.and(x3 ^ x0, x1);
    let t1 = x2 ^ x3 ^ t0;
    let t2 = g.or(x3, x0) ^ x1;
    let y3 = t2 ^ x2;
    let t3 = t0 ^ x0;
    let y0 = g.and(t1, y3) ^ t3;
    let y1 = y0 ^ t1;
    let y2 = g.and_not(t3, t1) ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s1<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = g.and_not(x1, x0) ^ x2;
    let y2 = t1 ^ x3;
    let t2 = t0 ^ y2;
    let t3 = g.and(t0, x3) ^ x0;
    let t4 = t3 ^ t1;
    let y0 = g.and(t2, t4) ^ t1;
    let y1 = g.and(t3, t1) ^ t2;
    let y3 = y1 ^ t4;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s2<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.and(x2, x0) ^ x3;
    let t1 = x1 ^ x2;
    let y0 = t0 ^ t1;
    let t2 = t1 ^ x0;
    let t3 = g.or(x0, x3) ^ x1;
    let y2 = g.and(t2, t3) ^ t0;
    let y3 = g.and(t0, x1) ^ t2;
    let y1 = y3 ^ t3 ^ y2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s3<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = g.and_not(x3, x0) ^ x2;
    let t2 = g.and_not(x1, x3) ^ x2;
    let y0 = t0 ^ g.and_not(t1, t2);
    let t3 = g.and(x1, x0);
    let t4 = g.and_not(t2, t3);
    let y2 = x3 ^ t0 ^ t4;
    let t5 = g.and(y2, y0);
    let y1 = t4 ^ t1 ^ t5;
    let y3 = t5 ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s4<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x0 ^ x1;
    let t1 = x0 ^ x3;
    let t2 = g.and_not(t0, t1) ^ x2;
    let y0 = t2 ^ x3;
    let t3 = g.or(y0, x1);
    let y3 = t3 ^ t1;
    let t4 = g.or(y0, t0) ^ x1;
    let y1 = t2 ^ g.or(y3, t4);
    let y2 = t4 ^ g.and(t3, t1);
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s5<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = x3 ^ x1;
    let t2 = x2 ^ g.or(t0, t1);
    let y0 = t2 ^ x0;
    let t3 = g.or(x3, y0);
    let y1 = t3 ^ t0;
    let t4 = x1 ^ g.and(t1, y0);
    let y2 = t4 ^ g.and(t3, t0);
    let y3 = g.and_not(t4, y1) ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s6<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x0 ^ x3;
    let t1 = g.and(x3, x0) ^ x2;
    let y1 = t1 ^ x1;
    let t2 = x3 ^ x1 ^ g.and(y1, t0);
    let y0 = t0 ^ y1 ^ g.and(t2, t1);
    let y2 = y0 ^ t2;
    let y3 = g.and(y0, t2) ^ t1;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn s7<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x2 ^ x1;
    let t1 = x3 ^ g.and_not(x2, x1);
    let t2 = g.and_not(x0, t1);
    let y3 = t0 ^ t2;
    let t3 = x0 ^ x2;
    let t4 = x0 ^ g.or(t3, t1);
    let t5 = g.or(y3, t4);
    let t6 = g.or(t0, t2) ^ t1;
    let y0 = t5 ^ t6;
    let y1 = t6 ^ t3;
    let y2 = t4 ^ t1 ^ t5;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s0<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x1 ^ x0;
    let t1 = g.and(x1, x0) ^ x2;
    let y2 = x3 ^ t1;
    let t2 = g.and(t0, x3) ^ x1 ^ y2;
    let t3 = t0 ^ y2;
    let y0 = g.and(t2, t1) ^ t3;
    let y1 = g.or(t3, t2) ^ t1;
    let y3 = y0 ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s1<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x3 ^ x1;
    let t1 = g.and(x1, t0) ^ x0;
    let y3 = t1 ^ x2;
    let t2 = x1 ^ g.or(t0, x0);
    let t3 = t0 ^ x2;
    let t4 = t2 ^ t3;
    let t5 = g.or(y3, t4);
    let y0 = t5 ^ t2;
    let y1 = t5 ^ t3;
    let y2 = g.and(t4, t2) ^ t1;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s2<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x3 ^ x0;
    let t1 = x2 ^ x1;
    let t2 = g.or(t1, x3) ^ x1;
    let y0 = t0 ^ g.and(t2, t1 ^ x3);
    let y2 = g.and(t2, t0) ^ t1;
    let y1 = t2 ^ x0 ^ y2;
    let y3 = g.and(y2, y0) ^ t2;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s3<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.and_not(x1, x2) ^ x0;
    let t1 = g.or(t0, x3);
    let y0 = x2 ^ x1 ^ t1;
    let t2 = x3 ^ x1;
    let t3 = x1 ^ g.and(t2, t0);
    let y1 = g.or(t3, y0) ^ t0;
    let t4 = g.and(y0, t1);
    let y2 = t2 ^ t0 ^ t4;
    let y3 = t3 ^ t4 ^ y1;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s4<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.or(x2, x0);
    let t1 = x3 ^ x2 ^ g.and_not(x0, x1);
    let y1 = x1 ^ g.and_not(t0, t1);
    let t2 = t1 ^ x0;
    let y0 = g.or(y1, x3 ^ x0) ^ t2;
    let y3 = t2 ^ g.and(y1, x3);
    let y2 = g.and(y0, y3) ^ t1;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s5<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.and_not(x1, x2);
    let t1 = x3 ^ t0;
    let t2 = g.or(x1, x3);
    let t3 = g.and_not(t2, x0);
    let y0 = t3 ^ x2 ^ t1;
    let t4 = g.or(t1, x0) ^ x1;
    let y1 = t4 ^ y0;
    let y2 = g.or(t0, t3) ^ g.and(t4, y0);
    let y3 = g.and(x0, y1) ^ t1;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s6<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = g.or(x2 ^ x0, x3);
    let t1 = t0 ^ x0;
    let t2 = x3 ^ g.and_not(x0, x2);
    let y1 = t2 ^ x1;
    let t3 = t0 ^ x2 ^ y1;
    let y0 = t1 ^ g.and(t3, x1);
    let y2 = g.and_not(t1, t3) ^ t2;
    let y3 = y0 ^ t3;
    [y0, y1, y2, y3]
}

#[inline(always)]
fn inverse_s7<G: Gates>(g: &mut G, [x0, x1, x2, x3]: Nibble<G>) -> Nibble<G> {
    let t0 = x2 ^ x0;
    let t1 = x3 ^ t0;
    let t2 = g.and(t1, x2);
    let t3 = g.and_not(x0, t1);
    let t4 = t2 ^ t3;
    let t5 = g.and_not(x1 ^ t0, t4);
    let y0 = t5 ^ t3;
    let t6 = t5 ^ x3;
    let y2 = t2 ^ x1 ^ g.and_not(x3, t5);
    let y1 = t6 ^ y2;
    let y3 = g.and(y2, t6) ^ t4;
    [y0, y1, y2, y3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::direction::{Decrypt, Encrypt};
    use crate::serpent::spec::SBOXES;
    use crate::words::Plain;

    #[test]
    fn circuits_match_the_tables() {
        for (index, table) in SBOXES.into_iter().enumerate() {
            let outputs = select::<Encrypt, _>(&mut Plain::new(), index, EVERY_INPUT);
            for (input, entry) in table.into_iter().enumerate() {
                let output: u32 = (0..4).map(|bit| (outputs[bit] >> input & 1) << bit).sum();
                assert_eq!(output as u8 ^ OMITTED[index], entry, "S{index}({input})");
            }
            let inputs = select::<Decrypt, _>(&mut Plain::new(), index, outputs);
            assert_eq!(inputs, EVERY_INPUT, "inverse of S{index}");
        }
    }
}
