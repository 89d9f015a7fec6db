//! Runs the examples as a user would.

mod encrypt_file;
#[cfg(unix)]
mod encrypt_file_outputs;
mod masked_openssl;
mod sealed_stream;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const EXAMPLES: [&str; 7] = [
    "encrypt_file",
    "legacy_rijndael256",
    "mask_your_own",
    "protocols",
    "quickstart",
    "sealed_message",
    "sealed_stream",
];

/// `cargo test` has built them already, but `cargo test --test examples` has not.
static PROGRAMS: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--message-format=json-render-diagnostics"])
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .args(EXAMPLES.map(|name| format!("--example={name}")))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .map(Result::unwrap)
        .filter_map(|artifact| {
            let name = artifact["target"]["name"].as_str()?;
            Some((name.into(), artifact["executable"].as_str()?.into()))
        })
        .collect()
});

fn stdout_of(example: &str) -> String {
    let output = Command::new(&PROGRAMS[example]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn quickstart_prints_twofish_ciphertext() {
    use twofish::cipher::{BlockCipherEncrypt, KeyInit};

    let mut block = (*b"sixteen byte msg").into();
    twofish::Twofish::new(&[0x42; 32].into()).encrypt_block(&mut block);
    assert_eq!(stdout_of("quickstart"), format!("{:02x?}\n", block.0));
}

#[test]
fn sealed_message_opens_and_never_repeats() {
    let [first, second] = ["sealed_message"; 2].map(stdout_of);
    assert!(first.contains("opened: the door code is 1998\n"), "{first}");
    assert_ne!(first[.."sealed: ".len() + 24], second[.."sealed: ".len() + 24]);
}

#[test]
fn legacy_rijndael256_reads_both_formats() {
    assert_eq!(
        stdout_of("legacy_rijndael256"),
        "Written by libmcrypt, with zeros after key and text.\n\
         Written as RijndaelManaged writes, with PKCS#7 padding.\n",
    );
}

#[test]
fn protocols_agree_with_other_software() {
    assert!(stdout_of("protocols").contains("agree with other software"));
}

#[test]
fn mask_your_own_agrees_with_the_plain_rounds() {
    assert!(stdout_of("mask_your_own").contains("[967c2882, d09c4bf6]"));
}
