//! The crate's own calls, each after its key setup. `lab/firmware/src/faults.rs` is the other side.

use anyhow::{Result, ensure};
use emulator::firmware;
use emulator::machine::POOL;
use results::Random;

use super::{Source, Target};
use crate::campaign::Job;
use crate::claims::Claim;
use crate::program::{Program, SCRATCH};
use crate::stage::{Device, Draw, Expected, Output, Stage};

// The fields of the firmware's `Exchange`.
const LEN: u32 = SCRATCH.start;
const TAG_LEN: u32 = LEN + 4;
const TAG: u32 = TAG_LEN + 4;
const BYTES: u32 = TAG + 16;
const KEY_SHARES: u32 = BYTES + 128;
const KEY_SHARES_LEN: usize = 64;

/// The crate then compares once, and decides on one bit with one branch, as version 0.1.0 did.
const FAIL_OPEN: &str = "fail_open";
const INTEGRITY_VALUE: [u8; 8] = [0xa6; 8];

/// RFC 5649's, for a key of this length.
const fn padded_integrity_value(len: u8) -> [u8; 8] {
    [0xa6, 0x59, 0x59, 0xa6, 0, 0, 0, len]
}

/// A function of the firmware, with the number of bytes that it takes.
#[derive(Clone, Copy)]
struct Call {
    name: &'static str,
    function: &'static str,
    input: Input,
    len: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Block,
    /// With a tag of this length.
    Message(u32),
    Sealed(u32),
    Wrapped,
    WrappedWithPadding,
    Record,
}

const fn call(name: &'static str, function: &'static str, input: Input, len: u32) -> Call {
    Call { name, function, input, len }
}

const BLOCKS: [Call; 3] = [
    call("encrypt", "encrypt", Input::Block, 16),
    call("decrypt", "decrypt", Input::Block, 16),
    call("pair", "encrypt_pair", Input::Block, 32),
];

/// Each with how thinly its rounds are sampled. Every job runs the same ones.
const CHECKS: [(Call, u64); 8] = [
    (call("verify", "verify", Input::Message(16), 24), 1),
    (call("truncated", "verify_truncated", Input::Message(4), 16), 8),
    (call("open", "open", Input::Sealed(16), 18), 1),
    (call("empty", "open", Input::Sealed(8), 0), 8),
    (call("unwrap", "unwrap", Input::Wrapped, 16), 8),
    (call("padded", "unwrap_padded", Input::WrappedWithPadding, 13), 8),
    (call("one-piece", "unwrap_padded", Input::WrappedWithPadding, 7), 8),
    (call("load", "load", Input::Record, 0), 1),
];

/// Besides `rijndael::Hardened`: the words of a name, the type, and its number of shares.
const OTHER_TYPES: [(&str, &str, usize); 5] = [
    ("rijndael checked-3", "rijndael::Masked<3, Pool>", 3),
    ("serpent checked", "serpent::Hardened<Pool>", 2),
    ("twofish checked", "twofish::Hardened<Pool>", 2),
    ("rc6 checked", "rc6::Hardened<Pool>", 2),
    ("mars checked", "mars::Hardened<Pool>", 2),
];

/// An image, and the words that name it.
struct Firmware {
    words: &'static str,
    program: firmware::Program,
}

impl Firmware {
    fn new(words: &'static str, jobs: &str, rust_type: &str, shares: usize) -> Self {
        let name = format!("faults-{}", words.replace(' ', "-"));
        let body = format!("fault_jobs!({jobs}, {rust_type}, {shares});\n");
        Self { words, program: firmware::Program::new(name, body) }
    }

    fn target(&self, call: Call, thinning: u64, claims: &[Claim]) -> Target {
        Target {
            words: [call.name].into_iter().chain(self.words.split(' ')).map(Into::into).collect(),
            source: Source::Generated(self.program.clone()),
            job: Box::new(call),
            claims: claims.into(),
            // The padded form differs from the other only in its short last part.
            one_in: if call.name == "padded" { 4 } else { 1 },
            thinning,
        }
    }
}

/// A sample leaves out the jobs that need images of their own.
pub fn targets(is_sample: bool) -> Vec<Target> {
    use Claim::*;
    let rijndael = |words, rust_type| Firmware::new(words, "checks", rust_type, 2);
    let plain = rijndael("rijndael hardened", "rijndael::Hardened<Pool>");
    let checked = rijndael("rijndael checked", "masking::Checked<rijndael::Hardened<Pool>>");
    let control = rijndael("rijndael control", "rijndael::Hardened<Pool>");
    let control = Firmware { program: control.program.under(FAIL_OPEN), ..control };
    let aead = Firmware::new("rijndael aead", "aead", "rijndael::Hardened<Pool>", 2);
    let aead = Firmware { program: aead.program.under(firmware::RUSTCRYPTO), ..aead };

    let mut targets = vec![plain.target(BLOCKS[0], 1, &[ReleasesDamage])];
    for (call, thinning) in BLOCKS.into_iter().zip([1, 4, 4]) {
        targets.push(checked.target(call, thinning, &[ReleasesNoDamage]));
    }
    for (words, rust_type, shares) in OTHER_TYPES.into_iter().filter(|_| !is_sample) {
        let other =
            Firmware::new(words, "blocks", &format!("masking::Checked<{rust_type}>"), shares);
        // MARS's job is over ten times as long as most.
        let one_in = if words.starts_with("mars") { 32 } else { 4 };
        targets.push(Target { one_in, ..other.target(BLOCKS[0], 8, &[ReleasesNoDamage]) });
    }
    for (call, thinning) in CHECKS {
        let mut claims = vec![FallsToSkips];
        claims.extend((call.name == "verify").then_some(FallsToPreparation));
        // A lone piece is unwrapped twice, which saves even the control.
        if call.name != "one-piece" {
            targets.push(control.target(call, thinning, &claims));
        }
        targets.push(plain.target(call, thinning, &[FailsClosed]));
        if call.input != Input::Record {
            targets.push(checked.target(call, 4 * thinning, &[FailsClosed, ResistsPreparation]));
        }
        if call.name == "open" && !is_sample {
            targets.push(aead.target(call, 8, &[FailsClosed]));
        }
    }
    targets
}

