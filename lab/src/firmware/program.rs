//! The source of each firmware image.

use crate::subject::Subject;

/// Which methods of a cipher an image links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// `with_key`, `encrypt` and `decrypt`.
    OneBlock,
    /// The same, and the batch methods.
    Batch,
    /// `with_key_shares` and the four methods that take shares.
    Shares,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    pub name: String,
    body: String,
}

impl Program {
    pub fn new(name: impl Into<String>, body: impl Into<String>) -> Self {
        Self { name: name.into(), body: body.into() }
    }

    pub fn cipher(subject: Subject, interface: Interface) -> Self {
        let bytes = format!("[u8; {}]", subject.block);
        let (setup, block, owner, suffix) = match interface {
            Interface::Shares => (
                "|key, pool| Cipher::with_key_shares(split(key), pool)",
                format!("[{bytes}; {}]", subject.variant.shares()),
                "Cipher",
                "_shares",
            ),
            _ if subject.variant.is_masked() => {
                ("|key, pool| Cipher::with_key(key, pool)", bytes, "BlockCipher", "")
            }
            _ => ("|key, _| Cipher::with_key(key)", bytes, "BlockCipher", ""),
        };
        let [encrypt, decrypt] = ["encrypt", "decrypt"].map(|it| format!("{owner}::{it}{suffix}"));
        let mut body = format!("setup!({}, {setup});\n", subject.rust_type("Pool"));
        body += &format!("one_block!({block}, {encrypt}, {decrypt});\n");
        if interface != Interface::OneBlock {
            body += &format!("batch!({block}, {encrypt}_batch, {decrypt}_batch);\n");
        }
        let kind = ["", "-batch", "-shares"][interface as usize];
        Self::new(subject.tags().join("-") + kind, body)
    }

    pub(super) fn source(&self) -> String {
        let prelude = "#![no_std]\n#![no_main]\n\n\
                       use firmware::{aes_finalists::*, *};\n\n";
        format!("{prelude}{}", self.body)
    }
}
