//! A linked firmware image: its sections, symbols and debug information.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use addr2line::gimli;
use anyhow::{Context, Result, ensure};
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, SectionFlags};
use rsemu::cpu::arm::v7m::isa::{self, Insn};

use super::{Processor, blocks};

/// No Cortex-M has more memory in one piece.
const LARGEST_SECTION: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    Code,
    Constants,
    Statics,
}

pub struct Section {
    pub contents: Contents,
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Section {
    pub fn end(&self) -> u32 {
        self.address.saturating_add(self.bytes.len() as u32)
    }
}

/// One function on the way to an instruction. All but the outermost were inlined.
pub struct Frame {
    pub function: String,
    /// File and line, where they are known.
    pub location: Option<String>,
}

pub struct Image {
    pub path: PathBuf,
    pub processor: Processor,
    /// Those that take up memory, the code first.
    pub sections: Vec<Section>,
    /// The assembly blocks that the pair test leaves out, in order.
    pub blocks: Vec<Range<u32>>,
    /// Functions, and whatever else is exported.
    symbols: HashMap<String, u32>,
    elf: Vec<u8>,
}

impl Image {
    pub fn load(path: &Path) -> Result<Self> {
        let elf = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let name = path.display();
        let file = object::File::parse(&*elf).with_context(|| format!("{name} is no ELF file"))?;
        let processor = Processor::of(&file)
            .with_context(|| format!("{name} is not for a little-endian Cortex-M or RV32 core"))?;
        ensure!(file.kind() == ObjectKind::Executable, "{name} is not a linked executable");

        let mut sections = Vec::new();
        for section in file.sections() {
            let SectionFlags::Elf { sh_flags } = section.flags() else { continue };
            let has = |flag| sh_flags & u64::from(flag) != 0;
            let contents = match (has(SHF_ALLOC), has(SHF_WRITE), has(SHF_EXECINSTR)) {
                (false, ..) => continue,
                (_, true, _) => Contents::Statics,
                (_, _, true) => Contents::Code,
                _ => Contents::Constants,
            };
            ensure!(section.size() <= LARGEST_SECTION, "{name} has a section of over 64 MiB");
            let mut bytes = section.data()?.to_vec();
            bytes.resize(section.size() as usize, 0);
            sections.push(Section { contents, address: section.address() as u32, bytes });
        }
        sections.sort_by_key(|section| section.contents);

        let records =
            file.section_by_name(blocks::SECTION).map_or(Ok(&[][..]), |it| it.data())?.to_vec();
        let is_wanted = |it: &object::Symbol| {
            it.kind() == object::SymbolKind::Text || (it.is_global() && !it.is_undefined())
        };
        let symbols = file.symbols().filter(is_wanted);
        let symbols = symbols.map(|it| Ok((it.name()?.into(), it.address() as u32)));
        let symbols = symbols.collect::<Result<_>>()?;
        let image =
            Self { path: path.into(), processor, sections, blocks: Vec::new(), symbols, elf };
        Ok(Self { blocks: blocks::of(&image, &records), ..image })
    }

    /// An image with one function and no file, for tests.
    pub fn of_function(name: &str, processor: Processor, code: &[u16]) -> Self {
        let (address, bytes) = (0x1000, code.iter().flat_map(|it| it.to_le_bytes()).collect());
        let sections = vec![Section { contents: Contents::Code, address, bytes }];
        let symbols = [(name.into(), address)].into();
        Self {
            path: name.into(),
            processor,
            sections,
            blocks: Vec::new(),
            symbols,
            elf: Vec::new(),
        }
    }

    /// Adds zeros that the board has and the file lacks. Where they overlap a section, that counts.
    pub fn add_memory(&mut self, contents: Contents, address: u32, len: usize) -> &mut [u8] {
        let last = self.sections.len();
        self.sections.push(Section { contents, address, bytes: vec![0; len] });
        &mut self.sections[last].bytes
    }

    /// Bytes of code and constants.
    pub fn rom(&self) -> usize {
        self.size(Contents::Code) + self.size(Contents::Constants)
    }

    pub fn size(&self, contents: Contents) -> usize {
        self.sections.iter().filter(|it| it.contents == contents).map(|it| it.bytes.len()).sum()
    }

    /// From the first instruction to the last.
    pub fn code(&self) -> Range<u32> {
        let code = || self.sections.iter().filter(|it| it.contents == Contents::Code);
        code().map(|it| it.address).min().unwrap_or(0)..code().map(Section::end).max().unwrap_or(0)
    }

