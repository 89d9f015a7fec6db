//! Traces of somebody else's code, from `--elf`. `docs/lab.md` describes the entry point.

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use emulator::cost::Cost;
use emulator::firmware::{Image, Program};
use emulator::machine::{CALLERS_BUFFERS, FLASH_BUFFER, Machine, POOL};

use super::Target;
use crate::leakage::claims::{ANY_PAIR, Claims, INTERRUPTS, Tests, VALUES};
use crate::leakage::experiment::inputs::{Class, Inputs, Masking, unshare};
use crate::leakage::experiment::{Job, Seed};
use crate::leakage::options::Options;
use crate::leakage::setting::Pattern;
use crate::replay::{Buffer, Call, Channel};

const ENTRY: &str = "leakage_entry";
/// Three words: the number of shares, and the bytes in one share of the input and of the output.
const SIZES: &str = "leakage_sizes";

const MOST_SHARES: usize = 16;
const MOST_BYTES: usize = 4 << 10;
const INPUT: u32 = FLASH_BUFFER.end;
const OUTPUT: u32 = INPUT + (MOST_SHARES * MOST_BYTES) as u32;
const _: () = assert!(OUTPUT + (MOST_SHARES * MOST_BYTES) as u32 <= CALLERS_BUFFERS.end);

/// The user's code, and a control: the same code on an input that is not masked.
pub fn targets(image: &Image, options: &Options) -> Result<[Target; 2]> {
    let fixed = &options.setting.fixed_key;
    let input = if options.flash { FLASH_BUFFER.start } else { INPUT };
    Foreign::new(image, fixed, input)?.check_that_it_returns(image)?;
    let name = image.path.file_stem().unwrap_or_default().to_string_lossy();
    let target = |suffix: Option<&str>, masking, claims| {
        let fixed = fixed.clone();
        let job = move |image: &_| Foreign::new(image, &fixed, input);
        let words = ["elf", &name].into_iter().chain(suffix);
        Target { masking, ..Target::new(words, Program::new(&*name, ""), claims, job) }
    };
    let asked = |is_asked, tests| if is_asked { tests } else { Tests::NONE };
    let clean = Tests::first_order(options.channels.as_deref().unwrap_or(&Channel::ALL))
        .and(asked(options.pairs, ANY_PAIR))
        .and(asked(options.interrupts, INTERRUPTS));
    Ok([
        target(None, Masking::Fresh, Claims::clean(clean)),
        target(Some("bare-input"), Masking::BareInputs, Claims::control(VALUES)),
    ])
}

struct Foreign {
    /// Where the input lies.
    input: u32,
    shares: usize,
    fixed_input: Vec<u8>,
    output_len: usize,
    /// What the first trace of the fixed class gave.
    fixed_output: OnceLock<Vec<u8>>,
}

impl Foreign {
    fn new(image: &Image, fixed: &Pattern, input: u32) -> Result<Self> {
        let symbol = |name| {
            let path = image.path.display();
            image.symbol(name).with_context(|| {
                format!("{path} does not export `{name}`; docs/lab.md describes the entry point")
            })
        };
        let (_, sizes) = (symbol(ENTRY)?, symbol(SIZES)?);
        let [shares, input_len, output_len] =
            [0, 4, 8].map(|at| image.word(sizes.wrapping_add(at)) as usize);
        ensure!(
            (1..=MOST_SHARES).contains(&shares)
                && (1..=MOST_BYTES).contains(&input_len)
                && output_len <= MOST_BYTES,
            "`{SIZES}` gives {shares} shares, {input_len} bytes of input and {output_len} of output; \
             the lab takes 1 to {MOST_SHARES} shares, 1 to {MOST_BYTES} bytes of input, and as many \
             of output or none"
        );
        ensure!(
            input == INPUT || shares * input_len <= FLASH_BUFFER.len(),
            "`--flash` takes up to {} bytes of input, in all shares together",
            FLASH_BUFFER.len()
        );
        let fixed_input = fixed.repeat(input_len);
        Ok(Self { input, shares, fixed_input, output_len, fixed_output: OnceLock::new() })
    }

    /// Recording an endless call would fill the memory, so the emulator alone tries it first.
    fn check_that_it_returns(&self, image: &Image) -> Result<()> {
        let inputs = &mut Inputs::new(Seed::First as u32, Class::Fixed, 0, Masking::Fresh);
        let machine = Machine::new(image)?;
        machine.bus.store(self.input, &self.inputs(inputs).concat());
        machine.bus.set_masks(inputs.masks());
        Cost::of_foreign_call(&machine, ENTRY, &[self.input, OUTPUT, POOL]).map(drop)
    }
}

impl Job for Foreign {
    fn calls(&self) -> Vec<Call> {
        vec![Call {
            inputs: vec![Buffer { address: self.input, len: self.shares * self.fixed_input.len() }],
            outputs: vec![Buffer { address: OUTPUT, len: self.shares * self.output_len }],
            ..Call::new(ENTRY, &[self.input, OUTPUT, POOL])
        }]
    }

    fn inputs(&self, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let secret = inputs.secret(self.fixed_input.clone());
        vec![inputs.share(&secret, secret.len(), self.shares)]
    }

    fn secrets(&self, inputs: &[Vec<u8>], outputs: &[Vec<u8>]) -> Vec<(&'static str, Vec<u8>)> {
        let join = |shared: &[u8], len: usize| unshare(shared, len.max(1), self.shares);
        let input = join(&inputs[0], self.fixed_input.len());
        vec![("input", input), ("output", join(&outputs[0], self.output_len))]
    }

    /// The right output is unknown, but it cannot depend on the masks.
    fn check(&self, class: Class, _: &[Vec<u8>], outputs: &[Vec<u8>]) -> Result<()> {
        if class == Class::Fixed && self.output_len > 0 {
            let output = unshare(&outputs[0], self.output_len, self.shares);
            ensure!(
                output == *self.fixed_output.get_or_init(|| output.clone()),
                "one input gave two outputs: the masks do not cancel, or `{SIZES}` is wrong"
            );
        }
        Ok(())
    }
}
