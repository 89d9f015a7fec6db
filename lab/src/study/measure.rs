//! What a run measures beside the ciphers, and all its rows.

use anyhow::Result;
use catalogue::{Cipher, Subject, Variant};
use emulator::cost::{Both, Cost, MASKS, Row, size};
use emulator::device::Device;
use emulator::firmware::Image;

use super::packet::Packet;
use crate::generator;

/// `MaskRng` with no cipher.
pub struct MaskRng {
    /// Drawing [`Self::BYTES_DRAWN`] word by word, and storing them.
    pub draw: Cost,
    /// The cycles for a byte of a long `fill_bytes`.
    pub bulk: f64,
    pub seeding: Cost,
    pub size: u64,
    pub rom: u64,
}

impl MaskRng {
    /// By the firmware's `draw`: a whole number of refills.
    pub const BYTES_DRAWN: u64 = 4096;

    /// `fill_bytes` has an image of its own, because no cipher links it.
    pub fn measure(image: &Image, with_fill_bytes: &Image) -> Result<Self> {
        let bulk = generator::check(with_fill_bytes, "bytes")?.per_byte;
        let mut device = Device::new(image)?;
        let (mut seeding, mut draw) = (Cost::default(), Cost::default());
        device.set_key(&[], MASKS, &mut seeding)?;
        device.call("draw", 0, &mut draw)?;
        Ok(Self { draw, bulk, seeding, size: size(&device, image)?, rom: image.rom() as u64 })
    }

    pub fn ram(&self) -> u64 {
        self.size + self.seeding.stack.max(self.draw.stack)
    }
}

/// Everything that a run measured.
#[derive(Default)]
pub struct Rows {
    pub cost: Vec<Both<Row>>,
    pub pairs: Vec<(Subject, Both<Cost>)>,
    pub packets: Vec<Packet>,
    pub mask_rng: Option<MaskRng>,
}

impl Rows {
    pub fn get(&self, cipher: Cipher, variant: Variant) -> Option<&Both<Row>> {
        self.cost.iter().find(|row| row.pool.subject == Subject::new(cipher, variant))
    }

    /// The types with two shares, with `MaskRng`.
    pub fn first_order(&self) -> impl Iterator<Item = &Row> {
        let rows = self.cost.iter().filter_map(|row| row.all_in.as_ref());
        rows.filter(|row| row.subject.variant.shares() == 2)
    }
}
