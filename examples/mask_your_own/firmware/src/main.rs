//! The two symbols through which the lab tests a function. No start-up code is needed.

#![no_std]
#![no_main]

#[path = "../../round.rs"]
mod round;

use core::array;
use core::slice::Iter;

use aes_finalists::masking::MaskRng;
use rand_core::{Infallible, TryCryptoRng, TryRng, utils};

use round::{SHARES, Word, masked_round};

/// One share of the block's two words and of the round key.
type Input = [u32; 3];
type Output = [u32; 2];

#[used]
#[unsafe(export_name = "leakage_sizes")]
static SIZES: [usize; 3] = [SHARES, size_of::<Input>(), size_of::<Output>()];

/// Nothing in the image calls the entry point, so the linker would drop it.
#[used]
static KEEP: extern "C" fn(&[Input; SHARES], &mut [Output; SHARES], &[u32; 16]) = leakage_entry;

#[unsafe(no_mangle)]
extern "C" fn leakage_entry(
    input: &[Input; SHARES],
    output: &mut [Output; SHARES],
    random: &[u32; 16],
) {
    let rng = &mut MaskRng::from_source(&mut Seed(random.iter())).expect("the seed is random");
    let [x, y, key] = array::from_fn(|word| Word::from_shares(input.map(|share| share[word])));
    let key = if cfg!(feature = "flaw") { with_two_shares(key) } else { key };
    let [x, y] = masked_round([x, y], key, rng).map(Word::to_shares);
    *output = array::from_fn(|share| [x[share], y[share]]);
}

/// The flaw: saving memory on the key. No word is bare, but a transition can join two shares.
fn with_two_shares(word: Word) -> Word {
    let [a, b, c] = word.to_shares();
    let [a, b] = core::hint::black_box([a, b ^ c]);
    Word::from_shares([a, b, 0])
}

/// The lab's random words, in the place of a hardware generator.
struct Seed<'a>(Iter<'a, u32>);

impl TryRng for Seed<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(*self.0.next().expect("`MaskRng` asks for 64 bytes"))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl TryCryptoRng for Seed<'_> {}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: the instruction traps, which the lab reports.
    unsafe { core::arch::asm!("udf #0", options(noreturn)) }
}
