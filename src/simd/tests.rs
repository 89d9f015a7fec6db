//! Every operation of every back end that this processor runs, against scalar code.

use std::vec::Vec;

use super::{Kernel, Permute, Simd, Vector, dispatch, load_registers, store_registers};
use crate::words::{Alu, Bits, Block, Word, read_words, write_words};

/// Enough blocks to fill the widest register.
type Segments = [Block; 4];

/// A seeded stream of blocks, in which a third of the bytes are edge cases.
struct Samples(u64);

impl Samples {
    fn byte(&mut self) -> u8 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let [.., kind, byte] = self.0.to_le_bytes();
        let edges = [0x00, 0x01, 0x1f, 0x20, 0x7f, 0x80, 0xff];
        if kind % 3 == 0 { edges[usize::from(byte) % edges.len()] } else { byte }
    }

    fn blocks<const N: usize>(&mut self) -> [Block; N] {
        [[0; 16]; N].map(|block| block.map(|_| self.byte()))
    }
}

/// Three random operands.
struct Operands<S>(S, [Segments; 3]);

impl<S: Simd> Operands<S> {
    fn segments(
        &self,
        name: &str,
        vector: impl Fn([S::Lanes; 3]) -> S::Lanes,
        scalar: impl Fn([Block; 3]) -> Block,
    ) {
        let Self(simd, operands) = self;
        let mut results = Segments::default();
        vector(operands.map(|blocks| simd.load(&blocks))).store(&mut results);
        for (i, &result) in results.iter().enumerate().take(S::SEGMENTS) {
            let expected = scalar(operands.map(|blocks| blocks[i]));
            assert_eq!(result, expected, "{name} on {}, segment {i}", S::NAME);
        }
    }

    fn words(
        &self,
        name: &str,
        vector: impl Fn([S::Lanes; 3]) -> S::Lanes,
        scalar: impl Fn([u32; 3]) -> u32,
    ) {
        self.segments(name, vector, |blocks| {
            let mut result = Block::default();
            let word = |i: usize| scalar(blocks.map(|block| read_words(&block)[i]));
            write_words(core::array::from_fn(word), &mut result);
            result
        });
    }

    fn bytes(
        &self,
        name: &str,
        vector: impl Fn([S::Lanes; 3]) -> S::Lanes,
        scalar: impl Fn([u8; 3]) -> u8,
    ) {
        self.segments(name, vector, |blocks| {
            core::array::from_fn(|i| scalar(blocks.map(|block| block[i])))
        });
    }

    /// Checks the interleaving of items of `size` bytes, from byte `start` of each operand.
    fn zip(&self, size: usize, start: usize, zip: fn(S::Lanes, S::Lanes) -> S::Lanes) {
        self.segments(
            &std::format!("zip of {size} bytes from {start}"),
            |[a, b, _]| zip(a, b),
            |blocks| {
                core::array::from_fn(|i| {
                    blocks[i / size % 2][start + i / size / 2 * size + i % size]
                })
            },
        );
    }

    fn check_words(&self) {
        self.words("xor", |[a, b, _]| a ^ b, |[a, b, _]| a ^ b);
        self.words("and", |[a, b, _]| a & b, |[a, b, _]| a & b);
        self.words("or", |[a, b, _]| a | b, |[a, b, _]| a | b);
        self.words("not", |[a, ..]| !a, |[a, ..]| !a);
        self.words("select", |[a, b, c]| a.select(b, c), |[a, b, c]| a & b | !a & c);
        self.words("gate", |[a, b, c]| Vector::gate::<0xca>(a, b, c), |[a, b, c]| a & b | !a & c);
        self.words("gate", |[a, b, c]| Vector::gate::<0x2d>(a, b, c), |[a, b, c]| a ^ (b | !c));
        self.words(
            "with_low_16",
            |[a, b, _]| a.with_low_16(b),
            |[a, b, _]| a & !0xffff | b & 0xffff,
        );
        self.words("opaque", |[a, ..]| a.opaque(), |[a, ..]| a);
        self.words("splat", |_| self.0.splat(0x0123_89ab), |_| 0x0123_89ab);
        self.words("add", |[a, b, _]| a.add(b), |[a, b, _]| a.wrapping_add(b));
        self.words("sub", |[a, b, _]| a.sub(b), |[a, b, _]| a.wrapping_sub(b));
        self.words("mul", |[a, b, _]| a.mul(b), |[a, b, _]| a.wrapping_mul(b));
        self.words("rotl_by", |[a, b, _]| a.rotl_by(b), |[a, b, _]| a.rotate_left(b));
        self.words("rotr_by", |[a, b, _]| a.rotr_by(b), |[a, b, _]| a.rotate_right(b));
        for n in 0..32 {
            self.words("shl", |[a, ..]| a.shl(n), |[a, ..]| a << n);
            self.words("shr", |[a, ..]| a.shr(n), |[a, ..]| a >> n);
            self.words("rotl", |[a, ..]| a.rotl(n), |[a, ..]| a.rotate_left(n));
            self.words("rotr", |[a, ..]| a.rotr(n), |[a, ..]| a.rotate_right(n));
        }
    }

