//! MixColumns on eight planes. Plane `i` holds bit `i` of many bytes.

use crate::direction::Direction;
use crate::words::Wire;

/// Multiplies each byte by x.
#[inline(always)]
fn double<W: Wire>([a, b, c, d, e, f, g, top]: [W; 8]) -> [W; 8] {
    [top, a ^ top, b, c ^ top, d ^ top, e, f, g]
}

/// MixColumns, or its inverse. `below(plane, n)` gives each byte the one `n` rows below it.
#[inline(always)]
pub(crate) fn mix_columns<W: Wire, D: Direction>(
    mut x: [W; 8],
    below: impl Fn(W, usize) -> W,
) -> [W; 8] {
    if D::DECRYPTS {
        // As in `spec::mix_column`: add 4 (own + the byte two rows below).
        let opposites = generate!(|i| x[i] ^ below(x[i], 2));
        let quadrupled = double(double(opposites));
        x = generate!(|i| x[i] ^ quadrupled[i]);
    }
    // A byte becomes 2 (own + next) + next + the pair two rows below. Going plane by plane keeps
    // few values alive: doubling takes the plane before, and for three planes the top one too.
    let top_next = below(x[7], 1);
    let top = x[7] ^ top_next;
    let (y0, pair) = mix_plane(x[0], top, &below);
    let (y1, pair) = mix_plane(x[1], pair ^ top, &below);
    let (y2, pair) = mix_plane(x[2], pair, &below);
    let (y3, pair) = mix_plane(x[3], pair ^ top, &below);
    let (y4, pair) = mix_plane(x[4], pair ^ top, &below);
    let (y5, pair) = mix_plane(x[5], pair, &below);
    let (y6, pair) = mix_plane(x[6], pair, &below);
    [y0, y1, y2, y3, y4, y5, y6, pair ^ top_next ^ below(top, 2)]
}

/// One plane of MixColumns, and its sum of each byte and the next.
#[inline(always)]
fn mix_plane<W: Wire>(plane: W, doubled: W, below: &impl Fn(W, usize) -> W) -> (W, W) {
    let next = below(plane, 1);
    let (partial, pair) = (doubled ^ next, plane ^ next);
    (partial ^ below(pair, 2), pair)
}
