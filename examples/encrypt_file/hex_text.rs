//! Keys and IVs in hex, as people and editors save them. No message quotes the text.

use std::{fs::File, io::Read, path::Path};

use crate::{Result, cannot};

const MAX_FILE_LEN: usize = 16 << 10;

pub fn read_key(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // The path is left out, in case it is a key that was given in place of a file.
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_LEN as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot("read", Path::new("the key file"), error))?;
    let key = decode_text(&bytes).and_then(|text| parse(&text));
    Ok(key.map_err(|cause| format!("the key file {} {cause}", path.display()))?)
}

pub fn parse_iv(text: &str) -> Result<[u8; 16]> {
    let iv = parse(text).map_err(|cause| format!("the IV {cause}"))?;
    Ok(iv[..].try_into().map_err(|_| format!("the IV has {} bytes, but needs 16", iv.len()))?)
}

/// UTF-8, or after a byte order mark UTF-16, which Windows PowerShell writes.
fn decode_text(bytes: &[u8]) -> Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit))).ok(),
        _ => None,
    };
    let text = match bytes {
        _ if bytes.len() > MAX_FILE_LEN => Err("is over 16 KiB, too long for a key")?,
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).ok().map(String::from),
    };
    let text = text.filter(|text| !text.contains('\0'));
    Ok(text.ok_or("is not UTF-8 text; write a binary key as hex, for example with `xxd -p`")?)
}

fn parse(text: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let mut column = 1;
        for group in line.split(char::is_whitespace) {
            let fault = match group.find(|c: char| !c.is_ascii_hexdigit()) {
                _ if group.starts_with("0x") || group.starts_with("0X") => Some(("a 0x prefix", 0)),
                Some(index) => Some((describe(&group[index..]), index)),
                // "1 2" could be one byte or two.
                None if group.len() % 2 == 1 => Some(("an odd number of digits", 0)),
                None => None,
            };
            if let Some((fault, index)) = fault {
                Err(format!(
                    "has {fault} at line {number}, column {}; \
                     write two hex digits for each byte, and nothing else but white space",
                    column + index,
                ))?;
            }
            bytes.extend(hex::decode(group).expect("the digits were checked"));
            column += group.len() + 1;
        }
    }
    if bytes.is_empty() { Err("has no hex digits")? } else { Ok(bytes) }
}

fn describe(rest: &str) -> &'static str {
    match rest.as_bytes()[0] {
        byte if byte.is_ascii_alphabetic() => "a letter beyond F",
        byte if byte.is_ascii_punctuation() => "punctuation",
        byte if byte.is_ascii() => "a control character",
        _ => "a non-ASCII character",
    }
}
