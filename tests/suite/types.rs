//! What the types promise before any block is encrypted: their sizes, and what they cannot do.

use std::marker::PhantomData;
use std::rc::Rc;

use aes_finalists::masking::MaskRng;
use aes_finalists::{mars, rc6, rijndael, serpent, twofish};

/// Rijndael's limits and those of the `Compact` types are with their own tests.
#[test]
fn stored_keys_stay_within_their_limits() {
    macro_rules! at_most {
        ($($limit:literal: $($type:ty),*;)*) => {$($(
            let size = size_of::<$type>();
            assert!(size <= $limit, "{} has {size} bytes", stringify!($type));
        )*)*};
    }
    at_most! {
        160: mars::Mars, mars::Table, mars::Bitsliced;
        176: rc6::Rc6, rc6::Table, rc6::Bitsliced;
        528: serpent::Serpent, serpent::Table, serpent::Bitsliced;
        184: twofish::Bitsliced;
        1216: twofish::Twofish;
        4256: twofish::Table;
        // Without the generator, but with the flag of its cell.
        336: mars::Masked<2, ()>, mars::MaskedTable<()>, mars::Hardened<()>;
        368: rc6::Masked<2, ()>, rc6::Hardened<()>;
        376: twofish::Masked<2, ()>, twofish::MaskedTable<()>, twofish::Hardened<()>;
        1072: serpent::Masked<2, ()>, serpent::Hardened<()>;
    }
}

/// An inherent constant hides a trait's, but only where its bound holds.
struct Probe<T>(PhantomData<T>);

impl<T: Clone> Probe<T> {
    const CLONE: bool = true;
}

impl<T: Sync> Probe<T> {
    const SYNC: bool = true;
}

impl<T: Send> Probe<T> {
    const SEND: bool = true;
}

trait Otherwise {
    const CLONE: bool = false;
    const SYNC: bool = false;
    const SEND: bool = false;
}

impl<T> Otherwise for Probe<T> {}

#[test]
fn masked_types_can_be_sent_but_not_cloned_or_shared() {
    macro_rules! clone_sync_send {
        ($($type:ty),*) => { [$((Probe::<$type>::CLONE, Probe::<$type>::SYNC, Probe::<$type>::SEND)),*] };
    }
    // A generator that is itself `Clone + Sync` must not make the cipher so.
    type Generator = ();
    let masked = clone_sync_send!(
        rijndael::Masked<2, Generator>,
        rijndael::wide::Masked<32, 3, Generator>,
        rijndael::MaskedTable<Generator>,
        rijndael::Hardened<Generator>,
        serpent::Hardened<Generator>,
        rc6::Hardened<Generator>,
        serpent::Masked<2, Generator>,
        twofish::Masked<2, Generator>,
        twofish::MaskedTable<Generator>,
        rc6::Masked<2, Generator>,
        mars::Masked<2, Generator>,
        mars::MaskedTable<Generator>
    );
    assert!(masked.iter().all(|&traits| traits == (false, false, true)), "{masked:?}");

    let [(is_clone, _, is_send), unmasked, local] = clone_sync_send!(MaskRng, rc6::Rc6, Rc<()>);
    assert!(!is_clone && is_send);
    assert_eq!([unmasked, local], [(true, true, true), (true, false, false)], "the controls");
}
