//! Koirala, "Implementation and Performance study of Advanced Encryption Standard": the speed of
//! each mode, here for all five ciphers and with the parallel CTR that the study predicts.

use aes_finalists::{BlockCipher, modes::Ctr};
use catalogue::Cipher;
use cbc::cipher::consts::U16;
use cbc::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, InnerIvInit, StreamCipherCore};
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt};
use contenders::{BULK, Message, with_default_type};
use results::{Table, units};
use std::thread;
use stopwatch::{Job, Options, Race, host};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Cbc,
    CbcDecrypt,
    Cfb,
    Cfb8,
    Ofb,
    Ctr,
    CtrOnAllCores,
}

const COLUMNS: [(&str, Mode); 7] = [
    ("CBC", Mode::Cbc),
    ("CBC decrypt", Mode::CbcDecrypt),
    ("CFB", Mode::Cfb),
    ("CFB8", Mode::Cfb8),
    ("OFB", Mode::Ofb),
    ("CTR", Mode::Ctr),
    ("CTR, all cores", Mode::CtrOnAllCores),
];

/// Long enough to dwarf the starting of a thread.
const BYTES_PER_CORE: usize = 4 << 20;

pub fn run(options: &Options) {
    let key = contenders::key(128);
    let mut race = Race::new("Modes");
    for cipher in Cipher::ALL {
        for (name, mode) in COLUMNS {
            if options.selects(&format!("mode {cipher} {name}")) {
                let job = with_default_type!(cipher, |Type| {
                    mode.job(Type::with_key(&key).expect("the key has a legal length"))
                });
                race.add((cipher, mode), job);
            }
        }
    }
    let times = race.run(options);

    let header = ["Cipher"].into_iter().chain(COLUMNS.map(|(name, _)| name));
    let mut table = Table::new(header);
    for cipher in Cipher::ALL {
        let speed = |(_, mode)| times.get((cipher, mode)).map(|nanos| units::number(1e3 / nanos));
        table.measured_row(&[&cipher], COLUMNS.map(speed));
    }
    let cores = host::cores();
    table.print_with_note(
        "Speed of each mode",
        &format!("MB/s in memory, with the default types and 128-bit keys; {cores} cores."),
    );
}

impl Mode {
    /// A job whose unit is one byte.
    fn job<C>(self, cipher: C) -> Job
    where
        C: BlockCipher + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + Sync + 'static,
    {
        let length = match self {
            Self::Cfb8 => BULK / 16,
            Self::CtrOnAllCores => BYTES_PER_CORE * host::cores(),
            _ => BULK,
        };
        let mut message = Message::new(length);
        Job::new(move || self.apply(&cipher, &mut message)).per(length)
    }

    fn apply<C>(self, cipher: &C, bytes: &mut [u8])
    where
        C: BlockCipher + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + Sync,
    {
        let iv = &Array([7; 16]);
        let (blocks, _) = Array::slice_as_chunks_mut(bytes);
        match self {
            Self::Cbc => cbc::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks),
            Self::CbcDecrypt => cbc::Decryptor::inner_iv_init(cipher, iv).decrypt_blocks(blocks),
            Self::Cfb => cfb_mode::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks),
            Self::Cfb8 => cfb8::Encryptor::inner_iv_init(cipher, iv).encrypt(bytes),
            Self::Ofb => ofb::OfbCore::inner_iv_init(cipher, iv).apply_keystream_blocks(blocks),
            Self::Ctr => Ctr::new(cipher, &iv.0).apply(bytes),
            Self::CtrOnAllCores => thread::scope(|scope| {
                for (index, part) in bytes.chunks_mut(BYTES_PER_CORE).enumerate() {
                    scope.spawn(move || {
                        let mut ctr = Ctr::new(cipher, &iv.0);
                        ctr.seek((index * BYTES_PER_CORE) as u64);
                        ctr.apply(part);
                    });
                }
            }),
        }
    }
}
