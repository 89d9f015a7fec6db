//! The size of each type, which is all the memory that it holds.

use crate::harness::finalist::{Finalist, Form, with_types};
use crate::harness::{options::Options, table::Table, units};
use aes_finalists::{mars, masking::MaskRng, rijndael, twofish};

pub fn run(options: &Options) {
    let masked = ["Masked<2>", "Masked<3>", "Masked<4>", "MaskedTable"].map(String::from);
    let types = Form::ALL.map(|form| form.to_string()).into_iter().chain(masked);
    let mut table = Table::new("Sizes", ["Cipher".to_owned()].into_iter().chain(types));
    for cipher in Finalist::ALL {
        if options.selects(&format!("size {cipher}")) && options.measures() {
            let plain = Form::ALL.map(|form| Some(cipher.subject(form)?.size()));
            let sizes = plain.into_iter().chain(masked_sizes(cipher));
            table.measured_row(&[&cipher], sizes.map(|size| size.map(units::count)));
        }
    }
    let generator = size_of::<MaskRng>();
    table.print(&format!(
        "`size_of`, in bytes. A masked type's includes {generator} for `MaskRng`."
    ));
}

fn masked_sizes(cipher: Finalist) -> [Option<usize>; 4] {
    let [two, three, four] = with_types!(cipher, |module, Cipher| {
        [
            size_of::<module::Masked<2>>(),
            size_of::<module::Masked<3>>(),
            size_of::<module::Masked<4>>(),
        ]
    });
    let table = match cipher {
        Finalist::Rijndael => Some(size_of::<rijndael::MaskedTable>()),
        Finalist::Twofish => Some(size_of::<twofish::MaskedTable>()),
        Finalist::Mars => Some(size_of::<mars::MaskedTable>()),
        Finalist::Serpent | Finalist::Rc6 => None,
    };
    [Some(two), Some(three), Some(four), table]
}
