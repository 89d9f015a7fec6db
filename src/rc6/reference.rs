//! RC6-32/20 in the steps and the names of its specification, for the tests.

use super::spec::{LG_32, ROUNDS, SUBKEYS};
use crate::reference::padded_words;

fn encrypt(key: &[u8], [mut a, mut b, mut c, mut d]: [u32; 4]) -> [u32; 4] {
    let s = key_schedule(key);
    let f = |x: u32| x.wrapping_mul(x.wrapping_mul(2).wrapping_add(1)).rotate_left(LG_32);
    b = b.wrapping_add(s[0]);
    d = d.wrapping_add(s[1]);
    for i in 1..=ROUNDS {
        let (t, u) = (f(b), f(d));
        a = (a ^ t).rotate_left(u).wrapping_add(s[2 * i]);
        c = (c ^ u).rotate_left(t).wrapping_add(s[2 * i + 1]);
        (a, b, c, d) = (b, c, d, a);
    }
    [a.wrapping_add(s[2 * ROUNDS + 2]), b, c.wrapping_add(s[2 * ROUNDS + 3]), d]
}

fn key_schedule(key: &[u8]) -> [u32; SUBKEYS] {
    const P: u32 = 0xb7e1_5163;
    const Q: u32 = 0x9e37_79b9;
    let c = key.len().div_ceil(4).max(1);
    let mut l = padded_words(key, c);
    let mut s = core::array::from_fn(|i| P.wrapping_add(Q.wrapping_mul(i as u32)));
    let (mut a, mut b) = (0u32, 0u32);
    for step in 0..3 * c.max(SUBKEYS) {
        let (i, j) = (step % SUBKEYS, step % c);
        a = a.wrapping_add(b).wrapping_add(s[i]).rotate_left(3);
        b = a.wrapping_add(b).wrapping_add(l[j]).rotate_left(a.wrapping_add(b));
        (s[i], l[j]) = (a, b);
    }
    s
}

#[test]
fn the_types_agree_with_the_specification() {
    use super::{Bitsliced, Rc6, Table, spec::KEY_LENGTHS};

    let reference = crate::reference::Reference(encrypt);
    assert_eq!(reference.answer(), 0x3a96f9c7_f6755cfe_46f00e3d_cd5d2a3c);
    reference.check(KEY_LENGTHS, Rc6::with_key);
    reference.check(KEY_LENGTHS, Table::with_key);
    reference.check(KEY_LENGTHS, Bitsliced::with_key);
}
