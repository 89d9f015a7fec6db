//! Every masked type, and the random words that it draws.

use aes_finalists::rijndael::wide;
use aes_finalists::{mars, rc6, rijndael, serpent, twofish};

use crate::conformance::masked_conformance;
use crate::mars::MARS;
use crate::rc6::RC6;
use crate::rijndael::{RIJNDAEL, with_block};
use crate::serpent::SERPENT;
use crate::support::rng::Masks;
use crate::twofish::TWOFISH;

// A line ends with the number of shares, and the 32-bit words that these draw, all on shares:
// [the setup of a 16-byte key, encrypting a block, decrypting a block, encrypting two at once], and
// [encrypting 512 blocks on vectors of 128, 256 and 512 bits], with what is left in the pool.
masked_conformance! {
    rijndael_2: RIJNDAEL, rijndael::Masked<2, Masks>, 2, [324, 416, 416, 424], [120_832, 119_424, 110_848];
    rijndael_3: RIJNDAEL, rijndael::Masked<3, Masks>, 3, [972, 1248, 1248, 1272], [323_584, 316_288, 310_144];
    rijndael_4: RIJNDAEL, rijndael::Masked<4, Masks>, 4, [1944, 2496, 2496, 2544], [648_064, 664_064, 656_000];
    rijndael_table: RIJNDAEL, rijndael::MaskedTable<Masks>, 2, [15, 60, 60, 120], [];
    rijndael_hardened: RIJNDAEL, rijndael::Hardened<Masks>, 2, [356, 339, 339, 347], [];
    rijndael_block_20: with_block::<20>(), wide::Masked<20, 2, Masks>, 2, [452, 458, 458, 916], [262_144, 253_952, 241_920];
    rijndael_block_24: with_block::<24>(), wide::Masked<24, 2, Masks>, 2, [612, 500, 500, 1000], [284_672, 281_856, 262_400];
    rijndael_block_28: with_block::<28>(), wide::Masked<28, 3, Masks>, 3, [2316, 1626, 1626, 3252], [835_584, 803_840, 795_392];
    rijndael_block_32: with_block::<32>(), wide::Masked<32, 2, Masks>, 2, [932, 584, 584, 1168], [327_680, 319_488, 303_360];

    serpent_2: SERPENT, serpent::Masked<2, Masks>, 2, [145, 276, 276, 552], [160_768, 153_600, 151_552];
    serpent_3: SERPENT, serpent::Masked<3, Masks>, 3, [435, 828, 828, 1656], [419_840, 394_240, 393_600];
    serpent_4: SERPENT, serpent::Masked<4, Masks>, 4, [870, 1656, 1656, 3312], [805_888, 762_496, 746_240];
    serpent_hardened: SERPENT, serpent::Hardened<Masks>, 2, [179, 177, 177, 354], [];

    twofish_2: TWOFISH, twofish::Masked<2, Masks>, 2, [908, 786, 786, 1572], [189_440, 189_440, 191_104];
    twofish_3: TWOFISH, twofish::Masked<3, Masks>, 3, [3140, 2870, 2870, 5740], [550_912, 546_688, 546_688];
    twofish_4: TWOFISH, twofish::Masked<4, Masks>, 4, [6504, 5868, 5868, 11736], [1_084_288, 1_063_296, 1_063_296];
    twofish_table: TWOFISH, twofish::MaskedTable<Masks>, 2, [390, 352, 352, 704], [];

    rc6_2: RC6, rc6::Masked<2, Masks>, 2, [1464, 592, 592, 1184], [327_680, 311_296, 307_968];
    rc6_3: RC6, rc6::Masked<3, Masks>, 3, [9808, 3480, 3480, 6960], [1_850_368, 1_869_952, 1_888_384];
    rc6_4: RC6, rc6::Masked<4, Masks>, 4, [21480, 7536, 7536, 15072], [4_128_768, 4_120_576, 3_953_152];
    rc6_hardened: RC6, rc6::Hardened<Masks>, 2, [1989, 699, 699, 1398], [];

    mars_2: MARS, mars::Masked<2, Masks>, 2, [5476, 1584, 1584, 3168], [535_552, 545_792, 550_912];
    mars_3: MARS, mars::Masked<3, Masks>, 3, [19468, 6496, 6496, 12992], [2_007_040, 2_046_848, 2_082_688];
    mars_4: MARS, mars::Masked<4, Masks>, 4, [39096, 13440, 13440, 26880], [4_506_624, 4_323_840, 4_323_840];
    mars_table: MARS, mars::MaskedTable<Masks>, 2, [2191, 885, 885, 1770], [];
}
