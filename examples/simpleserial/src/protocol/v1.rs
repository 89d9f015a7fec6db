//! SimpleSerial 1.1: each line is a letter, data in hex, and a newline.

use crate::board;
use crate::target::{Refusal, SEED_LEN, Target};

pub const BAUD: u32 = 38_400;

/// The status that answers `v`, and stands for version 1.1.
const VERSION: u8 = 1;
const SUCCESS: u8 = 0;

const MAX_DATA_LEN: usize = 64;

/// The answer to `w`: each command's letter, its usual length of data, and no flags.
const COMMANDS: [[u8; 3]; 7] = [
    [b'v', 0, 0],
    [b'w', 0, 0],
    [b'y', 0, 0],
    [b'k', 16, 0],
    [b'p', 16, 0],
    [b's', SEED_LEN as u8, 0],
    [b't', 1, 0],
];

/// The status in a `z` line.
#[derive(Clone, Copy)]
enum Failure {
    UnknownCommand = 0x10,
    NotHex = 0x11,
    Length = 0x12,
    Overlong = 0x13,
    NoKey = 0x14,
    Entropy = 0x15,
    Choice = 0x16,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Length => Self::Length,
            Refusal::NoKey => Self::NoKey,
            Refusal::Entropy => Self::Entropy,
            Refusal::Choice => Self::Choice,
        }
    }
}

/// Answers one line.
pub fn serve(target: &mut Target) {
    let mut line = [0; 1 + 2 * MAX_DATA_LEN];
    let status = receive(&mut line).and_then(|(letter, digits)| obey(letter, digits, target));
    send(b'z', &[status.unwrap_or_else(|failure| failure as u8)]);
}

fn obey(letter: u8, digits: &[u8], target: &mut Target) -> Result<u8, Failure> {
    let data = &mut [0; MAX_DATA_LEN][..digits.len() / 2];
    let data = hex::decode_to_slice(digits, data).map(|()| &*data).map_err(|_| Failure::NotHex);
    match letter {
        b'k' => target.set_key(data?)?,
        b's' => target.set_seed(data?)?,
        b't' => target.set_traced(data?)?,
        b'p' => send(b'r', &target.encrypt(data?)?),
        b'v' | b'w' | b'y' if !digits.is_empty() => return Err(Failure::Length),
        b'v' => return Ok(VERSION),
        b'w' => send(b'r', COMMANDS.as_flattened()),
        b'y' => send(b'r', &[COMMANDS.len() as u8]),
        _ => return Err(Failure::UnknownCommand),
    }
    Ok(SUCCESS)
}

/// Reads a whole line, however long, so that the next one starts cleanly.
fn receive(line: &mut [u8]) -> Result<(u8, &[u8]), Failure> {
    let mut len = 0usize;
    loop {
        match board::read_byte() {
            b'\n' | b'\r' if len > 0 => break,
            b'\n' | b'\r' => {}
            // ChipWhisperer's host software opens with a run of these, and no newline. They drop
            // whatever came before, such as a stray byte from the board's reset.
            b'x' => len = 0,
            byte => {
                if let Some(slot) = line.get_mut(len) {
                    *slot = byte;
                }
                len = len.saturating_add(1);
            }
        }
    }
    Ok((line[0], line.get(1..len).ok_or(Failure::Overlong)?))
}

fn send(letter: u8, data: &[u8]) {
    board::write_byte(letter);
    for byte in data {
        for digit in [byte >> 4, byte & 15] {
            board::write_byte(b"0123456789ABCDEF"[usize::from(digit)]);
        }
    }
    board::write_byte(b'\n');
}
