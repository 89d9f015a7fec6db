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
}

#[derive(Default)]
pub struct Target {
    /// Takes the place of the board's entropy once the host has sent a seed.
    seeded: Option<MaskRng>,
    keyed: Option<Keyed>,
}

impl Target {
    pub fn set_key(&mut self, key: &[u8]) -> Result<(), Refusal> {
        self.keyed = Some(Keyed::new(key, self.seeded.as_mut())?);
        Ok(())
    }

    /// Acts at once, not at the next key, because the host does not send the same key twice.
    pub fn set_seed(&mut self, seed: &[u8]) -> Result<(), Refusal> {
        if seed.len() != SEED_LEN {
            return Err(Refusal::Length);
        }
        let mut unread = seed;
        let mut seeded = MaskRng::from_fn(|bytes| {
            unread.split_off(..bytes.len()).map(|part| bytes.copy_from_slice(part)).ok_or(())
        })
        .map_err(|_| Refusal::Entropy)?;
        if let Some(keyed) = &mut self.keyed {
            *keyed = Keyed::new(&keyed.key[..keyed.key_len], Some(&mut seeded))?;
        }
        self.seeded = Some(seeded);
        Ok(())
    }

    pub fn encrypt(&mut self, block: &[u8]) -> Result<Block, Refusal> {
        let block = Block::try_from(block).map_err(|_| Refusal::Length)?;
        let Keyed { cipher, rng, .. } = self.keyed.as_mut().ok_or(Refusal::NoKey)?;

        let mut shares = [block; SHARES];
        shares[1..].iter_mut().for_each(|mask| rng.fill_bytes(mask));
        shares[0] = join(&shares);
        trigger::encrypt_shares(cipher, &mut shares);
        Ok(join(&shares))
    }
}

fn join(shares: &[Block; SHARES]) -> Block {
    core::array::from_fn(|i| shares.iter().fold(0, |sum, share| sum ^ share[i]))
}

struct Keyed {
    cipher: Cipher,
    /// Splits the plaintext into shares.
    rng: MaskRng,
    /// Kept whole for the next seed, which suits a test bench and no product.
    key: [u8; MAX_KEY_LEN],
    key_len: usize,
}

impl Keyed {
    fn new(key: &[u8], mut seeded: Option<&mut MaskRng>) -> Result<Self, Refusal> {
        let mut rng = || {
            match &mut seeded {
                Some(seeded) => MaskRng::from_source(seeded),
                None => MaskRng::from_fn(board::entropy),
            }
            .map_err(|_| Refusal::Entropy)
        };
        let mut kept = [0; MAX_KEY_LEN];
        kept.get_mut(..key.len()).ok_or(Refusal::Length)?.copy_from_slice(key);
        let cipher = Cipher::with_key(key, rng()?).map_err(|_| Refusal::Length)?;
        Ok(Self { cipher, rng: rng()?, key: kept, key_len: key.len() })
    }
}
