//! The `encrypt_file` example.

use std::fs;
use std::process::{Command, Output};

use aes::Aes128;
use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher};
use catalogue::{Cipher, Variant};
use tempfile::TempDir;

use crate::PROGRAMS;

const KEY: &str = "c0ffee00112233445566778899aabbcc";
const TWEAK_KEY: &str = "0f0e0d0c0b0a09080706050403020100";
/// The counter carries out of its low 64 bits at once.
const IV: &str = "0001020304050607fffffffffffffffe";
const MODES: [&str; 5] = ["ctr", "cbc", "cfb", "ofb", "xts"];

/// The example reads this much at a time for each core that it uses.
const CHUNK: usize = 1 << 20;

/// A folder with the files `plain`, `key` and `xts-key`.
struct Folder(TempDir);

impl Folder {
    fn new(len: usize) -> Self {
        let folder = Self(TempDir::new().unwrap());
        let plain = (0..len as u32).map(|i| (i.wrapping_mul(0x9e37_79b9) >> 24) as u8);
        folder.write("plain", plain.collect::<Vec<_>>());
        folder.write("key", KEY);
        folder.write("xts-key", format!("{KEY}\n{TWEAK_KEY}\n"));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn contents(&self) -> Vec<(String, Vec<u8>)> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names.into_iter().map(|name| (name.clone(), self.read(&name))).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&PROGRAMS["encrypt_file"]);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Returns the output file.
    fn run(&self, direction: &str, input: &str, options: &str) -> Vec<u8> {
        let output = self.command(&format!("{direction} {input} {direction}ed {options}")).output();
        let Output { status, stderr, .. } = output.unwrap();
        assert!(status.success(), "{options}: {}", String::from_utf8_lossy(&stderr));
        self.read(&format!("{direction}ed"))
    }

    /// Returns the ciphertext.
    fn round_trip(&self, options: &str) -> Vec<u8> {
        let ciphertext = self.run("encrypt", "plain", options);
        assert!(self.run("decrypt", "encrypted", options) == self.read("plain"), "{options}");
        ciphertext
    }

    /// The command must fail with `cause`, change no file, and keep the key to itself.
    fn refuses(&self, mut command: Command, cause: &str) {
        self.write("out", "an older output");
        let before = self.contents();
        let Output { status, stderr, .. } = command.output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(1), "{message}");
        assert!(message.contains(cause), "expected `{cause}` in: {message}");
        assert!(!message.contains(&KEY[..6]), "{message}");
        assert!(self.contents() == before, "a file changed: {message}");
    }
}

fn options(mode: &str) -> String {
    let key_file = if mode == "xts" { "xts-key" } else { "key" };
    format!("--mode {mode} --key-file {key_file} --iv {IV}")
}

fn reference(mode: &str, mut bytes: Vec<u8>, sector_len: usize) -> Vec<u8> {
    let [key, tweak_key, iv] =
        [KEY, TWEAK_KEY, IV].map(|text| hex::decode(text).unwrap()[..].try_into().unwrap());
    match mode {
        "ctr" => ctr::Ctr128BE::<Aes128>::new(&key, &iv).apply_keystream(&mut bytes),
        "cbc" => {
            bytes = cbc::Encryptor::<Aes128>::new(&key, &iv).encrypt_padded_vec::<Pkcs7>(&bytes)
        }
        "cfb" => cfb_mode::Encryptor::<Aes128>::new(&key, &iv).encrypt(&mut bytes),
        "ofb" => ofb::Ofb::<Aes128>::new(&key, &iv).apply_keystream(&mut bytes),
        _ => {
            let xts = xts_mode::Xts128::new(Aes128::new(&key), Aes128::new(&tweak_key));
            let (mut rest, mut number) = (&mut bytes[..], u128::from_le_bytes(iv.0));
            while !rest.is_empty() {
                let len = if rest.len() < sector_len + 16 { rest.len() } else { sector_len };
                xts.encrypt_sector(rest.split_off_mut(..len).unwrap(), number.to_le_bytes().into());
                number += 1;
            }
        }
    }
    bytes
}

#[test]
fn aes_matches_rustcrypto_in_every_mode() {
    for len in [0, 16, 31, 4096, 4099, 9000, 2 * CHUNK, 2 * CHUNK + 15, 2 * CHUNK + 16, 17_000_001]
    {
        let folder = Folder::new(len);
        for mode in MODES {
            let expected = reference(mode, folder.read("plain"), 4096);
            assert!(folder.round_trip(&options(mode)) == expected, "{mode}, {len} bytes");
        }
    }
}

