//! Every unmasked type beside RustCrypto's, from one block to 16 KiB.

use catalogue::{Cipher, Variant};
use contenders::Direction::{Decrypt, Encrypt};
use contenders::{BULK, Work, ours, rustcrypto};
use results::{Table, units};
use stopwatch::{Options, Race, Times};

const KEY_BITS: [usize; 2] = [128, 256];

const COLUMNS: [(&str, Work); 7] = [
    ("Key setup", Work::KeySetup),
    ("1 block", Work::UnchainedBlock),
    ("1 chained", Work::Block(Encrypt)),
    ("2 chained", Work::Batch(Encrypt, 32)),
    ("1500 B", Work::Batch(Encrypt, 1500)),
    ("16 KiB", Work::Batch(Encrypt, BULK)),
    ("Decrypt 16 KiB", Work::Batch(Decrypt, BULK)),
];

#[derive(Clone, Copy, PartialEq)]
enum Maker {
    Ours(Variant),
    RustCrypto,
}

impl Maker {
    fn all() -> impl Iterator<Item = Self> {
        Variant::unmasked().map(Self::Ours).chain([Self::RustCrypto])
    }

    fn name(self) -> String {
        match self {
            Self::Ours(variant) => variant.title(),
            Self::RustCrypto => "RustCrypto".to_owned(),
        }
    }
}

type Label = (usize, Cipher, Maker, Work);

pub fn run(options: &Options) {
    let mut race = Race::new("Speeds");
    for bits in KEY_BITS {
        for cipher in Cipher::ALL {
            Maker::all().for_each(|maker| enter(options, &mut race, bits, cipher, maker));
        }
    }
    let times = race.run(options);
    KEY_BITS.into_iter().for_each(|bits| print(&times, bits));
}

fn enter(options: &Options, race: &mut Race<Label>, bits: usize, cipher: Cipher, maker: Maker) {
    let contender = match maker {
        Maker::Ours(variant) => ours::unmasked(cipher, variant),
        Maker::RustCrypto => rustcrypto::contender(cipher, bits),
    };
    let Some(contender) = contender else { return };
    let key = contenders::key(bits);
    contender.assert_agrees(&ours::table(cipher), &key);
    for (_, work) in COLUMNS {
        if options.selects(&format!("speed {cipher} {} {bits} {work}", maker.name())) {
            race.add((bits, cipher, maker, work), contender.job(&key, work));
        }
    }
}

fn print(times: &Times<Label>, bits: usize) {
    let header = ["Cipher", "Type"].into_iter().chain(COLUMNS.map(|(title, _)| title));
    let mut table = Table::new(header);
    for cipher in Cipher::ALL {
        let label = |maker, work| (bits, cipher, maker, work);
        for maker in Maker::all() {
            let figures = COLUMNS.map(|(_, work)| times.get(label(maker, work)).map(units::time));
            table.measured_row(&[&cipher, &maker.name()], figures);
        }
        let gains = COLUMNS.map(|(_, work)| {
            times.ratio(label(Maker::RustCrypto, work), label(Maker::Ours(Variant::Default), work))
        });
        table.measured_row(
            &[&cipher, &"*gain*"],
            gains.map(|gain| gain.map(|gain| units::number(gain) + "x")),
        );
    }
    table.print_with_note(
        &format!("Speeds with {bits}-bit keys"),
        "Time per call, encrypting unless stated. A chained call waits for the one before.\n\
         The gain is the default type's speed over RustCrypto's, which has no MARS.",
    );
}