    fn check_bytes(&self) {
        let all = |condition: bool| if condition { 0xff } else { 0 };
        self.bytes("splat_byte", |_| self.0.splat_byte(0x9c), |_| 0x9c);
        self.bytes("add_bytes", |[a, b, _]| a.add_bytes(b), |[a, b, _]| a.wrapping_add(b));
        self.bytes("sub_bytes", |[a, b, _]| a.sub_bytes(b), |[a, b, _]| a.wrapping_sub(b));
        self.bytes("equal_bytes", |[a, b, _]| a.equal_bytes(b), |[a, b, _]| all(a == b));
        self.bytes(
            "greater_bytes",
            |[a, b, _]| a.greater_bytes(b),
            |[a, b, _]| all(a as i8 > b as i8),
        );
        self.bytes(
            "blend_bytes",
            |[a, b, c]| a.blend_bytes(b, c),
            |[a, b, c]| if a >= 0x80 { b } else { c },
        );
    }

    fn check_permutations(&self) {
        let Self(simd, operands) = self;
        // Clears bits 4 to 6 of the indices whose top bit is clear.
        let legal = |i: S::Lanes| i.blend_bytes(i, i & simd.splat_byte(15));
        self.segments(
            "shuffle",
            |[a, b, _]| a.shuffle(legal(b)),
            |[a, b, _]| b.map(|i| if i >= 0x80 { 0 } else { a[usize::from(i & 15)] }),
        );
        self.segments("broadcast", |_| simd.broadcast(&operands[0][1]), |_| operands[0][1]);
        self.zip(1, 0, Vector::zip_low_8);
        self.zip(1, 8, Vector::zip_high_8);
        self.zip(2, 0, Vector::zip_low_16);
        self.zip(2, 8, Vector::zip_high_16);
        self.zip(4, 0, Vector::zip_low_32);
        self.zip(4, 8, Vector::zip_high_32);
        self.zip(8, 0, Vector::zip_low_64);
        self.zip(8, 8, Vector::zip_high_64);
    }
}

/// Loads and stores `count` blocks, which may be fewer or more than four registers hold.
fn check_transfers<S: Simd>(simd: S, count: usize, samples: &mut Samples) {
    let (source, background) = (samples.blocks::<18>(), samples.blocks::<18>());
    let check = |name: &str, capacity: usize, copy: &dyn Fn(&[Block], &mut [Block])| {
        let context = std::format!("{name} of {count} blocks on {}", S::NAME);
        let (mut result, mut expected) = (background, background);
        let moved = count.min(capacity);
        expected[..moved].copy_from_slice(&source[..moved]);
        copy(&source, &mut result[..count]);
        assert_eq!(result, expected, "store by {context}");
        expected[moved..capacity].fill([0; 16]);
        copy(&source[..count], &mut result);
        assert_eq!(result, expected, "load by {context}");
    };
    check("one register", S::SEGMENTS, &|from, to| simd.load(from).store(to));
    check("three registers", 3 * S::SEGMENTS, &|from, to| {
        store_registers(simd, load_registers::<S, 3>(simd, from), to);
    });
    check("words", S::LANES, &|from, to| simd.store_words(simd.load_words(from), to));
}

/// Register `i` holds word `i` of every block, and a lane holds the words of one block.
fn check_word_layout<S: Simd>(simd: S, samples: &mut Samples) {
    let blocks = samples.blocks::<16>();
    let mut results = blocks;
    let [a, b, c, d] = simd.load_words(&blocks);
    simd.store_words([b.add(c), a, d.rotl(1), c ^ a], &mut results);
    for (block, result) in blocks.iter().zip(&results).take(S::LANES) {
        let [a, b, c, d] = read_words(block);
        assert_eq!(read_words(result), [b.add(c), a, d.rotl(1), c ^ a], "{}", S::NAME);
    }
}

/// Checks one back end and returns its name.
fn check<S: Simd>(simd: S) -> &'static str {
    let mut samples = Samples(1);
    for _ in 0..200 {
        let operands = Operands(simd, [samples.blocks(), samples.blocks(), samples.blocks()]);
        operands.check_words();
        operands.check_bytes();
        operands.check_permutations();
    }
    for count in 0..=18 {
        check_transfers(simd, count, &mut samples);
    }
    check_word_layout(simd, &mut samples);
    S::NAME
}

#[test]
fn every_back_end_matches_scalar_code() {
    struct Check;

    impl Kernel for Check {
        type Output = Vec<&'static str>;

        fn vector<S: Simd>(self, simd: S) -> Self::Output {
            std::vec![check(simd), check(simd.narrow()), check(simd.narrow().narrow())]
        }

        fn permuting<S: Permute>(self, simd: S) -> Self::Output {
            simd.extended().map(check).into_iter().chain(self.vector(simd)).collect()
        }

        fn portable(self) -> Self::Output {
            std::vec!["portable"]
        }
    }

    let mut checked = dispatch(Check);
    checked.dedup();
    let expected: &[&str] = match crate::simd::backend_name() {
        "avx512-gfni" => &["avx512-gfni", "avx512", "avx2", "ssse3"],
        "avx512" => &["avx512", "avx2", "ssse3"],
        "avx2" => &["avx2", "ssse3"],
        name => &[name],
    };
    assert_eq!(checked, expected);
}
