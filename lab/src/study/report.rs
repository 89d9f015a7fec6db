//! The study's tables.

use catalogue::{Cipher, Variant, messerges};
use emulator::cost::{Both, Row};
use emulator::firmware::{Build, Processor};
use results::Table;
use results::units::{self, grouped};

use super::MOST_SHARES;
use super::measure::{MaskRng, Rows};

pub const COLUMNS: [&str; 5] = ["block_cycles", "key_cycles", "random_bytes", "ram", "rom"];
pub const ALL_IN_COLUMNS: [&str; 4] =
    ["all_in_block_cycles", "all_in_key_cycles", "all_in_ram", "all_in_rom"];

/// A row's values for `COLUMNS`.
pub fn main_figures(row: &Row) -> [u64; 5] {
    [row.encrypt.cycles, row.key.cycles, row.encrypt.random_bytes, row.ram(), row.rom]
}

/// A row's values for `ALL_IN_COLUMNS`.
pub fn all_in_figures(row: &Row) -> [u64; 4] {
    [row.encrypt.cycles, row.key.cycles, row.ram(), row.rom]
}

pub fn print_tsv(rows: &Rows) {
    println!("cipher\tvariant\t{}\t{}", COLUMNS.join("\t"), ALL_IN_COLUMNS.join("\t"));
    for Both { pool, all_in } in &rows.cost {
        let figures = main_figures(pool).into_iter().chain(all_in.iter().flat_map(all_in_figures));
        let figures: Vec<_> = figures.map(|figure| figure.to_string()).collect();
        println!("{}\t{}", pool.subject.tags().join("\t"), figures.join("\t"));
    }
}

pub fn print(rows: &Rows, core: Processor, build: Build) {
    println!(
        "Emulated {core} ({build}), 128-bit key. Cycles are estimates:\n\
         1 for an instruction, 1 more for each data access and 2 more for a taken branch.\n\
         All-in figures have `MaskRng` linked and counted, and their key setup seeds it.\n\
         The others have random words ready in memory.\n"
    );
    cost(rows).print("Cycles and memory");
    randomness(rows).print("Random bytes, and the cycles that `MaskRng` adds");
    generator(rows).print("`MaskRng` alone");
    pairs(rows).print("AES on a pair of blocks, per block");
    packets(rows).print("Sealing a 32-byte CCM packet with an 8-byte header, all in");
    against_messerges(rows).print("All in, beside Messerges' figures from an older ARM core");
    share_counts(rows, |row| Some(&row.pool)).print("Cycles for one block, by number of shares");
    share_counts(rows, |row| row.all_in.as_ref()).print("The same, all in");
}

/// The rows that the long tables list: all, unless the table of share counts has the rest.
fn listed(rows: &Rows) -> impl Iterator<Item = &Both<Row>> {
    rows.cost.iter().filter(|Both { pool: Row { subject, .. }, .. }| {
        Variant::ALL.contains(&subject.variant)
            || by_shares(rows, subject.cipher, |row| Some(&row.pool)).is_none()
    })
}

fn names(row: &Row) -> [String; 2] {
    [row.subject.cipher.to_string(), row.subject.variant.to_string()]
}

fn overhead(rows: &Rows, row: &Row, cycles: fn(&Row) -> u64) -> String {
    let table = rows.get(row.subject.cipher, Variant::Table);
    table.map_or("-".into(), |table| units::ratio(cycles(row) as f64 / cycles(&table.pool) as f64))
}

fn cost(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block instr.,Block cycles,Over Table,Decrypt cycles,\
                  Key instr.,Key cycles,RAM,Of it stack,ROM,\
                  All-in block,All-in key,All-in RAM,All-in ROM";
    let mut table = Table::new(header.split(','));
    for Both { pool: row, all_in } in listed(rows) {
        let block = [row.encrypt.instructions, row.encrypt.cycles].map(grouped);
        let overhead = [overhead(rows, row, |row| row.encrypt.cycles)];
        let rest = [row.decrypt.cycles, row.key.instructions, row.key.cycles].map(grouped);
        let memory = [row.ram(), row.stack(), row.rom].map(grouped);
        let all_in = all_in.as_ref().map(|it| all_in_figures(it).map(grouped)).unwrap_or_default();
        table.row([&names(row)[..], &block, &overhead, &rest, &memory, &all_in].concat());
    }
    table
}

