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
//
// The quick run on AArch64 leaves out some types, which are slow to compile or use no vectors.
masked_conformance! {
    rijndael_2: RIJNDAEL, rijndael::Masked<2, Masks>, 2, [324, 416, 416, 424], [114_944, 111_616, 110_080];
    #[cfg(not(tests_only))]
    rijndael_3: RIJNDAEL, rijndael::Masked<3, Masks>, 3, [972, 1248, 1248, 1272], [320_512, 311_808, 308_992];
    #[cfg(not(tests_only))]
    rijndael_4: RIJNDAEL, rijndael::Masked<4, Masks>, 4, [1944, 2496, 2496, 2544], [617_728, 601_856, 594_816];
    #[cfg(not(tests_only))]
    rijndael_table: RIJNDAEL, rijndael::MaskedTable<Masks>, 2, [15, 60, 60, 120], [];
    rijndael_hardened: RIJNDAEL, rijndael::Hardened<Masks>, 2, [356, 339, 339, 347], [];
    rijndael_block_20: with_block::<20>(), wide::Masked<20, 2, Masks>, 2, [452, 458, 458, 916], [250_112, 243_712, 240_640];
    #[cfg(not(tests_only))]
    rijndael_block_24: with_block::<24>(), wide::Masked<24, 2, Masks>, 2, [612, 500, 500, 1000], [272_640, 265_216, 262_144];
    #[cfg(not(tests_only))]
    rijndael_block_28: with_block::<28>(), wide::Masked<28, 3, Masks>, 3, [2316, 1626, 1626, 3252], [823_296, 801_792, 790_528];
    rijndael_block_32: with_block::<32>(), wide::Masked<32, 2, Masks>, 2, [932, 584, 584, 1168], [315_648, 307_200, 303_104];

    serpent_2: SERPENT, serpent::Masked<2, Masks>, 2, [145, 276, 276, 552], [160_000, 152_320, 147_200];
    serpent_3: SERPENT, serpent::Masked<3, Masks>, 3, [435, 828, 828, 1656], [409_856, 384_256, 370_944];
    #[cfg(not(tests_only))]
    serpent_4: SERPENT, serpent::Masked<4, Masks>, 4, [870, 1656, 1656, 3312], [750_848, 696_576, 671_488];
    serpent_hardened: SERPENT, serpent::Hardened<Masks>, 2, [179, 177, 177, 354], [];

    twofish_2: TWOFISH, twofish::Masked<2, Masks>, 2, [908, 786, 786, 1572], [185_856, 186_112, 184_576];
    #[cfg(not(tests_only))]
    twofish_3: TWOFISH, twofish::Masked<3, Masks>, 3, [3140, 2870, 2870, 5740], [524_544, 522_752, 522_752];
    #[cfg(not(tests_only))]
    twofish_4: TWOFISH, twofish::Masked<4, Masks>, 4, [6504, 5868, 5868, 11736], [1_009_664, 1_006_848, 1_006_848];
    #[cfg(not(tests_only))]
    twofish_table: TWOFISH, twofish::MaskedTable<Masks>, 2, [445, 383, 383, 766], [];
    twofish_hardened: TWOFISH, twofish::Hardened<Masks>, 2, [1128, 930, 930, 1860], [];

    rc6_2: RC6, rc6::Masked<2, Masks>, 2, [1464, 592, 592, 1184], [312_064, 307_200, 305_664];
    #[cfg(not(tests_only))]
    rc6_3: RC6, rc6::Masked<3, Masks>, 3, [9808, 3480, 3480, 6960], [1_782_016, 1_769_472, 1_765_120];
    #[cfg(not(tests_only))]
    rc6_4: RC6, rc6::Masked<4, Masks>, 4, [21480, 7536, 7536, 15072], [3_835_392, 3_810_048, 3_799_552];
    rc6_hardened: RC6, rc6::Hardened<Masks>, 2, [2256, 822, 822, 1644], [];

    mars_2: MARS, mars::Masked<2, Masks>, 2, [5476, 1584, 1584, 3168], [529_408, 528_384, 527_104];
    #[cfg(not(tests_only))]
    mars_3: MARS, mars::Masked<3, Masks>, 3, [19468, 6496, 6496, 12992], [1_983_232, 1_977_856, 1_973_248];
    #[cfg(not(tests_only))]
    mars_4: MARS, mars::Masked<4, Masks>, 4, [39096, 13440, 13440, 26880], [4_170_240, 4_158_976, 4_158_976];
    #[cfg(not(tests_only))]
    mars_table: MARS, mars::MaskedTable<Masks>, 2, [2206, 964, 964, 1928], [];
    mars_hardened: MARS, mars::Hardened<Masks>, 2, [9628, 2706, 2706, 5412], [];
}
