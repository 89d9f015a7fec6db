//! The loops in which the trials spend their time.

use multiversion::multiversion;

use super::{Cpu, Halt};

pub const LANES: usize = 64;

impl Cpu<'_, 1> {
    /// Counts `step` up to `due`, or until it jumps to a `watched` address, traps or halts.
    #[inline(never)]
    pub fn run_alone(&mut self, step: &mut usize, due: usize, watched: &[u32]) -> Option<Halt> {
        run(self, step, due, watched)
    }
}

impl Cpu<'_, LANES> {
    /// The same for all lanes.
    pub fn run_together(&mut self, step: &mut usize, due: usize, watched: &[u32]) -> Option<Halt> {
        on_vectors(self, step, due, watched)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn on_vectors(
    cpu: &mut Cpu<'_, LANES>,
    step: &mut usize,
    due: usize,
    watched: &[u32],
) -> Option<Halt> {
    run(cpu, step, due, watched)
}

#[inline(always)]
fn run<const N: usize>(
    cpu: &mut Cpu<N>,
    step: &mut usize,
    due: usize,
    watched: &[u32],
) -> Option<Halt> {
    loop {
        *step += cpu.run_plain(due.saturating_sub(*step));
        if *step >= due {
            return None;
        }
        let from = cpu.pc;
        if let Err(halt) = cpu.step() {
            return Some(halt);
        }
        *step += 1;
        if !cpu.trapped.is_empty() || cpu.pc.wrapping_sub(from) > 4 && watched.contains(&cpu.pc) {
            return None;
        }
    }
}
