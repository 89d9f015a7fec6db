//! The crates that a Rust program would pick for AES-GCM.

use crate::messages::Sealer;

#[derive(Clone, Copy)]
pub struct AeadCrate {
    pub name: &'static str,
    /// Takes a 128-bit key, and seals under a nonce of zeros.
    pub aes_gcm: fn(&[u8]) -> Sealer,
}

impl PartialEq for AeadCrate {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The two crates have the same interface, but no trait for it.
#[cfg(feature = "aead-crates")]
macro_rules! aead_crate {
    ($name:literal, $root:ident) => {
        AeadCrate {
            name: $name,
            aes_gcm: |key| {
                use $root::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};

                let key = UnboundKey::new(&AES_128_GCM, key).expect("the key has 128 bits");
                let key = LessSafeKey::new(key);
                Box::new(move |bytes, tag| {
                    let nonce = Nonce::assume_unique_for_key([0; 12]);
                    let sealed = key.seal_in_place_separate_tag(nonce, Aad::empty(), bytes);
                    tag.copy_from_slice(sealed.expect("the lengths are legal").as_ref());
                })
            },
        }
    };
}

pub const ALL: &[AeadCrate] = &[
    #[cfg(feature = "aead-crates")]
    aead_crate!("aws-lc-rs", aws_lc_rs),
    #[cfg(feature = "aead-crates")]
    aead_crate!("ring", ring),
];
