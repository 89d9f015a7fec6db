//! What is compared with the peers.

use crate::native::Features;
use aes_finalists::rijndael::wide;
use catalogue::Cipher::{self, Mars, Rc6, Rijndael, Twofish};
use contenders::{BULK, Contender, Direction, Work, ours};
use stopwatch::Job;

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Bulk,
    OneBlock,
    KeySetup,
    WideBlocks,
    Bitsliced,
    Table,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Case {
    pub group: Group,
    pub cipher: Cipher,
    pub key_bits: usize,
    pub work: Work,
}

impl Group {
    pub const ALL: [Self; 6] = [
        Self::Bulk,
        Self::OneBlock,
        Self::KeySetup,
        Self::WideBlocks,
        Self::Bitsliced,
        Self::Table,
    ];

    /// What the peers may use.
    pub fn features(self) -> Features {
        match self {
            Self::Bitsliced => Features::NoAes,
            Self::Table => Features::Tables,
            _ => Features::All,
        }
    }

    pub fn cases(self) -> Vec<Case> {
        let mut cases = Vec::new();
        for &cipher in self.ciphers() {
            for key_bits in [128, 256] {
                let case = |work| Case { group: self, cipher, key_bits, work };
                cases.extend(self.works().into_iter().map(case));
            }
        }
        cases
    }

    fn ciphers(self) -> &'static [Cipher] {
        match self {
            Self::Bulk | Self::OneBlock | Self::KeySetup => &Cipher::ALL,
            Self::WideBlocks | Self::Bitsliced => &[Rijndael],
            // Serpent has no tables.
            Self::Table => &[Rijndael, Twofish, Rc6, Mars],
        }
    }

    fn works(self) -> Vec<Work> {
        match self {
            Self::KeySetup => vec![Work::KeySetup],
            Self::OneBlock | Self::Table => Direction::BOTH.map(Work::Block).into(),
            _ => Direction::BOTH.map(|direction| Work::Batch(direction, BULK)).into(),
        }
    }
}

impl Case {
    pub fn name(&self) -> String {
        let variant = match self.group {
            Group::WideBlocks => "wide",
            Group::Bitsliced => "bitsliced",
            Group::Table => "table",
            _ => "default",
        };
        format!("{} {variant} {} {}", self.cipher, self.key_bits, self.work)
    }

    /// This crate's side of the comparison, checked against `Table` as the peers are.
    pub fn our_job(&self) -> Job {
        let table = ours::table(self.cipher);
        match self.group {
            Group::WideBlocks => self.checked_job(
                &Contender::new(wide::Rijndael::<32>::with_key),
                &Contender::new(wide::Table::<32>::with_key),
            ),
            Group::Bitsliced => self.checked_job(&ours::bitsliced(self.cipher), &table),
            Group::Table => table.job(&contenders::key(self.key_bits), self.work),
            _ => self.checked_job(&ours::default(self.cipher), &table),
        }
    }

    fn checked_job<const BLOCK: usize>(
        &self,
        ours: &Contender<BLOCK>,
        table: &Contender<BLOCK>,
    ) -> Job {
        let key = contenders::key(self.key_bits);
        ours.assert_agrees(table, &key);
        ours.job(&key, self.work)
    }
}
