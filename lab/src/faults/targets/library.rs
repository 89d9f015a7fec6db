//! The crate's own calls, each after its key setup. `lab/firmware/src/faults.rs` is the other side.

use anyhow::{Result, ensure};

use super::{Source, Target};
use crate::faults::campaign::Job;
use crate::faults::claims::Claim;
use crate::faults::program::{Program, SCRATCH};
use crate::faults::stage::{Device, Draw, Output, POOL, Stage};
use crate::firmware;
use crate::random::Random;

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

/// A function of the firmware, with the bytes that it takes.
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
    /// With this integrity value.
    Wrapped([u8; 8]),
    Record,
}

const BLOCKS: [Call; 3] = [
    Call { name: "encrypt", function: "encrypt", input: Input::Block, len: 16 },
    Call { name: "decrypt", function: "decrypt", input: Input::Block, len: 16 },
    Call { name: "encrypt-pair", function: "encrypt_pair", input: Input::Block, len: 32 },
];

const CHECKS: [Call; 4] = [
    Call { name: "verify", function: "verify", input: Input::Message(16), len: 24 },
    Call { name: "open", function: "open", input: Input::Sealed(16), len: 18 },
    Call { name: "open-empty", function: "open", input: Input::Sealed(8), len: 0 },
    Call { name: "unwrap", function: "unwrap", input: Input::Wrapped(INTEGRITY_VALUE), len: 16 },
];

/// Besides `rijndael::Hardened`: the words of a name, the type, and its number of shares.
const OTHER_TYPES: [(&str, &str, usize); 0] = [];

pub fn targets(only_rijndael: bool) -> Vec<Target> {
    let mut targets = Vec::new();
    let mut add = |call: Call, words: &str, rust_type: &str, shares, cfg, claims: &[Claim]| {
        let jobs = if rust_type.contains("rijndael::Hardened") { "checks" } else { "blocks" };
        let name = format!("faults-{}", words.replace(' ', "-"));
        let body = format!("fault_jobs!({jobs}, {rust_type}, {shares});\n");
        targets.push(Target {
            words: [call.name].into_iter().chain(words.split(' ')).map(Into::into).collect(),
            source: Source::Generated(firmware::Program::new(name, body), cfg),
            job: Box::new(call),
            claims: claims.into(),
            thinning: 1,
        });
    };
    let (plain, checked) =
        ("rijndael::Hardened<Pool>", "masking::Checked<rijndael::Hardened<Pool>>");
    add(BLOCKS[0], "rijndael hardened", plain, 2, None, &[Claim::ReleasesDamage]);
    for call in BLOCKS {
        add(call, "rijndael checked", checked, 2, None, &[Claim::ReleasesNoDamage]);
    }
    for (words, rust_type, shares) in OTHER_TYPES.into_iter().filter(|_| !only_rijndael) {
        let checked = format!("masking::Checked<{rust_type}>");
        add(BLOCKS[0], words, &checked, shares, None, &[Claim::ReleasesNoDamage]);
    }
    for call in CHECKS {
        let mut claims = vec![Claim::FallsToSkips];
        claims.extend((call.name == "verify").then_some(Claim::FallsToPreparation));
        add(call, "rijndael control", plain, 2, Some(FAIL_OPEN), &claims);
        add(call, "rijndael hardened", plain, 2, None, &[Claim::FailsClosed]);
        if call.input != Input::Record {
            let claims = [Claim::FailsClosed, Claim::ResistsPreparation];
            add(call, "rijndael checked", checked, 2, None, &claims);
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
        if let Input::Message(tag_len) | Input::Sealed(tag_len) = self.input {
            stage.board.load(TAG_LEN, &tag_len.to_le_bytes());
            stage.tag = Some(TAG..TAG + tag_len);
        }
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
            (Input::Wrapped(integrity), 0) => bytes[..8].copy_from_slice(&integrity),
            (Input::Wrapped(_), _) => change(bytes),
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

    fn can_be_prepared_for(&self) -> bool {
        !matches!(self.input, Input::Block | Input::Record)
    }
}

/// The exchange's bytes and its tag.
fn contents(stage: &Stage) -> (Vec<u8>, Vec<u8>) {
    let memory = stage.cpu().memory;
    let field = |start, len| memory.bytes(0, start, memory.read(0, len, 4).unwrap_or(0) as usize);
    (field(BYTES, LEN).unwrap_or_default(), field(TAG, TAG_LEN).unwrap_or_default())
}
