//! The parameters of RC6-32/20, from section 2 of *The RC6 Block Cipher* (1998).

use crate::key::KeyLengths;

/// The specification also allows the empty key, which would turn a missing setting into a cipher.
pub(crate) const KEY_LENGTHS: KeyLengths = KeyLengths { cipher: "RC6", min: 1, max: 255, step: 1 };

pub(crate) const ROUNDS: usize = 20;

pub(crate) const SUBKEYS: usize = subkey_count(ROUNDS);

pub(crate) type Subkeys = [u32; SUBKEYS];

pub(crate) const fn subkey_count(rounds: usize) -> usize {
    2 * rounds + 4
}

/// The logarithm of the word size, for 32-bit words.
pub(crate) const LG_32: u32 = 5;

/// The subkeys before the key is mixed in: `P + iQ`.
pub(crate) const INITIAL: Subkeys = {
    let mut subkeys = [0xb7e1_5163_u32; SUBKEYS];
    let mut i = 1;
    while i < SUBKEYS {
        subkeys[i] = subkeys[i - 1].wrapping_add(0x9e37_79b9);
        i += 1;
    }
    subkeys
};
