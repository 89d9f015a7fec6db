//! Gladman, "Implementation Experience with AES Candidate Algorithms": cycles for key setup and
//! for one block, and the ranking that follows from them.

use crate::message_length::{self, Version};
use aes_finalists::hazmat::mars_1998;
use catalogue::Cipher::{self, Mars, Rc6, Rijndael, Serpent, Twofish};
use catalogue::Variant;
use contenders::Direction::{Decrypt, Encrypt};
use contenders::{Contender, Work, ours};
use results::{Table, units};
use stopwatch::{Options, Race, Times, host};

const WORKS: [Work; 3] = [Work::KeySetup, Work::Block(Encrypt), Work::Block(Decrypt)];

/// His cycles on a Pentium Pro for each of [`WORKS`]. Rijndael's key setup is the one that
/// allows decryption, as ours does.
const PUBLISHED: [(Cipher, usize, [usize; 3]); 15] = [
    (Rijndael, 128, [1389, 374, 352]),
    (Rijndael, 192, [1595, 439, 425]),
    (Rijndael, 256, [1960, 502, 500]),
    (Serpent, 128, [2402, 952, 914]),
    (Serpent, 192, [2449, 952, 914]),
    (Serpent, 256, [2349, 952, 914]),
    (Twofish, 128, [8414, 376, 374]),
    (Twofish, 192, [11628, 376, 374]),
    (Twofish, 256, [15457, 381, 374]),
    (Rc6, 128, [1632, 270, 226]),
    (Rc6, 192, [1885, 267, 235]),
    (Rc6, 256, [1877, 270, 227]),
    (Mars, 128, [4316, 369, 376]),
    (Mars, 192, [4377, 373, 379]),
    (Mars, 256, [4340, 369, 376]),
];

/// His order for messages of each length, fastest first. A mebibyte stands for his "bulk".
const PUBLISHED_RANKING: [(usize, [Cipher; 5]); 3] = [
    (16, [Rijndael, Rc6, Serpent, Mars, Twofish]),
    (4096, [Rc6, Rijndael, Mars, Twofish, Serpent]),
    (1 << 20, [Rc6, Mars, Rijndael, Twofish, Serpent]),
];

pub fn run(options: &Options) {
    let mut race = Race::new("Gladman");
    for (cipher, bits, _) in PUBLISHED {
        // He timed MARS with its first key schedule, which only the default type has.
        let default = match cipher {
            Mars => Contender::new(mars_1998),
            _ => ours::default(cipher),
        };
        for (variant, contender) in
            [(Variant::Table, ours::table(cipher)), (Variant::Default, default)]
        {
            for work in WORKS {
                if options.selects(&format!("gladman {cipher} {variant} {bits} {work}")) {
                    race.add(
                        (cipher, bits, variant, work),
                        contender.job(&contenders::key(bits), work),
                    );
                }
            }
        }
    }
    let times = race.run(options);

    let columns = ["Setup", "Encrypt", "Decrypt"]
        .map(|work| [format!("{work}: Gladman"), Variant::Table.title(), Variant::Default.title()]);
    let header = ["Cipher", "Key"].map(String::from).into_iter().chain(columns.concat());
    let mut table = Table::new(header);
    for (cipher, bits, published) in PUBLISHED {
        let figures = WORKS.into_iter().zip(published).flat_map(|(work, his)| {
            let [table, default] = [Variant::Table, Variant::Default].map(|variant| {
                times
                    .get((cipher, bits, variant, work))
                    .map(|nanos| host::cycles(nanos).round() as usize)
            });
            [table.or(default).and(Some(his)), table, default]
        });
        table.measured_row(&[&cipher, &bits], figures.map(|cycles| cycles.map(units::count)));
    }
    table.print_with_note(
        "Cycles beside Gladman's",
        "Cycles per key or per chained block. Gladman's are for C on a Pentium Pro.\n\
         His MARS and our default have the key schedule of 1998, and our Table the revised one.",
    );
}

pub fn print_ranking(messages: &Times<message_length::Label>) {
    let mut table = Table::new(["Message", "Code", "1st", "2nd", "3rd", "4th", "5th"]);
    for (length, his) in PUBLISHED_RANKING {
        let ours = [Version::Table, Version::Default].map(|version| {
            let mut ranking = Cipher::ALL
                .into_iter()
                .map(|cipher| Some((messages.get((128, version, cipher, length))?, cipher)))
                .collect::<Option<Vec<_>>>()?;
            ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
            Some((version.name(), ranking.into_iter().map(|(_, cipher)| cipher).collect()))
        });
        let his = ours.iter().any(Option::is_some).then(|| ("Gladman", his.to_vec()));
        table.gap();
        for (code, ranking) in [his].into_iter().chain(ours).flatten() {
            let names = ranking.iter().map(|cipher| Some(cipher.to_string()));
            table.measured_row(&[&units::length(length), &code], names);
        }
    }
    table.print_with_note(
        "Ranking",
        "Fastest first, for the setup of a 128-bit key and the encryption of one message.",
    );
}
