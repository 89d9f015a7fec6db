//! The speeds that this crate holds itself to, as its own over the fastest peer's.

use crate::harness::finalist::Finalist::{self, Mars, Rc6, Rijndael, Serpent, Twofish};
use crate::harness::stopwatch::Job;
use crate::harness::subject::{BULK, Direction, Subject, Work, key};
use crate::native::Features;
use aes_finalists::rijndael::wide;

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
pub struct Floor {
    pub group: Group,
    pub cipher: Finalist,
    pub key_bits: usize,
    pub work: Work,
    pub ratio: f64,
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

    pub fn floors(self) -> Vec<Floor> {
        let mut floors = Vec::new();
        for &(cipher, ratio) in self.ratios() {
            for key_bits in [128, 256] {
                let floor = |work| Floor { group: self, cipher, key_bits, work, ratio };
                floors.extend(self.works().into_iter().map(floor));
            }
        }
        floors
    }

    fn ratios(self) -> &'static [(Finalist, f64)] {
        match self {
            Self::Bulk => {
                &[(Rijndael, 0.95), (Serpent, 1.25), (Twofish, 2.0), (Rc6, 6.5), (Mars, 1.5)]
            }
            Self::OneBlock => {
                &[(Rijndael, 0.9), (Serpent, 0.95), (Twofish, 0.25), (Rc6, 0.95), (Mars, 0.14)]
            }
            Self::KeySetup => {
                &[(Rijndael, 0.6), (Serpent, 0.8), (Twofish, 1.0), (Rc6, 0.9), (Mars, 0.12)]
            }
            Self::WideBlocks => &[(Rijndael, 0.25)],
            Self::Bitsliced => &[(Rijndael, 1.5)],
            Self::Table => &[(Rijndael, 0.95), (Twofish, 0.95), (Rc6, 0.95), (Mars, 0.95)],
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

impl Floor {
    pub fn name(&self) -> String {
        let form = match self.group {
            Group::WideBlocks => "wide",
            Group::Bitsliced => "bitsliced",
            Group::Table => "table",
            _ => "default",
        };
        format!("{} {form} {} {}", self.cipher, self.key_bits, self.work)
    }

    /// This crate's side of the comparison, checked against `Table` as the peers are.
    pub fn our_job(&self) -> Job {
        let table = self.cipher.table();
        match self.group {
            Group::WideBlocks => self.checked_job(
                &Subject::new(wide::Rijndael::<32>::with_key),
                &Subject::new(wide::Table::<32>::with_key),
            ),
            Group::Bitsliced => self.checked_job(&self.cipher.bitsliced(), &table),
            Group::Table => table.job(&key(self.key_bits), self.work),
            _ => self.checked_job(&self.cipher.default(), &table),
        }
    }

    fn checked_job<const BLOCK: usize>(
        &self,
        ours: &Subject<BLOCK>,
        table: &Subject<BLOCK>,
    ) -> Job {
        let key = key(self.key_bits);
        ours.assert_agrees(table, &key);
        ours.job(&key, self.work)
    }
}