impl Call {
    fn enter(&self, stage: &mut Stage, program: &Program, prefix: &str) -> Result<()> {
        let function = program.locate(&format!("{prefix}{}", self.function))?;
        stage.call(function, &[SCRATCH.start, POOL]);
        Ok(())
    }

    /// A stage whose exchange holds a key, and a genuine input that was made from `plain`.
    fn genuine(&self, program: &Program, draw: Draw, plain: &[u8]) -> Result<Stage> {
        let mut stage = Stage::for_calls(program, draw.masks);
        let key = Random::new(!(2 * draw.inputs + draw.device as u64)).bytes(KEY_SHARES_LEN);
        stage.tag = match self.input {
            Input::Message(tag_len) | Input::Sealed(tag_len) => {
                stage.board.load(TAG_LEN, &tag_len.to_le_bytes());
                Some(Expected::Sent(TAG..TAG + tag_len))
            }
            Input::Wrapped => Some(Expected::Fixed(INTEGRITY_VALUE)),
            // The crate compares a bit in the place of the length.
            Input::WrappedWithPadding => Some(Expected::Fixed(padded_integrity_value(1))),
            Input::Block | Input::Record => None,
        };
        stage.board.load(KEY_SHARES, &key);
        stage.board.load(LEN, &self.len.to_le_bytes());
        stage.board.load(BYTES, plain);
        stage.call(program.locate("read_key")?, &[SCRATCH.start]);
        stage.rehearse(program)?;
        if self.input != Input::Block {
            self.enter(&mut stage, program, "make_")?;
            stage.rehearse(program)?;
        }
        self.enter(&mut stage, program, "")?;
        Ok(stage)
    }

    /// The seeds take turns: all bytes changed, or only the tag's first or last word.
    fn forge(&self, draw: Draw, bytes: &mut [u8], tag: &mut [u8]) {
        let random = &mut Random::new(draw.inputs + (1 << 40));
        let mut change = |bytes: &mut [u8]| {
            bytes.iter_mut().for_each(|byte| *byte ^= random.word() as u8 | 0x11);
        };
        match (self.input, draw.inputs % 3) {
            // What passes if nothing is deciphered.
            (Input::Wrapped, 0) => bytes[..8].copy_from_slice(&INTEGRITY_VALUE),
            (Input::WrappedWithPadding, 0) => {
                let integrity = padded_integrity_value(bytes.len() as u8 - 8);
                bytes[..8].copy_from_slice(&integrity);
            }
            (Input::Wrapped | Input::WrappedWithPadding, _) => change(bytes),
            (Input::Record, turn) => {
                let at = (bytes.len() - 4) * (turn as usize + 1) / 3;
                change(&mut bytes[at..][..4]);
            }
            (_, 0) if !bytes.is_empty() => change(bytes),
            (_, 1) => change(tag.rchunks_mut(4).next().unwrap_or_default()),
            _ => change(&mut tag[..4]),
        }
    }
}

impl Job for Call {
    fn stage(&self, program: &Program, draw: Draw) -> Result<Stage> {
        let plain = Random::new(draw.inputs + (1 << 48)).bytes(self.len as usize);
        let mut stage = self.genuine(program, draw, &plain)?;
        if self.input == Input::Block {
            stage.rehearse(program)?;
            stage.output = Output::Block(BYTES, contents(&stage).0);
            stage.board.load(BYTES, &plain);
            self.enter(&mut stage, program, "")?;
            return Ok(stage);
        }

        let (genuine, mut tag) = match draw.device {
            Device::First => contents(&stage),
            Device::Other => {
                contents(&self.genuine(program, Draw { device: Device::First, ..draw }, &plain)?)
            }
        };
        let mut forged = genuine.clone();
        self.forge(draw, &mut forged, &mut tag);

        // The genuine input goes first, so the stack and the registers hold what a success leaves.
        stage.rehearse(program)?;
        let accepted = program.locate("ACCEPTED")?;
        ensure!(stage.cpu().memory.read(0, accepted, 4) == Ok(1), "it refuses a genuine input");
        stage.forbid(program.locate("accept")?);
        stage.board.load(BYTES, &forged);
        stage.board.load(TAG, &tag);
        if let (Input::Sealed(_), Device::First) = (self.input, draw.device) {
            let released = (0..plain.len()).map(|at| plain[at] ^ genuine[at] ^ forged[at]);
            stage.output = Output::Plaintext(BYTES, released.collect());
        }
        self.enter(&mut stage, program, "")?;
        Ok(stage)
    }
}

/// The exchange's bytes and its tag.
fn contents(stage: &Stage) -> (Vec<u8>, Vec<u8>) {
    let memory = stage.cpu().memory;
    let field = |start, len| memory.bytes(0, start, memory.read(0, len, 4).unwrap_or(0) as usize);
    (field(BYTES, LEN).unwrap_or_default(), field(TAG, TAG_LEN).unwrap_or_default())
}