fn randomness(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block bytes,MaskRng cycles,Key bytes,MaskRng cycles with seeding";
    let mut table = Table::new(header.split(','));
    for Both { pool, all_in } in listed(rows).filter(|row| row.pool.subject.variant.is_masked()) {
        let calls = |row: &Row| [row.encrypt, row.key];
        let [block, key] = [0, 1].map(|call| {
            let ready = calls(pool)[call];
            let added =
                all_in.as_ref().map(|it| calls(it)[call].cycles.saturating_sub(ready.cycles));
            [grouped(ready.random_bytes), added.map(grouped).unwrap_or_default()]
        });
        table.row([names(pool), block, key].concat());
    }
    table
}

fn generator(rows: &Rows) -> Table {
    let mut table =
        Table::new("Cycles a byte in bulk,Word by word,Seeding cycles,Size,RAM,ROM".split(','));
    if let Some(rng) = &rows.mask_rng {
        let per_byte = units::number(rng.draw.cycles as f64 / MaskRng::BYTES_DRAWN as f64);
        let rest = [rng.seeding.cycles, rng.size, rng.ram(), rng.rom].map(grouped);
        table.row([units::number(rng.bulk), per_byte].into_iter().chain(rest));
    }
    table
}

fn pairs(rows: &Rows) -> Table {
    let mut table =
        Table::new(["Variant", "Instructions", "Cycles", "Random bytes", "All-in cycles"]);
    for (subject, Both { pool, all_in }) in &rows.pairs {
        let figures = [pool.instructions, pool.cycles, pool.random_bytes].into_iter();
        let figures = figures.chain(all_in.map(|it| it.cycles));
        let halves = figures.map(|figure| grouped(figure.div_ceil(2)));
        table.row([subject.variant.to_string()].into_iter().chain(halves));
    }
    table
}

fn packets(rows: &Rows) -> Table {
    let mut table = Table::new(["Cipher", "Variant", "Cycles", "RAM", "ROM"]);
    for packet in &rows.packets {
        let names = [packet.subject.cipher.to_string(), packet.subject.variant.to_string()];
        table.row(names.into_iter().chain(packet.figures().map(grouped)));
    }
    table
}

fn against_messerges(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block,Key and block,His cycles,Overhead with key,His overhead,\
                  RAM,His RAM,ROM,His ROM";
    let mut table = Table::new(header.split(','));
    for row in rows.first_order() {
        let his = messerges::figures(row.subject.cipher);
        let cycles = [row.encrypt.cycles, row.key_and_block(), his.masked_cycles].map(grouped);
        let overheads = [overhead(rows, row, Row::key_and_block), units::ratio(his.overhead())];
        let memory = [row.ram(), his.masked_ram, row.rom, his.masked_rom].map(grouped);
        table.row([&names(row)[..], &cycles, &overheads, &memory].concat());
    }
    table
}

/// Chooses the figures with the pool, or those with `MaskRng`.
type Side = fn(&Both<Row>) -> Option<&Row>;

/// The cycles of a block for 2 to `MOST_SHARES` shares, if all were measured.
pub fn by_shares(rows: &Rows, cipher: Cipher, side: Side) -> Option<Vec<u64>> {
    let cycles = |shares| Some(side(rows.get(cipher, Variant::Masked(shares))?)?.encrypt.cycles);
    (2..=MOST_SHARES).map(cycles).collect()
}

fn share_counts(rows: &Rows, side: Side) -> Table {
    let counts = (2..=MOST_SHARES).map(|shares| shares.to_string());
    let mut table = Table::new(["Cipher".into()].into_iter().chain(counts));
    for cipher in Cipher::ALL {
        if let Some(cycles) = by_shares(rows, cipher, side) {
            table.row([cipher.to_string()].into_iter().chain(cycles.into_iter().map(grouped)));
        }
    }
    table
}
