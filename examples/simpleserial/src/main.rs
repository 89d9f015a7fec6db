//! Serves a masked cipher over ChipWhisperer's SimpleSerial 1.1.
//!
//! Everything that depends on the board is in `board.rs` and `memory.x`.

#![no_std]
#![no_main]

mod board;
mod protocol;

use aes_finalists::masking::MaskRng;
use rand_core::Rng;

use protocol::{Command, Failure};

const SHARES: usize = 2;

/// The cipher under test. Any other `Masked`, or with two shares a `MaskedTable`, fits here.
type Cipher = aes_finalists::rijndael::Masked<SHARES>;

#[cortex_m_rt::entry]
fn main() -> ! {
    board::init();
    let mut target = None;
    loop {
        let mut buffer = [0; protocol::MAX_DATA_LEN];
        let status = protocol::receive(&mut buffer).and_then(|command| serve(command, &mut target));
        protocol::send(b'z', &[status.unwrap_or_else(|failure| failure as u8)]);
    }
}

fn serve(command: Command, target: &mut Option<Target>) -> Result<u8, Failure> {
    match command {
        Command::Version => return Ok(protocol::VERSION),
        Command::Key(key) => *target = Some(Target::new(key)?),
        Command::Encrypt(block) => {
            protocol::send(b'r', &target.as_mut().ok_or(Failure::NoKey)?.encrypt(block));
        }
    }
    Ok(0)
}

struct Target {
    cipher: Cipher,
    /// Splits the plaintext into shares.
    rng: MaskRng,
}

impl Target {
    fn new(key: &[u8]) -> Result<Self, Failure> {
        let rng = || MaskRng::from_source(&mut board::Entropy).map_err(|_| Failure::Entropy);
        let cipher = Cipher::with_key(key, rng()?).map_err(|_| Failure::Length)?;
        Ok(Self { cipher, rng: rng()? })
    }

    /// Only shares are handled while the trigger is high. A bare plaintext or ciphertext in the
    /// trace would fail a t-test without telling anything about the key.
    fn encrypt(&mut self, block: [u8; 16]) -> [u8; 16] {
        let mut shares = [block; SHARES];
        shares[1..].iter_mut().for_each(|mask| self.rng.fill_bytes(mask));
        shares[0] = combine(&shares);

        board::trigger(true);
        self.cipher.encrypt_shares(&mut shares);
        board::trigger(false);

        combine(&shares)
    }
}

/// Not inlined, so that none of its work or its registers strays inside the trigger.
#[inline(never)]
fn combine(shares: &[[u8; 16]; SHARES]) -> [u8; 16] {
    core::array::from_fn(|i| shares.iter().fold(0, |sum, share| sum ^ share[i]))
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
