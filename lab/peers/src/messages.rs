//! Speed against the length of a message, in each mode. Every call sets an IV and takes a whole
//! message, under a 128-bit key that is already set up.

use crate::aead_crates::{self, AeadCrate};
use crate::native::{Library, Peer, Route};
use aes_finalists::BlockCipher;
use aes_finalists::modes::{Cbc, Ctr, Gcm, Xts};
use catalogue::Cipher;
use contenders::{Direction, Message, with_default_type};
use results::{Axis, Chart, Table, units};
use std::{fmt, hint::black_box};
use stopwatch::{Job, Options, Race, Times, host};

const LENGTHS: [usize; 5] = [64, 256, 512, 1500, 16384];

#[derive(Clone, Copy, PartialEq)]
struct Mode {
    name: &'static str,
    route: Route,
    direction: Direction,
}

const MODES: [Mode; 5] = [
    Mode { name: "GCM", route: Route::Gcm, direction: Direction::Encrypt },
    Mode { name: "CTR", route: Route::Ctr, direction: Direction::Encrypt },
    Mode { name: "XTS", route: Route::Xts, direction: Direction::Encrypt },
    Mode { name: "CBC decrypt", route: Route::Cbc, direction: Direction::Decrypt },
    Mode { name: "CBC encrypt", route: Route::Cbc, direction: Direction::Encrypt },
];

#[derive(Clone, Copy, PartialEq)]
struct Case {
    mode: Mode,
    cipher: Cipher,
    length: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Native(Library),
    Crate(AeadCrate),
}

/// A case and a rival, or `None` for this crate.
type Label = (Case, Option<Rival>);

/// Takes a message in place, and in GCM writes its tag.
pub type Sealer = Box<dyn FnMut(&mut [u8], &mut [u8; 16])>;

fn rows() -> impl Iterator<Item = [Case; LENGTHS.len()]> {
    let row = |mode, cipher| LENGTHS.map(|length| Case { mode, cipher, length });
    MODES.into_iter().flat_map(move |mode| Cipher::ALL.map(|cipher| row(mode, cipher)))
}

pub fn names() -> impl Iterator<Item = String> {
    rows().flatten().map(Case::name)
}

pub fn run(options: &Options, all_routes: bool) {
    let mut race = Race::new("Messages");
    for case in rows().flatten().filter(|case| options.selects(&case.name())) {
        let Case { mode, cipher, .. } = case;
        let key = contenders::key(if mode.route == Route::Xts { 256 } else { 128 });
        let mut ours = with_default_type!(cipher, |Type| {
            mode.over(&key, |key| Type::with_key(key).expect("the key has a legal length"))
        });
        let expected = case.output(&mut ours);
        race.add((case, None), case.job(ours));
        for library in Rival::all() {
            if let Some(mut theirs) = library.sealer(case, &key) {
                // The second message shows that each starts afresh.
                let agrees = (0..2).all(|_| case.output(&mut theirs) == expected);
                assert!(agrees, "{library} and this crate disagree on {}", case.name());
                race.add((case, Some(library)), case.job(theirs));
            }
        }
    }
    let times = race.run(options);

    if all_routes {
        print_every_library(&times);
    }
    print_beside(&times, "the fastest peer", |_| true);
    print_beside(&times, "the faster libgcrypt", Rival::is_libgcrypt);
    draw(&times);
}

impl Rival {
    fn all() -> impl Iterator<Item = Self> {
        Library::all().map(Self::Native).chain(aead_crates::ALL.iter().copied().map(Self::Crate))
    }

    fn is_libgcrypt(self) -> bool {
        matches!(self, Self::Native(library) if library.is_libgcrypt())
    }

    /// `None` if it lacks the cipher or the mode.
    fn sealer(self, Case { mode, cipher, .. }: Case, key: &[u8]) -> Option<Sealer> {
        match self {
            Self::Native(library) => {
                let mut peer = Peer::open(library, cipher, mode.route, mode.direction, key)?;
                Some(Box::new(move |bytes, tag| peer.message(bytes, tag)))
            }
            Self::Crate(it) => {
                (cipher == Cipher::Rijndael && mode.route == Route::Gcm).then(|| (it.aes_gcm)(key))
            }
        }
    }
}

impl fmt::Display for Rival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Native(library) => library.fmt(f),
            Self::Crate(it) => f.write_str(it.name),
        }
    }
}

