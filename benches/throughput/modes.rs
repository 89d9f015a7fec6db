//! How much of a default type's batch speed survives under a mode.

use aes_finalists::BlockCipher;
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use catalogue::Cipher;
use cbc::cipher::{Array, BlockCipherDecrypt, BlockModeDecrypt, InnerIvInit, consts::U16};
use contenders::Direction::{Decrypt, Encrypt};
use contenders::{BULK, Direction, Message, Work, ours, with_default_type};
use results::Table;
use std::hint::black_box;
use stopwatch::{Job, Options, Race};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    GcmSeal,
    CbcDecrypt,
    /// The same through RustCrypto's `cbc`.
    CbcCrateDecrypt,
    /// One sector of 4096 bytes in each call.
    XtsSector(Direction),
    /// 16 KiB of 512-byte sectors in each call.
    XtsSectors(Direction),
    /// A new message of so many bytes in each call.
    Ctr(usize),
}

const MODES: [(Mode, &str); 9] = [
    (Mode::GcmSeal, "`Gcm`, seal 16 KiB"),
    (Mode::CbcDecrypt, "`Cbc`, decrypt 16 KiB"),
    (Mode::CbcCrateDecrypt, "`cbc`, decrypt 16 KiB"),
    (Mode::XtsSector(Encrypt), "`Xts`, encrypt 4096 B"),
    (Mode::XtsSector(Decrypt), "`Xts`, decrypt 4096 B"),
    (Mode::XtsSectors(Encrypt), "`Xts`, encrypt 32 x 512 B"),
    (Mode::XtsSectors(Decrypt), "`Xts`, decrypt 32 x 512 B"),
    (Mode::Ctr(BULK), "`Ctr`, 16 KiB"),
    (Mode::Ctr(1500), "`Ctr`, 1500 B"),
];

#[derive(PartialEq)]
enum Side {
    Mode,
    Batch,
}

pub fn run(options: &Options) {
    let key = contenders::key(128);
    let mut race = Race::new("Modes");
    for cipher in Cipher::ALL {
        for (mode, name) in MODES {
            if options.selects(&format!("mode {cipher} {}", name.replace(['`', ','], ""))) {
                let job = with_default_type!(cipher, |Type| {
                    mode.job(Type::with_key(&key).expect("the key has a legal length"))
                });
                let batch = ours::default(cipher).job(&key, Work::Batch(mode.direction(), BULK));
                race.add((cipher, mode, Side::Mode), job);
                race.add((cipher, mode, Side::Batch), batch.per(BULK));
            }
        }
    }
    let times = race.run(options);

    let header = ["Mode".to_owned()].into_iter();
    let mut table = Table::new(header.chain(Cipher::ALL.map(|c| c.to_string())));
    for (mode, name) in MODES {
        let figures = Cipher::ALL.map(|cipher| {
            let share =
                100.0 * times.ratio((cipher, mode, Side::Batch), (cipher, mode, Side::Mode))?;
            Some(format!("{share:.0}%"))
        });
        table.measured_row(&[&name], figures);
    }
    table.print_with_note(
        "Modes",
        "Bytes per second, as a share of the bare cipher's on a batch of 16 KiB.",
    );
}

impl Mode {
    fn direction(self) -> Direction {
        match self {
            Self::CbcDecrypt | Self::CbcCrateDecrypt => Decrypt,
            Self::XtsSector(direction) | Self::XtsSectors(direction) => direction,
            Self::GcmSeal | Self::Ctr(_) => Encrypt,
        }
    }

    /// A job whose unit is one byte.
    fn job<C>(self, cipher: C) -> Job
    where
        C: BlockCipher + BlockCipherDecrypt<BlockSize = U16> + Clone + 'static,
    {
        let length = match self {
            Self::XtsSector(_) => 4096,
            Self::Ctr(length) => length,
            _ => BULK,
        };
        let mut message = Message::new(length);
        let job = match self {
            Self::GcmSeal => {
                let gcm = Gcm::new(cipher);
                Job::new(move || _ = black_box(gcm.seal(&[7; 12], b"", &mut message)))
            }
            Self::CbcDecrypt => {
                let mut cbc = Cbc::new(cipher, &[7; 16]);
                Job::new(move || cbc.decrypt(&mut message).expect("the blocks are whole"))
            }
            Self::CbcCrateDecrypt => {
                let mut cbc = cbc::Decryptor::inner_iv_init(cipher, &Array::default());
                Job::new(move || cbc.decrypt_blocks(Array::slice_as_chunks_mut(&mut message).0))
            }
            Self::Ctr(_) => Job::new(move || Ctr::new(&cipher, &[7; 16]).apply(&mut message)),
            Self::XtsSector(_) | Self::XtsSectors(_) => {
                let xts = Xts::new(cipher.clone(), cipher);
                Job::new(move || {
                    let done = match self {
                        Self::XtsSector(Encrypt) => xts.encrypt(7, &mut message),
                        Self::XtsSector(Decrypt) => xts.decrypt(7, &mut message),
                        Self::XtsSectors(Encrypt) => xts.encrypt_sectors(7, 512, &mut message),
                        _ => xts.decrypt_sectors(7, 512, &mut message),
                    };
                    done.expect("the sectors have a legal length");
                })
            }
        };
        job.per(length)
    }
}
