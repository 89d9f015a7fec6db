//! The figures of Messerges, *Securing the AES Finalists Against Power Analysis Attacks*
//! (FSE 2000), from Table 14 of NIST's report on the development of the AES. They are for
//! first-order masking on a 32-bit ARM smart card, and probably include key setup.

use crate::subject::Cipher;

pub struct Figures {
    pub plain_cycles: u64,
    pub masked_cycles: u64,
    pub masked_ram: u64,
    pub masked_rom: u64,
}

impl Figures {
    pub fn overhead(&self) -> f64 {
        self.masked_cycles as f64 / self.plain_cycles as f64
    }
}

pub fn figures(cipher: Cipher) -> Figures {
    let (plain_cycles, masked_cycles, masked_ram, masked_rom) = match cipher {
        Cipher::Rijndael => (7_086, 13_867, 326, 2_393),
        Cipher::Serpent => (15_687, 49_495, 340, 9_572),
        Cipher::Twofish => (19_274, 36_694, 696, 2_656),
        Cipher::Rc6 => (5_964, 46_282, 284, 1_376),
        Cipher::Mars => (9_425, 73_327, 232, 7_404),
    };
    Figures { plain_cycles, masked_cycles, masked_ram, masked_rom }
}
