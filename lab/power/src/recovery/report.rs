//! The tables.

use results::Table;

use super::Row;
use super::figure::Finding;
use super::noise::Snr;

pub fn print_tsv(rows: &[Row], ratios: &[Snr]) {
    let cell = |finding: Option<&Finding>| {
        let parts = finding.map(|finding| finding.figure.parts());
        parts.map_or("-".into(), |(mark, traces)| format!("{mark}{traces}"))
    };
    println!("cipher\tvariant\tsnr\tdetection\tkey");
    for Row { target, detection, key } in rows {
        for (index, ratio) in ratios.iter().enumerate() {
            let [detection, key] = [detection, key].map(|findings| cell(findings.get(index)));
            let (cipher, variant) = (target.subject.cipher.name(), target.variant());
            println!("{cipher}\t{variant}\t{ratio}\t{detection}\t{key}");
        }
    }
}

pub fn print(rows: &[Row], ratios: &[Snr]) {
    println!(
        "Simulated traces of an emulated Cortex-M4, with Gaussian noise. A better analysis needs\n\
         fewer. `~` marks a count that is extrapolated, and `>` one in which nothing was found.\n"
    );
    table(rows, ratios, |row| &row.detection).print("Traces until a t-test detects leakage");
    table(rows, ratios, |row| &row.key)
        .print("Traces until templates find a piece of the first subkey 90% of the time");
    let factors: Vec<_> =
        rows.iter().flat_map(Row::findings).filter_map(|it| it.disagreement).collect();
    if let Some(worst) = factors.iter().copied().reduce(f64::max) {
        let count = factors.len();
        println!("In {count} comparisons, formula and resampling differ at most {worst:.2}-fold.");
    }
}

fn table(rows: &[Row], ratios: &[Snr], findings: fn(&Row) -> &Vec<Finding>) -> Table {
    let ratios = ratios.iter().map(|ratio| format!("SNR {ratio}"));
    let header = ["Cipher".into(), "Variant".into()].into_iter().chain(ratios);
    let mut table = Table::new(header.chain(["Best method".into()]));
    for row in rows.iter().filter(|row| !findings(row).is_empty()) {
        let method = |it: &Finding| if it.figure.found().is_some() { it.method } else { "none" };
        let mut methods: Vec<_> = findings(row).iter().map(method).collect();
        if methods.iter().all(|&method| method == methods[0]) {
            methods.truncate(1);
        }
        let names = [row.target.subject.cipher.to_string(), row.target.variant()];
        let figures = findings(row).iter().map(|finding| finding.figure.to_string());
        table.row(names.into_iter().chain(figures).chain([methods.join(" / ")]));
    }
    table
}
