//! An image as the campaign needs it: on a board, with its functions by name.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use emulator::firmware::{Contents, Image};
use emulator::machine::BUFFERS;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Endianness, Object, ObjectSymbol, SymbolKind, elf};

use super::cpu::{Access, Board};

/// A function that the lab calls has its arguments at the start, and its stack at the end.
pub const SCRATCH: Range<u32> = BUFFERS..BUFFERS + (64 << 10);

pub struct Symbol {
    /// Demangled, and without its hash.
    pub name: String,
    pub address: u32,
    pub is_function: bool,
}

pub struct Program<'i> {
    pub image: &'i Image,
    symbols: Vec<Symbol>,
    /// What a programmer writes to flash: also the statics' first values, which start-up copies.
    segments: Vec<(u32, Vec<u8>)>,
}

impl<'i> Program<'i> {
    pub fn new(image: &'i Image) -> Result<Self> {
        let bytes = fs::read(&image.path)?;
        let file = ElfFile32::<Endianness>::parse(&*bytes)?;
        let path = image.path.display();
        ensure!(file.architecture() == object::Architecture::Arm, "{path} is not for a Cortex-M");
        let symbols = file.symbols().filter(|it| !it.is_undefined()).map(|it| {
            let is_function = it.kind() == SymbolKind::Text;
            let name = format!("{:#}", rustc_demangle::demangle(it.name()?));
            // The low bit of a function's address only marks Thumb code.
            Ok(Symbol { name, address: it.address() as u32 & !u32::from(is_function), is_function })
        });
        let endian = file.endian();
        let loaded =
            file.elf_program_headers().iter().filter(|it| it.p_type(endian) == elf::PT_LOAD);
        let segments = loaded.map(|it| {
            let data =
                it.data(endian, &*bytes).ok().with_context(|| format!("{path} is cut short"))?;
            Ok((it.p_paddr(endian), data.to_vec()))
        });
        Ok(Self {
            image,
            symbols: symbols.collect::<Result<_>>()?,
            segments: segments.collect::<Result<_>>()?,
        })
    }

    /// The addresses of the functions whose names are wanted.
    pub fn functions(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<u32> {
        let wanted = self.symbols.iter().filter(|it| it.is_function && is_wanted(&it.name));
        wanted.map(|it| it.address).collect()
    }

    /// An address such as `0x8000`, or a symbol by its whole path or the end of it.
    pub fn locate(&self, place: &str) -> Result<u32> {
        if let Some(digits) = place.strip_prefix("0x") {
            let address = u32::from_str_radix(&digits.replace('_', ""), 16);
            return address.with_context(|| format!("`{place}` is no address"));
        }
        let ends_so =
            |it: &&Symbol| it.name.strip_suffix(place).is_some_and(|it| it.ends_with("::"));
        let mut found: Vec<_> = self.symbols.iter().filter(|it| it.name == place).collect();
        if found.is_empty() {
            found.extend(self.symbols.iter().filter(ends_so));
        }
        match found[..] {
            [symbol] => Ok(symbol.address),
            [] => bail!(
                "{} has no symbol `{place}`; a function needs `#[inline(never)]` to keep one",
                self.image.path.display()
            ),
            _ => {
                let names: Vec<_> = found.iter().map(|it| it.name.as_str()).collect();
                bail!("`{place}` may be any of {}", names.join(", "))
            }
        }
    }

    /// The first two words of the vector table: the stack pointer, and where the code starts.
    pub fn reset(&self) -> Result<(Range<u32>, u32)> {
        const MOST_RAM: u32 = 4 << 20;
        let in_flash = self.image.sections.iter().filter(|it| it.contents != Contents::Statics);
        let table = in_flash.filter(|it| !it.bytes.is_empty()).map(|it| it.address).min();
        let [stack, start] = [0, 4].map(|at| self.image.word(table.unwrap_or(0) + at));
        ensure!(
            start & 1 == 1 && self.image.code().contains(&(start - 1)) && stack > 0,
            "{} does not begin with a vector table; name a function with `--entry`",
            self.image.path.display()
        );
        // RAM starts at a round address, unless the linker script says where.
        let bottom = self.locate("_ram_start").unwrap_or((stack - 1) & 0xff00_0000).min(stack);
        Ok((bottom.max(stack.saturating_sub(MOST_RAM))..stack, start - 1))
    }

    /// The image in memory, beside `ram`. A run ends where it panics.
    pub fn board(&self, ram: Range<u32>) -> Board {
        let mut board = Board::default();
        board.add(ram, Access::Writable);
        for section in self.image.sections.iter().filter(|it| it.contents == Contents::Statics) {
            board.add(section.address..section.end(), Access::Writable);
            board.load(section.address, &section.bytes);
        }
        for (address, bytes) in &self.segments {
            board.load(*address, bytes);
        }
        board.decode(self.image.code(), |address| self.image.encoding(address));
        for address in self.functions(|name| name.starts_with("core::panicking::")) {
            board.end_at(address);
        }
        board
    }
}
