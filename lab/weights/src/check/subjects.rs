//! What is stepped through: the gadgets, and a batch of each cipher.

use std::array::from_fn;
use std::iter::zip;

use aes_finalists::BlockCipher;
use aes_finalists::lab::{Backend, GadgetCall};
use catalogue::Variant;
use rand_core::Rng;

use super::inputs::Sharing::{self, Arithmetic, Boolean};
use super::inputs::{Masks, Shares};

type Block = [u8; 16];

/// Replaces the first operand with the result, and hands the work on shares to the last argument.
pub type Masked = Box<dyn Fn(&mut Shares, &Shares, Masks, &mut dyn FnMut(&mut dyn FnMut()))>;
type Plain = Box<dyn Fn(&[u32], &[u32]) -> Vec<u32>>;

pub struct Subject {
    /// The words by which a filter finds it.
    pub tags: Vec<String>,
    pub width: Width,
    pub shares: usize,
    /// The sharing of each, and its length in words.
    pub operands: [(Sharing, usize); 2],
    pub result: Sharing,
    pub plain: Plain,
    pub masked: Masked,
    pub without_barriers: Option<Masked>,
}

impl Subject {
    pub fn has_tags(&self, tags: &[&str]) -> bool {
        tags.iter().all(|tag| self.tags.iter().any(|it| it == tag))
    }
}

/// A back end's name, and the 32-bit lanes of its registers.
#[derive(Clone, Copy)]
pub struct Width {
    pub name: &'static str,
    pub lanes: usize,
}

const WIDTHS: [Width; 3] = [
    Width { name: "ssse3", lanes: 4 },
    Width { name: "avx2", lanes: 8 },
    Width { name: "avx512", lanes: 16 },
];

