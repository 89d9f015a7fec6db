//! Key setup and one block, for `leakage --elf`.

#![no_std]
#![no_main]

use aes_finalists::masking::MaskRng;
use aes_finalists::rijndael::Hardened;

#[used]
#[unsafe(export_name = "leakage_sizes")]
static SIZES: [usize; 3] = [2, 16, 16];

#[unsafe(no_mangle)]
extern "C" fn leakage_entry(key: &[[u8; 16]; 2], block: &mut [[u8; 16]; 2], random: &[u8; 256]) {
    let mut random = random.iter();
    let rng = MaskRng::from_fn(|seed| {
        seed.iter_mut().try_for_each(|byte| random.next().map(|&it| *byte = it).ok_or(()))
    });
    let cipher = rng.and_then(|rng| Hardened::with_key_shares([&key[0], &key[1]], rng));
    cipher.expect("the seed is random").encrypt_shares(block);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: the instruction traps, which the lab reports.
    unsafe { core::arch::asm!("udf #0", options(noreturn)) }
}
