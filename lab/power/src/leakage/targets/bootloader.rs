//! Traces of `examples/bootloader` as it is shipped, from `main` until it exits.

use std::path::Path;

use aes_finalists::rijndael;
use anyhow::{Context, Result};
use emulator::firmware::{Contents, Image, Program};

use super::Target;
use super::modes::exchange::{cmac, derive};
use crate::leakage::claims::{Claims, FIRST_ORDER, INTERRUPTS, Tests, VALUES};
use crate::leakage::experiment::Job;
use crate::leakage::experiment::inputs::{Class, Inputs, Masking};
use crate::leakage::setting::Pattern;
use crate::replay::{Buffer, Call, Channel};

const KEY_LEN: usize = 32;
const SALT_LEN: usize = 16;
/// It ends inside a block.
const BODY_LEN: usize = 21;
const LENGTH_FIELD: [u8; 4] = (BODY_LEN as u32).to_be_bytes();
const TAG_LEN: usize = 16;
/// The bootloader may look at what follows the shares and the update.
const FLASH_LEN: usize = 256;
const UART: u32 = 0x4000_4000;
const UART_LEN: usize = 20;
/// The exit status for an update that is not authentic.
const REFUSED: u32 = 3;

/// Whatever is public has the same distribution in both classes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Update {
    /// Authentic, and with a random salt. Only the device's key is fixed.
    Accepted,
    /// Constant bytes, so the key that checks them is fixed too.
    Refused,
}

/// Adds the board's memory: the key and the update in flash, the RAM, and the UART.
pub fn load(path: &Path) -> Result<Image> {
    let mut image = Image::load(path)?;
    let [key, salt, _] = buffers(&image)?;
    let [start, end] = ["_ram_start", "_stack_start"].map(|name| symbol(&image, name));
    let (start, end) = (start?, end?);
    image.add_memory(Contents::Constants, key.address, FLASH_LEN);
    // As an input, the length would make the replay work out each address in each lane.
    let update = image.add_memory(Contents::Constants, salt.address, FLASH_LEN);
    update[SALT_LEN..][..4].copy_from_slice(&LENGTH_FIELD);
    image.add_memory(Contents::Statics, start, end.saturating_sub(start) as usize);
    image.add_memory(Contents::Statics, UART, UART_LEN);
    Ok(image)
}

/// Both outcomes, and a control: a key whose first share is the key itself.
pub fn targets(fixed: &Pattern) -> Vec<Target> {
    let target = |name: &str, update, masking, claims| {
        let key = fixed.repeat(KEY_LEN);
        let job = move |image: &_| Ok(Boot { buffers: buffers(image)?, key: key.clone(), update });
        let program = Program::new("bootloader", "");
        Target { masking, ..Target::new(["bootloader", name], program, claims, job) }
    };
    let clean = Claims::clean(FIRST_ORDER.and(INTERRUPTS));
    let bare = Claims::control(VALUES.and(Tests::first_order(&[Channel::Flash])));
    vec![
        target("accepted", Update::Accepted, Masking::Fresh, clean),
        target("refused", Update::Refused, Masking::Fresh, clean),
        target("bare-key", Update::Refused, Masking::BareInputs, bare),
    ]
}

fn symbol(image: &Image, name: &str) -> Result<u32> {
    let path = image.path.display();
    image.symbol(name).with_context(|| format!("{path} is not the bootloader: it has no `{name}`"))
}

/// The key's shares, the salt, and the body with its tag.
fn buffers(image: &Image) -> Result<[Buffer; 3]> {
    let update = symbol(image, "UPDATE_SLOT")?;
    Ok([
        Buffer { address: symbol(image, "DEVICE_KEY_SHARES")?, len: 2 * KEY_LEN },
        Buffer { address: update, len: SALT_LEN },
        Buffer { address: update + SALT_LEN as u32 + 4, len: BODY_LEN + TAG_LEN },
    ])
}

struct Boot {
    buffers: [Buffer; 3],
    key: Vec<u8>,
    update: Update,
}

impl Job for Boot {
    fn calls(&self) -> Vec<Call> {
        vec![Call { name: "boot", inputs: self.buffers.into(), ..Call::new("main", &[]) }]
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let key = inputs.secret(self.key.clone());
        let (salt, rest) = match self.update {
            Update::Accepted => {
                let (salt, body) = (inputs.random(SALT_LEN), inputs.random(BODY_LEN));
                let tag_key = derive(&aes(&key), b"authenticate", &salt, KEY_LEN);
                let tag = cmac(&aes(&tag_key), &[&salt[..], &LENGTH_FIELD, &body].concat());
                (salt, [&body[..], &tag].concat())
            }
            Update::Refused => (vec![0; SALT_LEN], vec![0; BODY_LEN + TAG_LEN]),
        };
        vec![inputs.share(&key, KEY_LEN, 2), salt, rest]
    }

    fn returns(&self) -> Option<u32> {
        Some(if self.update == Update::Accepted { 0 } else { REFUSED })
    }

    /// All traces take the same branches, so they all exit as the first did.
    fn check(&self, _: Class, _: &[Vec<u8>], _: &[Vec<u8>]) -> Result<()> {
        Ok(())
    }
}

fn aes(key: &[u8]) -> rijndael::Table {
    rijndael::Table::with_key(key).expect("the key has 32 bytes")
}
