//! SimpleSerial 2.1: packets with a CRC, stuffed by COBS and ended by a zero byte.
//!
//! A request is `command, subcommand, length, data, CRC`. A reply has no subcommand.

use crc::{Algorithm, Crc, NoTable};

use crate::target::{Refusal, Target};
use crate::{Block, board};

pub const BAUD: u32 = 230_400;

/// The answer to `v` that stands for version 2.1.
const VERSION: u8 = 3;
const SUCCESS: u8 = 0;

/// The longest stuffed packet: 249 bytes of data, four around them, and one that COBS adds.
const MAX_FRAME_LEN: usize = 254;

/// The command of ChipWhisperer's AES firmware, and its subcommands.
const CIPHER: u8 = 1;
const ENCRYPT: u8 = 1;
const SET_KEY: u8 = 2;
const SET_KEY_AND_ENCRYPT: u8 = SET_KEY | ENCRYPT;

/// The answer to `w`.
const COMMANDS: [u8; 5] = [b'v', b'w', CIPHER, b's', b't'];

const CRC: Crc<u8, NoTable> = Crc::<u8, NoTable>::new(&Algorithm {
    width: 8,
    poly: 0x4d,
    init: 0,
    refin: false,
    refout: false,
    xorout: 0,
    check: 0xc3,
    residue: 0,
});

/// The status in an `e` packet. The protocol defines the first four.
enum Failure {
    UnknownCommand = 1,
    Crc = 2,
    Length = 4,
    Stuffing = 5,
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

struct Request<'a> {
    command: u8,
    subcommand: u8,
    data: &'a [u8],
}

/// Answers one packet.
pub fn serve(target: &mut Target) {
    let mut frame = [0; MAX_FRAME_LEN];
    let outcome = receive(&mut frame).and_then(parse).and_then(|request| obey(request, target));
    send(b'e', &[outcome.map_or_else(|failure| failure as u8, |()| SUCCESS)]);
}

fn obey(request: Request, target: &mut Target) -> Result<(), Failure> {
    let Request { command, subcommand, data } = request;
    match (command, subcommand) {
        (CIPHER, SET_KEY) => target.set_key(data)?,
        (CIPHER, ENCRYPT) => send(b'r', &target.encrypt(data)?),
        (CIPHER, SET_KEY_AND_ENCRYPT) => {
            let (key, block): (_, &Block) = data.split_last_chunk().ok_or(Failure::Length)?;
            target.set_key(key)?;
            send(b'r', &target.encrypt(block)?);
        }
        (b's', _) => target.set_seed(data)?,
        (b't', _) => target.set_traced(data)?,
        (b'v' | b'w', _) if !data.is_empty() => return Err(Failure::Length),
        (b'v', _) => send(b'r', &[VERSION]),
        (b'w', _) => send(b'r', &COMMANDS),
        _ => return Err(Failure::UnknownCommand),
    }
    Ok(())
}

/// Reads a whole frame, however long, so that the next one starts cleanly.
fn receive(frame: &mut [u8]) -> Result<&mut [u8], Failure> {
    let mut len = 0usize;
    loop {
        match board::read_byte() {
            0 if len > 0 => return frame.get_mut(..len).ok_or(Failure::Length),
            // The host sends bare zeros to resynchronise.
            0 => {}
            byte => {
                if let Some(slot) = frame.get_mut(len) {
                    *slot = byte;
                }
                len = len.saturating_add(1);
            }
        }
    }
}

fn parse(frame: &mut [u8]) -> Result<Request<'_>, Failure> {
    let len = cobs::decode_in_place(frame).map_err(|_| Failure::Stuffing)?;
    let [command, subcommand, data_len, ref data @ .., crc] = frame[..len] else {
        return Err(Failure::Length);
    };
    if data.len() != usize::from(data_len) {
        return Err(Failure::Length);
    }
    if crc != CRC.checksum(&frame[..len - 1]) {
        return Err(Failure::Crc);
    }
    Ok(Request { command, subcommand, data })
}

/// Sends at most a block of data.
fn send(command: u8, data: &[u8]) {
    const MAX_LEN: usize = size_of::<Block>() + 3;
    let end = 2 + data.len();
    let mut packet = [0; MAX_LEN];
    packet[..2].copy_from_slice(&[command, data.len() as u8]);
    packet[2..end].copy_from_slice(data);
    packet[end] = CRC.checksum(&packet[..end]);

    let mut frame = [0; cobs::max_encoding_length(MAX_LEN)];
    let len = cobs::encode(&packet[..=end], &mut frame);
    frame[..len].iter().copied().for_each(board::write_byte);
    board::write_byte(0);
}
