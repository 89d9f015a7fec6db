//! The closing table and its chart.

use crate::harness::finalist::{Finalist, Form};
use crate::harness::{axis::Axis, chart::Chart, host, race::Times, table::Table, units};
use crate::task::{BATCH, KEY_BITS, MASKED_BATCH, Task};
use crate::{Label, randomness, variant::Variant};

const HEADER: [&str; 9] = [
    "Cipher",
    "Variant",
    "Alone",
    "Overhead",
    "Messerges*",
    "Random B",
    "In a batch",
    "Overhead",
    "Random B",
];

/// Masked over unmasked cycles in Messerges, "Securing the AES Finalists Against Power Analysis
/// Attacks" (FSE 2000), from Table 14 of NIST's report on the AES.
fn published_overhead(cipher: Finalist) -> f64 {
    match cipher {
        Finalist::Rijndael => 13_867.0 / 7_086.0,
        Finalist::Serpent => 49_495.0 / 15_687.0,
        Finalist::Twofish => 36_694.0 / 19_274.0,
        Finalist::Rc6 => 46_282.0 / 5_964.0,
        Finalist::Mars => 73_327.0 / 9_425.0,
    }
}

pub fn print(times: &Times<Label>) {
    if times.0.is_empty() {
        return;
    }
    let mut table = Table::new("What protection costs", HEADER);
    for add_row in [add_block_row, add_key_row] {
        for cipher in Finalist::ALL {
            table.gap();
            for variant in Variant::ALL {
                add_row(&mut table, times, cipher, variant);
            }
        }
    }
    draw(times);
    host::print();
    table.print(&format!(
        "Time and random bytes for each block encrypted, or for each {KEY_BITS}-bit key set up. A batch \
         has {BATCH} blocks,\nor {MASKED_BATCH} if masked. Times are Criterion's fastest samples, and include \
         the work of `MaskRng`.\nAn overhead is the time over that of the same cipher's `Table` \
         on the same task.\n\n\
         \\* Another platform: Messerges' overhead for two shares on a 32-bit ARM smart card, in 2000."
    ));
}

fn add_block_row(table: &mut Table, times: &Times<Label>, cipher: Finalist, variant: Variant) {
    let name = match variant {
        Variant::Unmasked(Form::Default) => format!("default ({})", cipher.backend()),
        _ => variant.to_string(),
    };
    let [time, overhead, random] = figures(times, (cipher, variant, Task::Alone));
    let two_shares = matches!(variant, Variant::MaskedTable | Variant::Masked { shares: 2 });
    let published =
        (two_shares && time.is_some()).then(|| units::ratio(published_overhead(cipher)));
    let batch = figures(times, (cipher, variant, Task::Batch));
    table.measured_row(
        &[&cipher, &name],
        [time, overhead, published, random].into_iter().chain(batch),
    );
}

fn add_key_row(table: &mut Table, times: &Times<Label>, cipher: Finalist, variant: Variant) {
    let [time, overhead, random] = figures(times, (cipher, variant, Task::KeySetup));
    table.measured_row(&[&cipher, &format!("{variant} key setup")], [time, overhead, None, random]);
}

/// The time, the overhead and the random bytes.
fn figures(times: &Times<Label>, label: Label) -> [Option<String>; 3] {
    let nanos = times.get(label);
    let random = nanos.and_then(|_| randomness::bytes_drawn(label));
    [nanos.map(units::time), overhead(times, label).map(units::ratio), random.map(units::count)]
}

fn overhead(times: &Times<Label>, label @ (cipher, _, task): Label) -> Option<f64> {
    times.ratio(label, (cipher, Variant::BASELINE, task))
}

fn draw(times: &Times<Label>) {
    let title = "What protection costs when encrypting";
    let mut chart =
        Chart::ratios(title, Axis::names(Finalist::ALL), "time per block, over Table's");
    for (panel, task) in [("One block alone", Task::Alone), ("In a batch", Task::Batch)] {
        for cipher in Finalist::ALL {
            for variant in Variant::ALL.into_iter().filter(|&other| other != Variant::BASELINE) {
                chart.point(
                    panel,
                    variant,
                    cipher as usize,
                    overhead(times, (cipher, variant, task)),
                );
            }
        }
    }
    chart.save("masking");
}
