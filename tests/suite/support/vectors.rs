//! Known answers, in the format `cipher key plaintext ciphertext iterations`.

use std::sync::LazyLock;
use std::{env, fs};

use super::cipher::Cipher;
use super::cipher::Direction::{Decrypt, Encrypt};

/// Encrypting `plaintext` `iterations` times under `key` gives `ciphertext`.
pub struct Vector {
    /// The file and line, for failure messages.
    pub origin: String,
    pub cipher: String,
    pub key: Vec<u8>,
    pub plaintext: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub iterations: usize,
}

impl Vector {
    /// Checks both directions, block by block.
    pub fn check(&self, cipher: &dyn Cipher) {
        let mut block = self.plaintext.clone();
        for (direction, expected) in [(Encrypt, &self.ciphertext), (Decrypt, &self.plaintext)] {
            (0..self.iterations).for_each(|_| cipher.crypt(direction, &mut block));
            assert_eq!(&block, expected, "{direction:?} {}", self.origin);
        }
    }

    /// Checks a vector of one iteration in every place of a batch.
    pub fn check_in_batch(&self, cipher: &dyn Cipher, count: usize) {
        let mut blocks = self.plaintext.repeat(count);
        for (direction, expected) in [(Encrypt, &self.ciphertext), (Decrypt, &self.plaintext)] {
            cipher.crypt_batch(direction, &mut blocks);
            assert!(blocks == expected.repeat(count), "{direction:?} a batch of {}", self.origin);
        }
    }
}

fn parse(file: &str, text: &str) -> Vec<Vector> {
    let bytes = |field| if field == "-" { Vec::new() } else { hex::decode(field).unwrap() };
    let lines = text.lines().enumerate();
    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(|(index, line)| {
            let origin = format!("{file}:{}", index + 1);
            let [cipher, key, plaintext, ciphertext, iterations] =
                line.split(' ').collect::<Vec<_>>()[..]
            else {
                panic!("{origin} does not have five fields");
            };
            Vector {
                origin,
                cipher: cipher.to_owned(),
                key: bytes(key),
                plaintext: bytes(plaintext),
                ciphertext: bytes(ciphertext),
                iterations: iterations.parse().unwrap(),
            }
        })
        .collect()
}

/// The answers that the repository holds.
pub static BUNDLED: LazyLock<Vec<Vector>> =
    LazyLock::new(|| parse("known_answers.txt", include_str!("known_answers.txt")));

/// Every `*.txt` file in the folder that `FINALISTS_VECTORS` names.
pub static PUBLISHED: LazyLock<Vec<Vector>> = LazyLock::new(|| {
    let folder = env::var_os("FINALISTS_VECTORS").expect("FINALISTS_VECTORS names no folder");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|f| f.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    let read = |file: &std::path::PathBuf| {
        parse(&file.file_name().unwrap().to_string_lossy(), &fs::read_to_string(file).unwrap())
    };
    files.iter().flat_map(read).collect()
});