#[test]
fn xts_takes_other_sector_sizes() {
    let folder = Folder::new(3 * CHUNK);
    for size in [16, 520, 65536] {
        let ciphertext = folder.round_trip(&format!("{} --sector-size {size}", options("xts")));
        assert!(ciphertext == reference("xts", folder.read("plain"), size), "{size}");
    }
}

/// `openssl enc` has no XTS.
#[test]
#[ignore = "needs the openssl program"]
fn aes_matches_openssl_enc() {
    for (len, key) in
        [(0, KEY.into()), (5, KEY.into()), (3 * CHUNK + 7, KEY.to_owned() + TWEAK_KEY)]
    {
        let folder = Folder::new(len);
        folder.write("key", &key);
        for mode in &MODES[..4] {
            let openssl = Command::new("openssl")
                .current_dir(folder.0.path())
                .args(["enc", &format!("-aes-{}-{mode}", 4 * key.len())])
                .args(["-K", &key, "-iv", IV, "-in", "plain"])
                .output()
                .unwrap();
            assert!(openssl.status.success());
            assert!(folder.round_trip(&options(mode)) == openssl.stdout, "{mode}, {len} bytes");
        }
    }
}

#[test]
fn all_variants_of_a_cipher_agree_and_ciphers_differ() {
    let folder = Folder::new(100);
    let mut seen = Vec::new();
    for cipher in Cipher::ALL {
        let options = format!("{} --cipher {}", options("xts"), cipher.name());
        let expected = folder.round_trip(&options);
        // Files have no use for a defence against glitches.
        let variants = Variant::ALL.iter().filter(|&&it| cipher.has(it) && it != Variant::Checked);
        for variant in variants {
            assert_eq!(folder.round_trip(&format!("{options} --variant {variant}")), expected);
        }
        assert!(!seen.contains(&expected), "{cipher}");
        seen.push(expected);
    }
}

#[test]
fn without_an_iv_a_random_one_leads_the_file() {
    let folder = Folder::new(100);
    let [first, second] = ["--key-file key"; 2].map(|options| folder.round_trip(options));
    assert_ne!(first[..16], second[..16]);
    let explicit = format!("--key-file key --iv {}", hex::encode(&first[..16]));
    assert_eq!(folder.round_trip(&explicit), first[16..]);
}

/// The first release wrote these files. Never write them again.
#[test]
fn files_of_format_version_1_still_open() {
    let files: [(&[u8], _, _); 5] = [
        (include_bytes!("format_1/ctr.bin"), 100, "-k key"),
        (include_bytes!("format_1/cbc.bin"), 100, "-k key -m cbc -c serpent"),
        (include_bytes!("format_1/cfb.bin"), 100, "-k key -m cfb -c rc6"),
        (include_bytes!("format_1/ofb.bin"), 100, "-k key -m ofb -c mars"),
        // Two sectors of the default size, the second with a partial block.
        (include_bytes!("format_1/xts.bin"), 4200, "-k xts-key -m xts -c twofish"),
    ];
    for (file, len, options) in files {
        let folder = Folder::new(len);
        folder.write("stored", file);
        assert_eq!(folder.run("decrypt", "stored", options), folder.read("plain"), "{options}");
        let with_iv = format!("{options} --iv {}", hex::encode(&file[..16]));
        assert_eq!(folder.run("encrypt", "plain", &with_iv), file[16..], "{options}");
    }
}

#[test]
fn it_says_that_it_does_not_authenticate() {
    let folder = Folder::new(1);
    for arguments in ["-h", "--help", "encrypt plain out --key-file key"] {
        let Output { stdout, stderr, .. } = folder.command(arguments).output().unwrap();
        assert!(String::from_utf8([stdout, stderr].concat()).unwrap().contains("not authenticate"));
    }
}

#[test]
fn key_files_may_be_saved_in_many_ways() {
    let folder = Folder::new(20);
    let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{KEY}\r\n").encode_utf16().flat_map(unit).collect()
    };
    for text in [
        KEY.to_uppercase().into_bytes(),
        format!("\u{feff}{KEY}\r\n\r\n").into_bytes(),
        " C0 ff Ee 00\t11223344\r\n5566\u{a0}7788\r99aa\nbbcc ".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        folder.write("key", text);
        let ciphertext = folder.run("encrypt", "plain", &options("ctr"));
        assert_eq!(ciphertext, reference("ctr", folder.read("plain"), 0));
    }
}

