//! The memory of `N` trials, which share the pages that none of them has written to.

use super::board::{Access, Board, PAGE_WORDS, PERIPHERALS};
use super::row::Row;

const UNTOUCHED: u32 = u32::MAX;

/// Why a transfer ends a trial.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Trap {
    BusFault,
    Guarded,
}

#[derive(Clone)]
pub struct Memory<'b, const N: usize> {
    pub board: &'b Board,
    /// For the board's first pages, where their copies begin in `rows`.
    pages: Vec<u32>,
    rows: Vec<Row<N>>,
    /// The bytes that each lane has written to the board's port.
    pub sent: [Vec<u8>; N],
}

impl<'b, const N: usize> Memory<'b, N> {
    pub fn new(board: &'b Board) -> Self {
        Self { board, pages: Vec::new(), rows: Vec::new(), sent: [const { Vec::new() }; N] }
    }

    /// `M` copies of one lane.
    pub fn copies<const M: usize>(&self, lane: usize) -> Memory<'b, M> {
        Memory {
            board: self.board,
            pages: self.pages.clone(),
            rows: self.rows.iter().map(|row| Row::all(row.0[lane])).collect(),
            sent: std::array::from_fn(|_| self.sent[lane].clone()),
        }
    }

    /// Makes one lane hold what `other` does.
    pub fn adopt(&mut self, lane: usize, other: &Memory<1>) {
        for page in 0..self.pages.len().max(other.pages.len()) {
            let first = page * PAGE_WORDS;
            if self.copy_of(first).or(other.copy_of(first)).is_some() {
                for index in first..first + PAGE_WORDS {
                    self.row_mut(index).0[lane] = other.row(index).0[0];
                }
            }
        }
        self.sent[lane].clone_from(&other.sent[0]);
    }

    /// Where in `rows` the board's word `index` is, once its page has been written to.
    #[inline(always)]
    fn copy_of(&self, index: usize) -> Option<usize> {
        let first = *self.pages.get(index / PAGE_WORDS).filter(|&&first| first != UNTOUCHED)?;
        Some(first as usize + index % PAGE_WORDS)
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<N> {
        match self.copy_of(index) {
            Some(copy) => self.rows[copy],
            None => Row::all(self.board.words[index]),
        }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut Row<N> {
        let copy = self.copy_of(index).unwrap_or_else(|| self.copy_page(index));
        &mut self.rows[copy]
    }

    #[cold]
    fn copy_page(&mut self, index: usize) -> usize {
        let (page, first) = (index / PAGE_WORDS, self.rows.len());
        self.pages.resize(self.pages.len().max(page + 1), UNTOUCHED);
        self.pages[page] = first as u32;
        let words = &self.board.words[page * PAGE_WORDS..][..PAGE_WORDS];
        self.rows.extend(words.iter().map(|&word| Row::all(word)));
        first + index % PAGE_WORDS
    }

    /// Reads 1, 2 or 4 bytes of one lane, at any alignment.
    pub fn read(&self, lane: usize, address: u32, len: u32) -> Result<u32, Trap> {
        if address % 4 + len > 4 {
            let byte = |at| Ok(self.read(lane, address.wrapping_add(at), 1)? << (8 * at));
            return (0..len).map(byte).sum();
        }
        let Some((index, _)) = self.board.find(address) else {
            return if is_peripheral(address) { Ok(0) } else { Err(Trap::BusFault) };
        };
        let word = self.copy_of(index).map_or(self.board.words[index], |it| self.rows[it].0[lane]);
        Ok(word >> (8 * (address % 4)) & mask(len))
    }

    pub fn write(&mut self, lane: usize, address: u32, len: u32, value: u32) -> Result<(), Trap> {
        if address % 4 + len > 4 {
            let byte = |at| self.write(lane, address.wrapping_add(at), 1, value >> (8 * at));
            return (0..len).try_for_each(byte);
        }
        match self.board.find(address) {
            Some((index, Access::Writable)) => {
                let word = &mut self.row_mut(index).0[lane];
                *word = insert(*word, address, len, value);
                Ok(())
            }
            None if self.is_disabled(lane) && is_peripheral(address) => Ok(()),
            _ if self.board.guarded.contains(&(address & !3)) => Err(Trap::Guarded),
            _ if self.board.port == Some(address) => {
                self.sent[lane].push(value as u8);
                Ok(())
            }
            None if is_peripheral(address) => Ok(()),
            _ => Err(Trap::BusFault),
        }
    }

    fn is_disabled(&self, lane: usize) -> bool {
        self.board.enable.is_some_and(|at| self.read(lane, at, 1).is_ok_and(|bits| bits & 1 == 0))
    }

    /// Changes one lane's bytes from outside, those of flash too.
    pub fn replace(&mut self, lane: usize, start: u32, bytes: &[u8]) {
        for (address, &byte) in (start..).zip(bytes) {
            if let Some((index, _)) = self.board.find(address) {
                let word = &mut self.row_mut(index).0[lane];
                *word = insert(*word, address, 1, byte.into());
            }
        }
    }

    pub fn bytes(&self, lane: usize, start: u32, len: usize) -> Option<Vec<u8>> {
        let byte = |at| self.read(lane, start.wrapping_add(at), 1).ok().map(|byte| byte as u8);
        (0..len as u32).map(byte).collect()
    }
}

#[inline(always)]
pub fn mask(len: u32) -> u32 {
    u32::MAX >> (32 - 8 * len)
}

#[inline(always)]
pub fn insert(word: u32, address: u32, len: u32, value: u32) -> u32 {
    let shift = 8 * (address % 4);
    word & !(mask(len) << shift) | (value & mask(len)) << shift
}

fn is_peripheral(address: u32) -> bool {
    PERIPHERALS.iter().any(|range| range.contains(&address))
}
