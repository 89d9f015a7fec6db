//! Known answers, in the format `cipher key plaintext ciphertext iterations`.

use std::{env, fs};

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
pub fn bundled() -> Vec<Vector> {
    parse("known_answers.txt", include_str!("known_answers.txt"))
}

/// Every `*.txt` file in the folder that `FINALISTS_VECTORS` names.
pub fn published() -> &'static [Vector] {
    static VECTORS: std::sync::OnceLock<Vec<Vector>> = std::sync::OnceLock::new();
    VECTORS.get_or_init(|| {
        let folder = env::var_os("FINALISTS_VECTORS").expect("FINALISTS_VECTORS names no folder");
        let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|f| f.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
        files.sort();
        let read = |file: &std::path::PathBuf| {
            parse(&file.file_name().unwrap().to_string_lossy(), &fs::read_to_string(file).unwrap())
        };
        files.iter().flat_map(read).collect()
    })
}