#[test]
fn a_bad_key_file_is_named_with_its_cause() {
    let folder = Folder::new(20);
    let cases: [(Vec<u8>, _); 10] = [
        (" \r\n".into(), "has no hex digits"),
        (format!("0x{KEY}").into(), "a 0x prefix at line 1, column 1"),
        (format!("{KEY}\n00 1g").into(), "a letter beyond F at line 2, column 5"),
        (format!("{KEY}:00").into(), "punctuation at line 1, column 33"),
        (format!("{KEY} 1 2").into(), "an odd number of digits at line 1, column 34"),
        (format!("{KEY}\u{200b}").into(), "a non-ASCII character"),
        (format!("{KEY}\u{1a}").into(), "a control character"),
        (hex::decode(KEY).unwrap(), "is not UTF-8 text"),
        (KEY.repeat(1000).into(), "too long for a key"),
        (format!("{KEY}00").into(), "but was given 17 bytes"),
    ];
    for (text, cause) in cases {
        folder.write("key", text);
        folder.refuses(folder.command("encrypt plain out --key-file key"), cause);
    }
}

#[test]
fn errors_leave_every_file_as_it_was() {
    let folder = Folder::new(15);
    folder.write("zeros", vec![0; 3 * CHUNK]);
    folder.write("twice", KEY.repeat(2));
    for (arguments, cause) in [
        ("decrypt zeros out -k key -m cbc", "bad padding"),
        ("decrypt zeros new -k key -m cbc", "bad padding"),
        (&format!("decrypt plain out -k key -m cbc --iv {IV}"), "whole 16-byte blocks"),
        ("decrypt plain out -k key", "the 16-byte IV"),
        ("encrypt plain out -k key --iv 00", "the IV has 1 bytes, but needs 16"),
        ("encrypt plain out -k xts-key -m xts", "but was given 15 bytes"),
        ("encrypt zeros out -k twice -m xts", "two different keys"),
        ("encrypt zeros out -k key -m xts", "each half of an XTS key"),
        ("encrypt plain out -k key -c rc6 -v compact", "compact is for"),
        ("encrypt absent out -k key", "cannot read absent"),
        ("encrypt . out -k key", "cannot read ."),
        (&format!("encrypt plain out -k {KEY}"), "cannot read the key file"),
        ("encrypt plain absent/out -k key", "cannot write absent/out"),
        ("encrypt plain ./plain -k key", "is the input or the key file"),
        ("encrypt plain key -k key", "is the input or the key file"),
        ("encrypt plain . -k key", "not a regular file"),
    ] {
        folder.refuses(folder.command(arguments), cause);
    }
}

/// A limit on file size makes a write fail part-way, as a full disk does.
#[test]
#[cfg(unix)]
fn a_failed_write_leaves_every_file_as_it_was() {
    let folder = Folder::new(CHUNK);
    let mut shell = Command::new("sh");
    shell.current_dir(folder.0.path());
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$0" encrypt plain out -k key"#]);
    shell.arg(&PROGRAMS["encrypt_file"]);
    folder.refuses(shell, "cannot write");
}

/// No thread can have a stack as large as the address space.
#[test]
#[cfg(target_pointer_width = "64")]
fn it_goes_on_when_no_thread_will_start() {
    let folder = Folder::new(3 * CHUNK + 5);
    for mode in ["ctr", "xts"] {
        let mut command = folder.command(&format!("encrypt plain out {}", options(mode)));
        let output = command.env("RUST_MIN_STACK", (1u64 << 60).to_string()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(folder.read("out") == folder.run("encrypt", "plain", &options(mode)), "{mode}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_stays_under_32_mib() {
    use std::io::{self, Read};
    use std::process::Stdio;

    const LEN: u64 = 80 << 20;
    let folder = Folder::new(0);
    for mode in ["ctr", "cbc", "xts"] {
        let mut command = folder.command(&format!("encrypt /dev/stdin out {}", options(mode)));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        io::copy(&mut io::repeat(1).take(LEN), child.stdin.as_mut().unwrap()).unwrap();

        // The program is still alive, waiting for the end of its input.
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        assert!(child.wait().unwrap().success());
        assert!(peak.parse::<u32>().unwrap() < 32 << 10, "{mode}: {peak} KiB");
        assert!(fs::metadata(folder.0.path().join("out")).unwrap().len() >= LEN);
    }
}
