//! Runs every variant on a 1 MiB stack, which is what Windows gives a main thread.

use aes_finalists::masking::MaskRng;
use aes_finalists::modes::{Ctr, Xts};
use aes_finalists::{BlockCipher, Error, mars, rc6, rijndael, serpent, twofish};

const KEY: &[u8] = &[7; 32];

/// Encrypts with `cipher` and decrypts with `reference`, then the other way round.
fn check(cipher: &dyn BlockCipher, reference: &dyn BlockCipher, len: usize) -> Result<(), Error> {
    for (first, second) in [(cipher, reference), (reference, cipher)] {
        let mut bytes = vec![1; len];
        Xts::new(first, reference).encrypt(5, &mut bytes)?;
        Ctr::new(first, &[2; 16]).apply(&mut bytes);
        assert_ne!(bytes, vec![1; len]);
        Ctr::new(second, &[2; 16]).apply(&mut bytes);
        Xts::new(second, reference).decrypt(5, &mut bytes)?;
        assert_eq!(bytes, vec![1; len]);
    }
    Ok(())
}

macro_rules! check {
    ($module:ident: $($plain:ident),*; $($masked:ty),*) => {{
        let table = $module::Table::with_key(KEY)?;
        $(check(&$module::$plain::with_key(KEY)?, &table, 9001)?;)*
        $(check(&<$masked>::with_key(KEY, MaskRng::from_os()?)?, &table, 81)?;)*
    }};
}

fn check_all() -> Result<(), Error> {
    check!(rijndael: Rijndael, Bitsliced, Compact; rijndael::Masked<3>, rijndael::MaskedTable);
    check!(serpent: Serpent, Bitsliced, Compact; serpent::Masked<3>);
    check!(twofish: Twofish, Bitsliced, Compact; twofish::Masked<3>, twofish::MaskedTable);
    check!(rc6: Rc6, Bitsliced; rc6::Masked<3>);
    check!(mars: Mars, Bitsliced; mars::Masked<3>, mars::MaskedTable);
    Ok(())
}

fn main() -> Result<(), Error> {
    std::thread::Builder::new().stack_size(1 << 20).spawn(check_all).unwrap().join().unwrap()
}
