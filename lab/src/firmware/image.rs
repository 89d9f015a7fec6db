//! A linked firmware image: its sections, symbols and debug information.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use addr2line::gimli;
use anyhow::{Context, Result};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use rsemu::cpu::arm::v7m::isa::{self, Insn};

pub struct Section {
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Section {
    pub fn end(&self) -> u32 {
        self.address + self.bytes.len() as u32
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
    pub code: Section,
    pub constants: Section,
    pub statics: Section,
    functions: HashMap<String, u32>,
    elf: Vec<u8>,
}

impl Image {
    pub fn load(path: &Path) -> Result<Self> {
        let elf = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let file = object::File::parse(&*elf)?;
        let section = |name| -> Result<Section> {
            let Some(section) = file.section_by_name(name) else {
                return Ok(Section { address: 0, bytes: Vec::new() });
            };
            let mut bytes = section.data()?.to_vec();
            bytes.resize(section.size() as usize, 0);
            Ok(Section { address: section.address() as u32, bytes })
        };
        let functions = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        // The low bit of a function's address only marks Thumb code.
        let functions = functions.map(|it| Ok((it.name()?.into(), it.address() as u32 & !1)));
        Ok(Self {
            path: path.into(),
            code: section(".text")?,
            constants: section(".rodata")?,
            statics: section(".data")?,
            functions: functions.collect::<Result<_>>()?,
            elf,
        })
    }

    /// Bytes of code and constants.
    pub fn rom(&self) -> usize {
        self.code.bytes.len() + self.constants.bytes.len()
    }

    pub fn entry(&self, name: &str) -> Result<u32> {
        let address = self.functions.get(name).copied();
        address.with_context(|| format!("{} has no function `{name}`", self.path.display()))
    }

    pub fn instruction(&self, address: u32) -> Insn {
        let [first, second] = self.encoding(address);
        isa::decode(first, second)
    }

    /// An instruction's halfwords. The second is zero if there is only one.
    pub fn encoding(&self, address: u32) -> [u16; 2] {
        let half = |address: u32| {
            let rest = self.code.bytes.get(address.wrapping_sub(self.code.address) as usize..);
            rest.and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u16::from_le_bytes(bytes))
        };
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
                frames.push(Frame { function: self.symbol_before(address), location: None });
            }
            Ok(frames)
        };
        addresses.iter().map(frames_at).collect()
    }

    /// The instruction at `address` and the source lines that led to it, for a report.
    pub fn describe(&self, address: u32) -> Result<String> {
        let mut text = format!("{address:#07x}  {}", self.instruction(address));
        for frame in self.frames(&[address])?.iter().flatten().filter(|it| !it.is_from_core()) {
            let location = frame.location.as_deref().unwrap_or_default();
            text += &format!("\n        in {}  {location}", frame.function);
        }
        Ok(text)
    }

    fn symbol_before(&self, address: u32) -> String {
        let earlier = self.functions.iter().filter(|&(_, &start)| start <= address);
        earlier.max_by_key(|&(name, &start)| (start, name)).map_or("?".into(), |it| readable(it.0))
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
