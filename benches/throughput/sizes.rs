//! The size of each type, which is all the memory that it holds.

use aes_finalists::masking::MaskRng;
use catalogue::{Cipher, Variant};
use contenders::ours;
use results::{Table, units};
use stopwatch::Options;

pub fn run(options: &Options) {
    let types = Variant::ALL.iter().map(|variant| variant.title());
    let mut table = Table::new(["Cipher".to_owned()].into_iter().chain(types));
    for cipher in Cipher::ALL {
        if options.selects(&format!("size {cipher}")) && options.measures() {
            let sizes = Variant::ALL.iter().map(|&variant| ours::size(cipher, variant));
            table.measured_row(&[&cipher], sizes.map(|size| size.map(units::count)));
        }
    }
    let generator = size_of::<MaskRng>();
    let note = format!("`size_of`, in bytes. A masked type's includes {generator} for `MaskRng`.");
    table.print_with_note("Sizes", &note);
}