/// A name, the sharing of the operands and of the result, and what is computed in each lane.
type Gadget = (&'static str, Sharing, Sharing, fn(u32, u32) -> u32);

const GADGETS: [Gadget; 13] = [
    ("refresh-boolean", Boolean, Boolean, |a, _| a),
    ("refresh-arithmetic", Arithmetic, Arithmetic, |a, _| a),
    ("remask-boolean", Boolean, Boolean, |a, _| a),
    ("remask-arithmetic", Arithmetic, Arithmetic, |a, _| a),
    ("and", Boolean, Boolean, |a, b| a & b),
    ("add", Boolean, Boolean, u32::wrapping_add),
    ("add-rows", Boolean, Boolean, u32::wrapping_add),
    // The carry that comes in is `a` rotated, and the result is the sum XOR the new carry.
    ("full-adder", Boolean, Boolean, |a, b| a ^ b | a ^ a.rotate_left(1)),
    ("mul", Arithmetic, Arithmetic, u32::wrapping_mul),
    ("to-boolean", Arithmetic, Boolean, |a, _| a),
    ("to-arithmetic", Boolean, Arithmetic, |a, _| a),
    ("rotate-left", Boolean, Boolean, u32::rotate_left),
    ("rotate-right", Boolean, Boolean, u32::rotate_right),
];

/// A control. It puts both shares in one register, which changes no mean.
const SHARED_REGISTER: Gadget = ("shared-register", Boolean, Boolean, |a, _| a);

/// Enough for any gadget on the widest registers.
const MASK_BLOCKS: usize = 256;

fn gadget((name, operand, result, plain): Gadget, shares: usize, width: Width) -> Subject {
    let code = |barriers| -> Masked {
        Box::new(move |first, second, mut rng, step| {
            let mut masks = [[0; 16]; MASK_BLOCKS];
            rng.fill_bytes(masks.as_flattened_mut());
            let (mut blocks, second) = (to_blocks(&first.concat()), &to_blocks(&second.concat()));
            let (gadget, backend, masks) = (name, width.name, &masks);
            GadgetCall { gadget, backend, barriers, first: &mut blocks, second, masks }.run(step);
            *first = blocks.chunks(width.lanes / 4).map(to_words).collect();
        })
    };
    Subject {
        tags: tags(["gadget", name], shares, width),
        width,
        shares,
        operands: [(operand, width.lanes); 2],
        result,
        plain: Box::new(move |a, b| zip(a, b).map(|(&a, &b)| plain(a, b)).collect()),
        masked: code(true),
        without_barriers: Some(code(false)),
    }
}

/// The blocks of the longest batch.
const MOST_BLOCKS: usize = 32 * 16;

/// A batch in each direction. Its length makes the library choose the registers of `$width`. It is
/// one block short of filling them, so that there is padding too.
macro_rules! batches {
    ($cipher:ident, $shares:literal, $blocks_per_lane:literal, $width:expr) => {
        [("encrypt", true), ("decrypt", false)].map(|(direction, encrypts)| Subject {
            tags: tags([stringify!($cipher), direction], $shares, $width),
            width: $width,
            shares: $shares,
            operands: [(Boolean, 4 * ($blocks_per_lane * $width.lanes - 1)), (Boolean, 4)],
            result: Boolean,
            plain: Box::new(move |data, key| {
                let cipher = aes_finalists::$cipher::Table::with_key(&to_blocks(key)[0]).unwrap();
                let blocks = &mut to_blocks(data);
                if encrypts {
                    cipher.encrypt_batch(blocks)
                } else {
                    cipher.decrypt_batch(blocks)
                }
                to_words(blocks)
            }),
            masked: Box::new(move |data, key, masks, step| {
                let key = to_blocks(&key.concat());
                let key = from_fn(|share| &key[share][..]);
                let cipher = aes_finalists::$cipher::Masked::with_key_shares(key, masks).unwrap();
                as_blocks::<$shares>(data, |blocks| match encrypts {
                    true => step(&mut || cipher.encrypt_shares_batch(blocks)),
                    false => step(&mut || cipher.decrypt_shares_batch(blocks)),
                });
            }),
            without_barriers: None,
        })
    };
}

/// Lends `data` in the library's layout, always at the same address.
fn as_blocks<const N: usize>(data: &mut Shares, body: impl FnOnce(&mut [[Block; N]])) {
    let blocks = &mut [[[0; 16]; N]; MOST_BLOCKS][..data[0].len() / 4];
    for (share, words) in data.iter().enumerate() {
        zip(&mut *blocks, to_blocks(words)).for_each(|(shares, block)| shares[share] = block);
    }
    body(blocks);
    for (share, words) in data.iter_mut().enumerate() {
        *words = to_words(&Vec::from_iter(blocks.iter().map(|shares| shares[share])));
    }
}

/// Every subject on every back end of this processor, from the narrowest.
pub fn all() -> Vec<Subject> {
    let mut all = Vec::new();
    for width in WIDTHS.into_iter().filter(|width| Backend::all().any(|it| it.name == width.name)) {
        all.extend(
            [2, 3].map(|shares| GADGETS.map(|it| gadget(it, shares, width))).into_iter().flatten(),
        );
        all.push(gadget(SHARED_REGISTER, 2, width));
        all.extend(batches!(serpent, 2, 1, width));
        #[cfg(feature = "all-ciphers")]
        all.extend(
            [
                batches!(serpent, 3, 1, width),
                batches!(rijndael, 2, 2, width),
                batches!(rijndael, 3, 2, width),
                batches!(twofish, 2, 32, width),
                batches!(twofish, 3, 32, width),
                batches!(rc6, 2, 1, width),
                batches!(rc6, 3, 1, width),
                batches!(mars, 2, 4, width),
                batches!(mars, 3, 4, width),
            ]
            .into_iter()
            .flatten(),
        );
    }
    // The library keeps these on narrower registers, for the stack's sake.
    all.retain(|it| !it.has_tags(&["twofish", "masked-3", "avx512"]));
    all
}

fn tags([kind, name]: [&str; 2], shares: usize, width: Width) -> Vec<String> {
    vec![kind.into(), name.into(), Variant::Masked(shares).to_string(), width.name.into()]
}

fn to_blocks(words: &[u32]) -> Vec<Block> {
    Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())).as_chunks().0.to_vec()
}

fn to_words(blocks: &[Block]) -> Vec<u32> {
    blocks.as_flattened().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
