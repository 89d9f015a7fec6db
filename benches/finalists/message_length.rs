//! Schneier and Whiting, "A Performance Comparison of the Five AES Finalists": the cost per byte
//! of a message that brings its own key.

use catalogue::Cipher;
use contenders::{Contender, Direction, Message, ours};
use results::{Axis, Chart, Table, units};
use stopwatch::{Job, Options, Race, Times, host};

const KEY_BITS: [usize; 2] = [128, 256];
const LENGTHS: [usize; 9] = [16, 64, 256, 1 << 10, 4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20];

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Table,
    /// `Table` with their "minimal secure" number of rounds.
    Minimal,
    Default,
}

impl Version {
    const ALL: [Self; 3] = [Self::Table, Self::Minimal, Self::Default];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "Table",
            Self::Minimal => "minimal rounds",
            Self::Default => "default",
        }
    }

    fn contender(self, cipher: Cipher) -> Contender {
        match self {
            Self::Table => ours::table(cipher),
            Self::Default => ours::default(cipher),
            Self::Minimal => ours::reduced(
                cipher,
                match cipher {
                    Cipher::Rijndael => 8,
                    Cipher::Serpent => 9,
                    Cipher::Twofish => 6,
                    Cipher::Rc6 => 15,
                    Cipher::Mars => 11,
                },
            ),
        }
    }
}

/// The key's bits, the code, and the message's length. The unit of time is one byte.
pub type Label = (usize, Version, Cipher, usize);

pub fn run(options: &Options) -> Times<Label> {
    let mut race = Race::new("Message lengths");
    for bits in KEY_BITS {
        for (version, cipher) in curves() {
            if options.selects(&format!("message {cipher} {} {bits}", version.name())) {
                for length in LENGTHS {
                    let job = job(version.contender(cipher), contenders::key(bits), length);
                    race.add((bits, version, cipher, length), job);
                }
            }
        }
    }
    let times = race.run(options);
    KEY_BITS.into_iter().for_each(|bits| print(&times, bits));
    times
}

fn curves() -> impl Iterator<Item = (Version, Cipher)> {
    Version::ALL.into_iter().flat_map(|version| Cipher::ALL.map(|cipher| (version, cipher)))
}

fn job(contender: Contender, key: Vec<u8>, length: usize) -> Job {
    let mut message = Message::new(length);
    Job::new(move || contender.with(&key, |cipher| Direction::Encrypt.apply(cipher, &mut message)))
        .per(length)
}

fn print(times: &Times<Label>, bits: usize) {
    let header = ["Code", "Cipher"].map(String::from).into_iter().chain(LENGTHS.map(units::length));
    let mut table = Table::new(header);
    let mut chart = Chart::lines(
        &format!("Setting up a {bits}-bit key and encrypting one message"),
        Axis::log("message length", 16.0, |bytes| units::length(bytes as usize)),
        Axis::log("cycles per byte", 10.0, |cycles| (cycles as f32).to_string()),
    );
    for (version, cipher) in curves() {
        let cycles =
            LENGTHS.map(|length| times.get((bits, version, cipher, length)).map(host::cycles));
        table.measured_row(&[&version.name(), &cipher], cycles.map(|c| c.map(units::number)));
        for (length, cycles) in LENGTHS.into_iter().zip(cycles) {
            chart.point(version.name(), cipher, length, cycles);
        }
    }
    table.print_with_note(
        &format!("Messages with {bits}-bit keys"),
        "Cycles per byte to set up a key, encrypt the message in one batch and wipe the key.",
    );
    chart.save(&format!("messages-{bits}"));
}
