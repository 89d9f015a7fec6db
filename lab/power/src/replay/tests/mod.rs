//! Random encodings of each supported instruction, against the emulator.

mod arm;
mod riscv;

use std::array;

use emulator::firmware::Processor;
use emulator::machine::{BUFFERS, Machine};
use results::Random;

use super::*;

/// Of each mnemonic in each width.
const ENCODINGS: usize = 12;
/// The operands, and the memory that loads and stores reach with their longest offsets.
const DATA: Buffer = Buffer { address: BUFFERS, len: 7 << 10 };
const BASE: u32 = DATA.address + 2048;
const RESULTS: u32 = BUFFERS + (16 << 10);

struct Ignore;

impl Sink for Ignore {}

/// Half are words at which carries, shifts and saturation change.
fn operands(random: &mut Random) -> Vec<u8> {
    let edges = [0, 1, 31, 32, 33, 0x7f, 0x80, 0x100, 0x8000, 0x7fff_ffff, 0x8000_0000, u32::MAX];
    let word = |_| {
        let word = random.word();
        edges.get(word as usize % (2 * edges.len())).map_or((word >> 32) as u32, |&edge| edge)
    };
    (0..DATA.len / 4).map(word).flat_map(u32::to_le_bytes).collect()
}

fn traces(random: &mut Random) -> [Trace; LANES] {
    array::from_fn(|_| Trace { inputs: vec![operands(random)], masks: Masks::Zero })
}

/// `code` must leave the same `results` and `DATA` in the replay's lanes as in the emulator.
fn compare(
    mnemonic: &str,
    core: Processor,
    code: &[u16],
    results: Buffer,
    traces: &[Trace; LANES],
) {
    let image = Image::of_function("test", core, code);
    let (inputs, outputs) = (vec![DATA], vec![results, DATA]);
    let call = Call { inputs, outputs, ..Call::new("test", &[]) };
    let replayed = Recording::new(&image, vec![call], &traces[0], Watch::SAMPLES)
        .and_then(|recording| recording.replay(traces, true, &mut Ignore))
        .unwrap_or_else(|error| panic!("{mnemonic}: {error:#}"));

    let machine = Machine::new(&image).unwrap();
    for (trace, outputs) in traces.iter().zip(replayed).step_by(17) {
        machine.bus.store(DATA.address, &trace.inputs[0]);
        machine.call("test", &[], &mut ()).unwrap();
        let expected = [results, DATA].map(|it| machine.bus.load(it.address, it.len));
        assert!(outputs == expected, "{mnemonic} differs from the emulator's");
    }
}

#[test]
fn a_first_lane_with_other_words_is_noticed() {
    // ldr r1, [r0]; str r1, [r0]; bx lr
    let image = Image::of_function("test", Processor::CortexM4, &[0x6801, 0x6001, 0x4770]);
    let word = vec![Buffer { address: BUFFERS, len: 4 }];
    let call = Call { inputs: word.clone(), outputs: word, ..Call::new("test", &[BUFFERS]) };
    let traces =
        array::from_fn(|lane| Trace { inputs: vec![vec![lane as u8; 4]], masks: Masks::Zero });
    let replay = |reference: &Trace| {
        let recording = Recording::new(&image, vec![call.clone()], reference, Watch::SAMPLES)?;
        recording.replay(&traces, true, &mut Ignore)
    };
    assert_eq!(replay(&traces[0]).unwrap()[7], [[7; 4]]);
    assert!(replay(&traces[1]).unwrap_err().to_string().contains("differs from the emulator"));
}
