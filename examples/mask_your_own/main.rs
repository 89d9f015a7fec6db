//! Masks a cipher that this crate does not have: a round of Speck64, which adds, rotates and XORs.
//!
//! The gadgets compose safely, but a compiler or a processor can still bring shares together.
//! Test the machine code of anything that you build from them. In the repository, `firmware/`
//! builds this round for Cortex-M4, and `docs/lab.md` shows how `leakage --elf` tests it.

mod round;

use aes_finalists::Error;
use aes_finalists::masking::MaskRng;

use round::{Word, masked_round};

fn plain_round([x, y]: [u32; 2], key: u32) -> [u32; 2] {
    let x = x.rotate_right(8).wrapping_add(y) ^ key;
    [x, y.rotate_left(3) ^ x]
}

fn main() -> Result<(), Error> {
    let rng = &mut MaskRng::from_os()?;
    let mut plain = [0x3b72_6574, 0x7475_432d];
    let mut masked = plain.map(|word| Word::mask(word, rng));

    for key in [0x0302_0100, 0x131d_0309, 0xbbd8_0d53] {
        plain = plain_round(plain, key);
        masked = masked_round(masked, Word::mask(key, rng), rng);
    }

    let unmasked = masked.map(|word| word.unmask(rng));
    assert_eq!(unmasked, plain);
    println!("three masked rounds give {unmasked:08x?}, as the plain ones do");
    Ok(())
}
