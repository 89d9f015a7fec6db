//! What is left after a generator's panic has been caught.

use std::panic::{AssertUnwindSafe, catch_unwind};

use aes_finalists::Rijndael;
use aes_finalists::modes::masked::Cmac;
use aes_finalists::rijndael::Hardened;

use super::{KEY, cmac, mask, message};
use crate::support::rng::Masks;

fn panics(job: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(job)).is_err()
}

#[test]
fn a_torn_cmac_refuses_to_go_on_and_its_cipher_stays_right() {
    let (bytes, masks) = (message(40), Masks::seeded(1));
    let tag = cmac::expected(&Rijndael::with_key(&KEY).unwrap(), &bytes);
    let cipher = Hardened::with_key(&KEY, masks.clone()).unwrap();
    masks.take_count();
    Cmac::new(&cipher).update(&bytes);
    for words in (0..masks.take_count()).step_by(41) {
        let torn = || {
            let mut mac = Cmac::new(&cipher);
            masks.panic_once_after(words);
            assert!(panics(|| mac.update(&bytes)));
            mac
        };
        assert!(panics(|| torn().update(&[])));
        assert!(panics(|| torn().update_key(&mask(&[]))));
        assert!(panics(|| _ = torn().finish()));
        assert!(panics(|| _ = torn().finish_key()));
        assert!(panics(|| _ = torn().verify(&tag)));

        let mut mac = Cmac::new(&cipher);
        masks.panic_once_after(words);
        assert!(panics(|| mac.update_key(&mask(&bytes))) && panics(|| _ = mac.finish()));

        let mut mac = Cmac::new(&cipher);
        mac.update(&bytes);
        assert_eq!(mac.finish(), tag, "after {words} words");
    }
}

/// With masks of zero, share 0 of each word is the plaintext, which can then be searched for.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn unwinding_wipes_the_shares_of_a_block() {
    use std::hint::black_box;
    use std::os::unix::fs::FileExt;

    use aes_finalists::BlockCipher;

    const DEPTH: usize = 16 << 10;

    /// Runs `job` so deep that later calls spare its frames, and says where those begin.
    #[inline(never)]
    fn far_below(start: &mut usize, job: &mut dyn FnMut()) {
        let gap = [0u8; 2 * DEPTH];
        *start = black_box(&gap).as_ptr().addr();
        job();
        black_box(&gap);
    }

    let mut block = *b"a block of bytes";
    let shares = Vec::from_iter(block[..12].chunks(4).flat_map(|word| [word, &[0; 4]].concat()));
    let is_left_by = |job: &mut dyn FnMut()| {
        let (mut start, mut stack) = (0, vec![0; DEPTH]);
        assert!(panics(|| far_below(&mut start, job)));
        let memory = std::fs::File::open("/proc/self/mem").unwrap();
        memory.read_exact_at(&mut stack, (start - DEPTH) as u64).unwrap();
        stack.windows(shares.len()).any(|window| window == shares)
    };

    let masks = Masks::stuck_at(0);
    let cipher = Hardened::with_key(&KEY, masks.clone()).unwrap();
    masks.panic_once_after(3);
    assert!(!is_left_by(&mut || cipher.encrypt(&mut block)));
    assert!(is_left_by(&mut || {
        let unwiped: [u8; 24] = shares[..].try_into().unwrap();
        black_box(&unwiped);
        panic!("the control");
    }));
}
