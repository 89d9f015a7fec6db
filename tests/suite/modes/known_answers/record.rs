//! The lines of a file of mode vectors.

pub struct Record<'a> {
    pub line: &'a str,
    pub mode: &'a str,
    pub cipher: &'a str,
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    pub aad: Vec<u8>,
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

impl<'a> Record<'a> {
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(Self::parse)
    }

    fn parse(line: &'a str) -> Self {
        let fields: Vec<_> = line.split(' ').collect();
        let [mode, cipher, key, iv, aad, input, output] = fields[..] else {
            panic!("expected seven fields: {line}");
        };
        let [key, iv, aad, input, output] = [key, iv, aad, input, output]
            .map(|field| hex::decode(field.trim_start_matches('-')).expect(line));
        Self { line, mode, cipher, key, iv, aad, input, output }
    }

    pub fn block_len(&self) -> usize {
        match self.mode {
            "cbc" | "ctr" => self.iv.len(),
            "cmac" => self.output.len(),
            _ => 16,
        }
    }

    /// Asserts that `encrypt` turns the input into the output, and `decrypt` turns it back.
    pub fn check(&self, encrypt: impl FnOnce(&mut Vec<u8>), decrypt: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = self.input.clone();
        encrypt(&mut bytes);
        assert_eq!(bytes, self.output, "encrypting {}", self.line);
        decrypt(&mut bytes);
        assert_eq!(bytes, self.input, "decrypting {}", self.line);
    }
}
