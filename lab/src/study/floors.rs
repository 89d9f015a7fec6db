//! The limits that the crate sets itself, and whether it meets them.

use super::measure::{Row, Rows};
use super::messerges;
use crate::subject::{Cipher, Subject, Variant};
use crate::table::{Table, grouped};

/// Schwabe and Stoffelen's first-order assembly, in cycles for a block.
const MASKED_AES_IN_PAIRS: u64 = 5_288;
const DEFAULT_AES_IN_PAIRS: u64 = 2_000;

pub fn print(rows: &Rows) {
    let mut table = Table::new(2, "Type,Figure,Measured,At most,Verdict");
    let mut floor = |subject: Subject, figure: &str, measured: u64, limit: u64| {
        let verdict = if measured <= limit { "met" } else { "MISSED" };
        let numbers = [grouped(measured), grouped(limit), verdict.into()];
        table.row([subject.to_string(), figure.into()].into_iter().chain(numbers));
    };
    for cipher in Cipher::ALL {
        if let Some(row @ &Row { subject, .. }) = rows.first_order(cipher) {
            let his = messerges::figures(cipher).masked_cycles;
            let half_rounded_down = his / 200 * 100;
            floor(subject, "cycles, one block", row.encrypt.cycles, half_rounded_down);
            floor(subject, "cycles, key setup and one block", row.key_and_block(), his);
            floor(subject, "RAM", row.ram(), 4 << 10);
            floor(subject, "ROM", row.rom, 32 << 10);
        }
        if let Some(row) = rows.get(cipher, Variant::Compact) {
            floor(row.subject, "size of the type", row.size, 80);
            floor(row.subject, "RAM", row.ram(), 512);
            floor(row.subject, "ROM", row.rom, 6 << 10);
        }
        if let [Some(four), Some(eight)] = [4, 8].map(|it| rows.get(cipher, Variant::Masked(it))) {
            let figure = "cycles, against 8 times four shares";
            floor(eight.subject, figure, eight.encrypt.cycles, 8 * four.encrypt.cycles);
        }
    }
    for &(subject, pair) in &rows.pairs {
        let masked = subject.variant.is_masked();
        let limit = if masked { MASKED_AES_IN_PAIRS } else { DEFAULT_AES_IN_PAIRS };
        floor(subject, "cycles per block, in a pair", pair.cycles.div_ceil(2), limit);
    }
    table.print("Floors");
}
