//! What it costs to seal a radio's packet. `lab/firmware/src/cipher.rs` is the other side.

use aes_finalists::BlockCipher;
use anyhow::{Result, ensure};
use catalogue::Subject;
use ccm::consts::{U8, U13};
use ccm::{AeadInOut, Ccm};
use emulator::Reference;
use emulator::cost::{self, Cost, INPUT, MASKS, key_shares};
use emulator::device::{DATA, Device};
use emulator::firmware::Image;
use results::Random;

const HEADER_LEN: usize = 8;
const PAYLOAD_LEN: usize = 32;
const TAG_LEN: usize = 8;
const NONCE_LEN: usize = 13;

/// Enough to share the refills of `MaskRng` fairly.
const PACKETS: u64 = 8;

/// With `MaskRng`.
pub struct Packet {
    pub subject: Subject,
    cycles: u64,
    ram: u64,
    rom: u64,
}

impl Packet {
    pub fn measure(subject: Subject, image: &Image) -> Result<Self> {
        let (mut device, mut random) = (Device::new(image)?, Random::new(0));
        let (mut key, mut seal) = (Cost::default(), Cost::default());
        device.set_key(&key_shares(subject), MASKS, &mut key)?;
        let reference = Reference::new(subject, &INPUT)?;
        for _ in 0..PACKETS {
            let packet = random.bytes(HEADER_LEN + PAYLOAD_LEN + TAG_LEN + NONCE_LEN);
            device.machine.bus.store(DATA, &packet);
            device.call("seal", 0, &mut seal)?;
            let output = device.machine.bus.load(DATA, packet.len());
            ensure!(output == sealed(&reference, packet)?, "the sealed packet is wrong");
        }
        let ram = cost::size(&device, image)? + key.stack.max(seal.stack);
        Ok(Self { subject, cycles: seal.cycles.div_ceil(PACKETS), ram, rom: image.rom() as u64 })
    }

    /// Its cycles, and the RAM and ROM of a program that also sets up the key.
    pub fn figures(&self) -> [u64; 3] {
        [self.cycles, self.ram, self.rom]
    }
}

fn sealed(cipher: &dyn BlockCipher, mut packet: Vec<u8>) -> Result<Vec<u8>> {
    let (header, rest) = packet.split_at_mut(HEADER_LEN);
    let (payload, rest) = rest.split_at_mut(PAYLOAD_LEN);
    let (tag, nonce) = rest.split_at_mut(TAG_LEN);
    let nonce = <[u8; NONCE_LEN]>::try_from(&*nonce)?;
    let ccm = Ccm::<_, U8, U13>::from(cipher);
    let computed = ccm.encrypt_inout_detached(&nonce.into(), header, payload.into());
    tag.copy_from_slice(&computed.expect("the payload is short"));
    Ok(packet)
}
