//! What the commands do, in either protocol.

use aes_finalists::masking::MaskRng;
use aes_finalists::rand_core::Rng;

use crate::{Block, Cipher, SHARES, board, trigger};

pub const SEED_LEN: usize = 64;
const MAX_KEY_LEN: usize = 64;

/// Why a command was not carried out. The key and the seed are then as they were.
pub enum Refusal {
    Length,
    NoKey,
    Entropy,
    Choice,
}

/// What runs while the trigger is high.
#[derive(Clone, Copy, Default)]
enum Traced {
    #[default]
    Encryption,
    KeySetupAndEncryption,
}

/// Kept whole, which suits a test bench and no product.
#[derive(Clone, Copy)]
struct Key {
    bytes: [u8; MAX_KEY_LEN],
    len: usize,
}

#[derive(Default)]
pub struct Target {
    /// Takes the place of the board's entropy once the host has sent a seed.
    seeded: Option<MaskRng>,
    key: Option<Key>,
    traced: Traced,
}

impl Target {
    pub fn set_key(&mut self, key: &[u8]) -> Result<(), Refusal> {
        let mut bytes = [0; MAX_KEY_LEN];
        bytes.get_mut(..key.len()).ok_or(Refusal::Length)?.copy_from_slice(key);
        // Only the cipher knows which lengths it takes.
        let mut rng = self.new_rng()?;
        set_up(&split(bytes, &mut rng), key.len(), rng)?;
        self.key = Some(Key { bytes, len: key.len() });
        Ok(())
    }

    pub fn set_seed(&mut self, seed: &[u8]) -> Result<(), Refusal> {
        if seed.len() != SEED_LEN {
            return Err(Refusal::Length);
        }
        let mut unread = seed;
        let seeded = MaskRng::from_fn(|bytes| {
            unread.split_off(..bytes.len()).map(|part| bytes.copy_from_slice(part)).ok_or(())
        });
        self.seeded = Some(seeded.map_err(|_| Refusal::Entropy)?);
        Ok(())
    }

    pub fn set_traced(&mut self, choice: &[u8]) -> Result<(), Refusal> {
        self.traced = match choice {
            [0] => Traced::Encryption,
            [1] => Traced::KeySetupAndEncryption,
            [_] => return Err(Refusal::Choice),
            _ => return Err(Refusal::Length),
        };
        Ok(())
    }

    /// Each block gets a new cipher with a new generator. One that served many would refill its
    /// buffer at other moments in each, and a t-test would take that for a leak.
    pub fn encrypt(&mut self, block: &[u8]) -> Result<Block, Refusal> {
        let block = Block::try_from(block).map_err(|_| Refusal::Length)?;
        let Key { bytes, len } = self.key.ok_or(Refusal::NoKey)?;
        let (mut masks, rng) = (self.new_rng()?, self.new_rng()?);
        let (key, mut block) = (split(bytes, &mut masks), split(block, &mut masks));
        match self.traced {
            Traced::Encryption => {
                let cipher = set_up(&key, len, rng)?;
                trigger::around(&mut || cipher.encrypt_shares(&mut block));
            }
            Traced::KeySetupAndEncryption => {
                let (mut rng, mut outcome) = (Some(rng), Err(Refusal::NoKey));
                trigger::around(&mut || {
                    if let Some(rng) = rng.take() {
                        outcome = set_up(&key, len, rng).map(|it| it.encrypt_shares(&mut block));
                    }
                });
                outcome?;
            }
        }
        Ok(join(&block))
    }

    fn new_rng(&mut self) -> Result<MaskRng, Refusal> {
        match &mut self.seeded {
            Some(seeded) => MaskRng::from_source(seeded),
            None => MaskRng::from_fn(board::entropy),
        }
        .map_err(|_| Refusal::Entropy)
    }
}

#[inline(never)]
fn set_up(key: &[[u8; MAX_KEY_LEN]; SHARES], len: usize, rng: MaskRng) -> Result<Cipher, Refusal> {
    let shares = key.each_ref().map(|share| &share[..len]);
    Cipher::with_key_shares(shares, rng).map_err(|_| Refusal::Length)
}

fn split<const LEN: usize>(secret: [u8; LEN], rng: &mut MaskRng) -> [[u8; LEN]; SHARES] {
    let mut shares = [secret; SHARES];
    shares[1..].iter_mut().for_each(|mask| rng.fill_bytes(mask));
    shares[0] = join(&shares);
    shares
}

fn join<const LEN: usize>(shares: &[[u8; LEN]; SHARES]) -> [u8; LEN] {
    core::array::from_fn(|i| shares.iter().fold(0, |sum, share| sum ^ share[i]))
}
