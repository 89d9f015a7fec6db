//! SimpleSerial 1.1: each line is a letter, data in hex, and a newline.

use crate::board;

/// The answer to `v` that stands for version 1.1.
pub const VERSION: u8 = 1;

pub const MAX_DATA_LEN: usize = 64;

pub enum Command<'a> {
    Key(&'a [u8]),
    Encrypt([u8; 16]),
    Version,
}

/// The status in a `z` line.
#[derive(Clone, Copy)]
pub enum Failure {
    UnknownCommand = 0x10,
    NotHex = 0x11,
    Length = 0x12,
    Overlong = 0x13,
    NoKey = 0x14,
    Entropy = 0x15,
}

/// Reads a whole line, however long, so that the next one starts cleanly.
pub fn receive(buffer: &mut [u8; MAX_DATA_LEN]) -> Result<Command<'_>, Failure> {
    let mut line = [0; 1 + 2 * MAX_DATA_LEN];
    let mut len = 0usize;
    loop {
        match board::read_byte() {
            b'\n' | b'\r' if len > 0 => break,
            b'\n' | b'\r' => {}
            // ChipWhisperer's host software opens with a run of these, and no newline.
            b'x' if len == 0 => {}
            byte => {
                if let Some(slot) = line.get_mut(len) {
                    *slot = byte;
                }
                len = len.saturating_add(1);
            }
        }
    }

    let digits = line.get(1..len).ok_or(Failure::Overlong)?;
    let data = &mut buffer[..digits.len() / 2];
    let data = hex::decode_to_slice(digits, data).map(|()| &*data).map_err(|_| Failure::NotHex);
    match line[0] {
        b'k' => Ok(Command::Key(data?)),
        b'p' => data?.try_into().map(Command::Encrypt).map_err(|_| Failure::Length),
        b'v' if digits.is_empty() => Ok(Command::Version),
        b'v' => Err(Failure::Length),
        _ => Err(Failure::UnknownCommand),
    }
}

pub fn send(letter: u8, data: &[u8]) {
    board::write_byte(letter);
    for byte in data {
        for digit in [byte >> 4, byte & 15] {
            board::write_byte(b"0123456789ABCDEF"[usize::from(digit)]);
        }
    }
    board::write_byte(b'\n');
}
