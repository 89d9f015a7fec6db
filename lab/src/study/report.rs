//! The study's tables.

use super::measure::{Row, Rows};
use super::{MOST_SHARES, messerges};
use crate::subject::{Cipher, Variant};
use crate::table::{Table, grouped};

pub const COLUMNS: [&str; 5] = ["block_cycles", "key_cycles", "random_bytes", "ram", "rom"];

/// A row's values for `COLUMNS`.
pub fn main_figures(row: &Row) -> [u64; 5] {
    [row.encrypt.cycles, row.key.cycles, row.encrypt.random_bytes, row.ram(), row.rom]
}

pub fn print_tsv(rows: &Rows) {
    println!("cipher\tvariant\t{}", COLUMNS.join("\t"));
    for row in &rows.cost {
        let figures = main_figures(row).map(|figure| figure.to_string());
        println!("{}\t{}", row.subject.tags().join("\t"), figures.join("\t"));
    }
}

pub fn print(rows: &Rows) {
    println!(
        "Emulated Cortex-M4, 128-bit key, random words ready in memory. Cycles are estimates:\n\
         1 for an instruction, 1 more for each data access and 2 more for a taken branch.\n"
    );
    cost(rows).print("Cycles and memory");
    randomness(rows).print("Randomness, not counted above");
    pairs(rows).print("AES on a pair of blocks, per block");
    against_messerges(rows).print("Beside Messerges' figures, which are from an older ARM core");
    share_counts(rows).print("Cycles for one block, by number of shares");
}

/// The rows that the long tables list: all, unless the table of share counts has the rest.
fn listed(rows: &Rows) -> impl Iterator<Item = &Row> {
    rows.cost.iter().filter(|row| {
        Variant::ALL.contains(&row.subject.variant) || by_shares(rows, row.subject.cipher).is_none()
    })
}

fn ratio(numerator: u64, denominator: u64) -> String {
    common::units::ratio(numerator as f64 / denominator as f64)
}

fn names(row: &Row) -> [String; 2] {
    [row.subject.cipher.title().into(), row.subject.variant.to_string()]
}

fn overhead(rows: &Rows, row: &Row, cycles: fn(&Row) -> u64) -> String {
    let table = rows.get(row.subject.cipher, Variant::Table);
    table.map_or("-".into(), |table| ratio(cycles(row), cycles(table)))
}

fn cost(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block instr.,Block cycles,Over Table,Decrypt cycles,\
                  Key instr.,Key cycles,RAM,Of it stack,ROM";
    let mut table = Table::new(header.split(','));
    for row in listed(rows) {
        let block = [row.encrypt.instructions, row.encrypt.cycles].map(grouped);
        let overhead = [overhead(rows, row, |row| row.encrypt.cycles)];
        let rest = [row.decrypt.cycles, row.key.instructions, row.key.cycles].map(grouped);
        let memory = [row.ram(), row.stack(), row.rom].map(grouped);
        table.row([&names(row)[..], &block, &overhead, &rest, &memory].concat());
    }
    table
}

fn randomness(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block bytes,MaskRng cycles,Key bytes,MaskRng cycles";
    let mut table = Table::new(header.split(','));
    let price =
        |bytes: u64| rows.mask_rng.map_or("-".into(), |it| grouped((it * bytes as f64) as u64));
    for row in listed(rows).filter(|row| row.subject.variant.is_masked()) {
        let [block, key] =
            [row.encrypt, row.key].map(|it| [grouped(it.random_bytes), price(it.random_bytes)]);
        table.row([names(row), block, key].concat());
    }
    table
}

fn pairs(rows: &Rows) -> Table {
    let mut table = Table::new("Variant,Instructions,Cycles,Random bytes".split(','));
    for (subject, pair) in &rows.pairs {
        let figures = [pair.instructions, pair.cycles, pair.random_bytes];
        let halves = figures.map(|figure| grouped(figure.div_ceil(2)));
        table.row([subject.variant.to_string()].into_iter().chain(halves));
    }
    table
}

fn against_messerges(rows: &Rows) -> Table {
    let header = "Cipher,Variant,Block,Key and block,His cycles,Overhead with key,His overhead,\
                  RAM,His RAM,ROM,His ROM";
    let mut table = Table::new(header.split(','));
    for row in Cipher::ALL.into_iter().filter_map(|cipher| rows.first_order(cipher)) {
        let his = messerges::figures(row.subject.cipher);
        let cycles = [row.encrypt.cycles, row.key_and_block(), his.masked_cycles].map(grouped);
        let overheads =
            [overhead(rows, row, Row::key_and_block), ratio(his.masked_cycles, his.plain_cycles)];
        let memory = [row.ram(), his.masked_ram, row.rom, his.masked_rom].map(grouped);
        table.row([&names(row)[..], &cycles, &overheads, &memory].concat());
    }
    table
}

/// The cycles of a block for 2 to `MOST_SHARES` shares, if all were measured.
pub fn by_shares(rows: &Rows, cipher: Cipher) -> Option<Vec<u64>> {
    let cycles = |shares| rows.get(cipher, Variant::Masked(shares)).map(|row| row.encrypt.cycles);
    (2..=MOST_SHARES).map(cycles).collect()
}

fn share_counts(rows: &Rows) -> Table {
    let counts = (2..=MOST_SHARES).map(|shares| format!(",{shares}"));
    let mut table = Table::new(format!("Cipher{}", counts.collect::<String>()).split(','));
    for cipher in Cipher::ALL {
        if let Some(cycles) = by_shares(rows, cipher) {
            table.row([cipher.title().into()].into_iter().chain(cycles.into_iter().map(grouped)));
        }
    }
    table
}