    /// What an address holds at first, or zero.
    pub fn byte(&self, address: u32) -> u8 {
        let within =
            |it: &Section| it.bytes.get(address.wrapping_sub(it.address) as usize).copied();
        self.sections.iter().find_map(within).unwrap_or(0)
    }

    pub fn word(&self, address: u32) -> u32 {
        u32::from_le_bytes([0, 1, 2, 3].map(|offset| self.byte(address.wrapping_add(offset))))
    }

    pub fn block_at(&self, address: u32) -> Option<&Range<u32>> {
        let next = self.blocks.partition_point(|block| block.end <= address);
        self.blocks.get(next).filter(|block| block.contains(&address))
    }

    pub fn symbol(&self, name: &str) -> Option<u32> {
        self.symbols.get(name).copied()
    }

    pub fn entry(&self, name: &str) -> Result<u32> {
        // The low bit of a function's address only marks Thumb code.
        let address = self.symbol(name).map(|address| address & !1);
        address.with_context(|| format!("{} has no function `{name}`", self.path.display()))
    }

    /// Of an Arm image.
    pub fn instruction(&self, address: u32) -> Insn {
        let [first, second] = self.encoding(address);
        isa::decode(first, second)
    }

    /// An instruction's halfwords. The second is zero if there is only one.
    pub fn encoding(&self, address: u32) -> [u16; 2] {
        let half = |address| u16::from_le_bytes([self.byte(address), self.byte(address + 1)]);
        [half(address), if isa::is_32bit(half(address)) { half(address + 2) } else { 0 }]
    }

    /// For each address, the functions that it is part of, innermost first.
    pub fn frames(&self, addresses: &[u32]) -> Result<Vec<Vec<Frame>>> {
        let file = object::File::parse(&*self.elf)?;
        let dwarf = gimli::Dwarf::load(|id| {
            let data = file.section_by_name(id.name()).map_or(Ok(&[][..]), |it| it.data());
            data.map(|data| gimli::EndianSlice::new(data, gimli::LittleEndian))
        })?;
        let context = addr2line::Context::from_dwarf(dwarf)?;
        let frames_at = |&address: &u32| {
            let mut frames = Vec::new();
            let mut found = context.find_frames(address.into()).skip_all_loads()?;
            while let Some(frame) = found.next()? {
                let Some(function) = frame.function else { continue };
                let location = frame.location.and_then(|it| it.file.zip(it.line));
                frames.push(Frame {
                    function: readable(&function.raw_name()?),
                    location: location.map(|(file, line)| format!("{file}:{line}")),
                });
            }
            if frames.is_empty() {
                frames.push(self.bare_frame(address));
            }
            Ok(frames)
        };
        addresses.iter().map(frames_at).collect()
    }

    /// The instruction at `address` and the source lines that led to it, for a report.
    pub fn describe(&self, address: u32) -> String {
        self.disassemble(address) + &self.source_lines(&[address]).concat()
    }

    pub fn disassemble(&self, address: u32) -> String {
        let text = if self.processor.is_arm() {
            self.instruction(address).to_string()
        } else {
            self.riscv_text(address)
        };
        format!("{address:#010x}  {text}")
    }

    /// For each address, an indented line for each function that it is part of.
    ///
    /// Debug information that cannot be read must not hide the finding that asks for it.
    pub fn source_lines(&self, addresses: &[u32]) -> Vec<String> {
        let bare = |_| addresses.iter().map(|&address| vec![self.bare_frame(address)]).collect();
        let line = |frame: Frame| {
            let location = frame.location.map(|it| format!("  {it}")).unwrap_or_default();
            format!("\n        in {}{location}", frame.function)
        };
        let lines = |mut frames: Vec<Frame>| {
            let outermost = frames.pop();
            frames.into_iter().filter(|it| !it.is_from_core()).chain(outermost).map(line).collect()
        };
        self.frames(addresses).unwrap_or_else(bare).into_iter().map(lines).collect()
    }

    /// The last symbol at or before `address`.
    fn bare_frame(&self, address: u32) -> Frame {
        let earlier = self.symbols.iter().filter(|&(_, &start)| start & !1 <= address);
        let last = earlier.max_by_key(|&(name, &start)| (start, name));
        Frame { function: last.map_or("?".into(), |it| readable(it.0)), location: None }
    }
}

impl Frame {
    pub fn is_from_core(&self) -> bool {
        self.function.trim_start_matches('<').starts_with("core::")
            || self.location.as_ref().is_some_and(|location| location.contains("library/core/"))
    }
}

fn readable(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol)).replace("aes_finalists::", "")
}
