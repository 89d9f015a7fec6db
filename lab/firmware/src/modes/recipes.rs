//! The recipes of `examples/protocols`, compiled from that source for each type.

#![allow(clippy::duplicate_mod, reason = "each copy sees another `Aes`")]

#[path = "../../../../examples/protocols"]
pub mod hardened {
    pub type Aes<R> = aes_finalists::rijndael::Hardened<R>;
    pub const SHARES: usize = 2;
    pub mod recipes;
}

#[path = "../../../../examples/protocols"]
pub mod masked_3 {
    pub type Aes<R> = aes_finalists::rijndael::Masked<3, R>;
    pub const SHARES: usize = 3;
    pub mod recipes;
}

/// `$module` is one of those above. `power`'s `targets/modes/tasks/recipes.rs` has the layout.
#[macro_export]
macro_rules! recipes {
    ($module:ident, $rng:expr) => {
        use $crate::modes::keys::refuse;
        use $crate::modes::recipes::$module::{Aes, SHARES, recipes::*};

        $crate::tasks! { $rng;
            scp03: |[key, _], [challenges, ..], rng, _| scp03_session_key(&key, 4, challenges, rng),
            bluetooth: |[key, _], [salt, ..], rng, _| {
                bluetooth_h6(&bluetooth_h7(salt, &key, rng)?, b"lebr", rng)
            },
            lorawan: |[app_key, _], [forged, authentic, uplink, ..], rng, _| {
                let (key, mut slot) = (lorawan_session_key(&app_key, 1, &[0; 8], rng)?, None);
                let aes = Aes::with_masked_key_in(&mut slot, &key, rng)?;
                refuse(lorawan_verify(aes, 0, 0, forged))?;
                lorawan_verify(aes, 0, 0, authentic)?;
                let (frame, tag) = uplink.split_at_mut(12);
                tag.copy_from_slice(&lorawan_tag(aes, 0, 0, frame));
                Ok(key)
            },
            she: |[authorising_key, _], [m1, first, second, m3, m4, m5], rng, _| {
                let messages = (&*m1, &[*first, *second], &*m3);
                let (key, [a, b, c, d, ..]) = she_update(&authorising_key, messages, rng)?;
                (*m4, *m5) = she_confirm(&key, m1, u32::from_be_bytes([a, b, c, d]) >> 4, rng)?;
                Ok(key)
            },
        }
    };
}
