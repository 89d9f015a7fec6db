//! Key wrapping: RFC 3394 and its padded form, RFC 5649. NIST SP 800-38F calls them KW and KWP.

mod padding;
mod unwrap;
mod wrap;

pub use unwrap::{unwrap_key, unwrap_key_padded};
pub use wrap::{wrap_key, wrap_key_padded};

/// Half a block: the length of the integrity value, and of each piece of the key.
const PIECE: usize = 8;
const INTEGRITY_VALUE: [u8; PIECE] = [0xa6; PIECE];
const PASSES: usize = 6;

/// The padded form's integrity value. It ends in the key's length, as 32 big-endian bits.
const fn padded_integrity_value(len: u8) -> [u8; PIECE] {
    [0xa6, 0x59, 0x59, 0xa6, 0, 0, 0, len]
}

/// For each block of a wrap, the first word of its piece, and the count that is XORed into the last
/// byte of the integrity value. A lone piece takes one block and no count.
#[inline(always)]
fn steps(pieces: usize) -> impl DoubleEndedIterator<Item = (usize, u8)> + ExactSizeIterator {
    let (blocks, first_count) = if pieces == 1 { (1, 0) } else { (PASSES * pieces, 1) };
    (0..blocks).map(move |step| (2 * (step % pieces), first_count + step as u8))
}
