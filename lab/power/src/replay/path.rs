//! The instructions that a trace executes, and their source lines.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::successors;

use emulator::firmware::Image;
use rustc_hash::FxHashMap;

/// An instruction, as reached through one chain of calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    address: u32,
    /// The number of the call that it is in, if any.
    caller: Option<u32>,
}

/// A site, for a reader.
#[derive(Clone)]
pub struct Place {
    pub instruction: String,
    /// Functions and lines, from the innermost inlined one to the entry point.
    pub lines: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.instruction, self.lines)
    }
}

#[derive(Default)]
pub struct Path {
    steps: Vec<Site>,
    /// The sites that make calls, each once.
    calls: Vec<Site>,
    numbers: FxHashMap<Site, u32>,
    /// The return address and the number of each call that is under way.
    open: Vec<(u32, u32)>,
}

impl Path {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn site(&self, step: u32) -> Site {
        self.steps[step as usize]
    }

    /// Adds an instruction, with its return address if it is a call.
    pub fn push(&mut self, address: u32, returns_to: Option<u32>) {
        self.open.pop_if(|&mut (end, _)| end == address);
        let site = Site { address, caller: self.open.last().map(|&(_, call)| call) };
        self.steps.push(site);
        if let Some(end) = returns_to {
            let number = self.numbers.entry(site).or_insert_with(|| {
                self.calls.push(site);
                self.calls.len() as u32 - 1
            });
            self.open.push((end, *number));
        }
    }

    pub fn places(
        &self,
        image: &Image,
        sites: impl IntoIterator<Item = Site>,
    ) -> FxHashMap<Site, Place> {
        let sites: BTreeSet<_> = sites.into_iter().collect();
        let chain = |site| {
            let outwards = |site: &Site| site.caller.map(|call| self.calls[call as usize]);
            successors(Some(site), outwards).map(|site| site.address)
        };
        let addresses: BTreeSet<_> = sites.iter().copied().flat_map(chain).collect();
        let addresses = Vec::from_iter(addresses);
        let lines: FxHashMap<_, _> = addresses.iter().zip(image.source_lines(&addresses)).collect();
        let place = |site: Site| Place {
            instruction: image.disassemble(site.address),
            lines: chain(site).map(|address| lines[&address].as_str()).collect(),
        };
        sites.into_iter().map(|site| (site, place(site))).collect()
    }

    pub fn place(&self, image: &Image, step: u32) -> Place {
        let site = self.site(step);
        self.places(image, [site])[&site].clone()
    }
}