impl Mode {
    fn over<C: BlockCipher + 'static>(self, key: &[u8], with_key: fn(&[u8]) -> C) -> Sealer {
        let (cipher, iv) = (with_key(&key[..16]), black_box([0; 16]));
        match (self.route, self.direction) {
            (Route::Gcm, _) => {
                let gcm = Gcm::new(cipher);
                Box::new(move |bytes, tag| {
                    *tag = gcm.seal(&iv[..12], &[], bytes).expect("the lengths are legal");
                })
            }
            (Route::Xts, _) => {
                let xts = Xts::new(cipher, with_key(&key[16..]));
                Box::new(move |bytes, _| {
                    xts.encrypt(u128::from_le_bytes(iv), bytes).expect("the length is legal");
                })
            }
            (Route::Ctr, _) => Box::new(move |bytes, _| Ctr::new(&cipher, &iv).apply(bytes)),
            (_, Direction::Encrypt) => Box::new(move |bytes, _| {
                Cbc::new(&cipher, &iv).encrypt(bytes).expect("the blocks are whole");
            }),
            (_, Direction::Decrypt) => Box::new(move |bytes, _| {
                Cbc::new(&cipher, &iv).decrypt(bytes).expect("the blocks are whole");
            }),
        }
    }
}

impl Case {
    fn name(self) -> String {
        format!("message {} {} {}", self.cipher, self.mode.name, units::length(self.length))
    }

    /// CBC takes only whole blocks.
    fn message(self) -> Message {
        let step = if self.mode.route == Route::Cbc { 16 } else { 1 };
        Message::new(self.length.next_multiple_of(step))
    }

    fn output(self, sealer: &mut Sealer) -> Vec<u8> {
        let (mut message, mut tag) = (self.message(), [0; 16]);
        sealer(&mut message, &mut tag);
        [&message[..], &tag].concat()
    }

    /// A job whose unit is one byte.
    fn job(self, mut sealer: Sealer) -> Job {
        let (mut message, mut tag) = (self.message(), [0; 16]);
        let length = message.len();
        Job::new(move || sealer(&mut message, &mut tag)).per(length)
    }

    /// The fastest library `among` some, and our speed over its own.
    fn beside(self, times: &Times<Label>, among: fn(Rival) -> bool) -> Option<(Rival, f64)> {
        let ratio = |library| Some((library, times.ratio((self, Some(library)), (self, None))?));
        Rival::all().filter(|&it| among(it)).filter_map(ratio).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn table(last: &str) -> Table {
    let lengths = LENGTHS.map(units::length);
    Table::new(["Mode", "Cipher"].into_iter().chain(lengths.iter().map(|it| &**it)).chain([last]))
}

fn cycles(times: &Times<Label>, label: Label) -> Option<String> {
    Some(units::number(host::cycles(times.get(label)?)))
}

fn print_beside(times: &Times<Label>, title: &str, among: fn(Rival) -> bool) {
    let mut table = table("Peer at the longest");
    for row in rows() {
        let figures = row.map(|case| {
            let (_, ratio) = case.beside(times, among)?;
            Some(format!("{} ({ratio:.2}x)", cycles(times, (case, None))?))
        });
        let peer = row.iter().rev().find_map(|case| case.beside(times, among));
        let figures = figures.into_iter().chain([peer.map(|(library, _)| library.to_string())]);
        table.measured_row(&[&row[0].mode.name, &row[0].cipher], figures);
    }
    let note = "Our cycles per byte, and our speed over the peer's. CBC rounds 1500 up to 1504.";
    table.print_with_note(&format!("Whole messages beside {title}"), note);
}

fn print_every_library(times: &Times<Label>) {
    let mut table = table("Library");
    for row in rows() {
        for library in [None].into_iter().chain(Rival::all().map(Some)) {
            let figures = row.map(|case| cycles(times, (case, library)));
            let name = library.map_or("this crate".to_owned(), |library| library.to_string());
            let name = figures.iter().any(Option::is_some).then_some(name);
            table.measured_row(
                &[&row[0].mode.name, &row[0].cipher],
                figures.into_iter().chain([name]),
            );
        }
        table.gap();
    }
    table.print_with_note("Whole messages in every library", "Cycles per byte.");
}

fn draw(times: &Times<Label>) {
    let lengths = Axis::log("bytes", 16.0, |bytes| units::length(bytes as usize));
    let ratios = Axis::log("our speed over the peer's", 2.0, |ratio| format!("{ratio}x"));
    let title = "Whole messages beside the fastest peer, leaky or not";
    let mut chart = Chart::lines(title, lengths, ratios);
    for case in rows().flatten() {
        let ratio = case.beside(times, |_| true).map(|(_, ratio)| ratio);
        chart.point(case.mode.name, case.cipher, case.length, ratio);
    }
    chart.save("peers-messages");
}
