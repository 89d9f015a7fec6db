//! Runs every variant on a 1 MiB stack, which is what Windows gives a main thread.

use aes_finalists::masking::MaskRng;
use aes_finalists::modes::{Ctr, Xts};
use aes_finalists::{BlockCipher, Error};
use common::subject::{Subject, Variant};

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

type Build = fn() -> Result<Box<dyn BlockCipher>, Error>;

macro_rules! build {
    (1, $subject:expr, $name:expr, $type:ty) => {
        ($subject, (|| Ok(Box::new(<$type>::with_key(KEY)?))) as Build)
    };
    ($shares:tt, $subject:expr, $name:expr, $type:ty) => {
        ($subject, (|| Ok(Box::new(<$type>::with_key(KEY, MaskRng::from_os()?)?))) as Build)
    };
}

fn check_all() -> Result<(), Error> {
    let types = common::each_type!(build, MaskRng);
    for (Subject { cipher, variant, .. }, build) in types {
        let table = Subject::new(cipher, Variant::Table);
        let (_, build_table) = types.iter().find(|(subject, _)| *subject == table).unwrap();
        check(&*build()?, &*build_table()?, if variant.is_masked() { 81 } else { 9001 })?;
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    std::thread::Builder::new().stack_size(1 << 20).spawn(check_all).unwrap().join().unwrap()
}
