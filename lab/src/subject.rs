//! The types under test, and choosing among them on the command line.

use std::fmt;

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cipher {
    Rijndael,
    Serpent,
    Twofish,
    Rc6,
    Mars,
}

impl Cipher {
    pub const ALL: [Self; 5] =
        [Self::Rijndael, Self::Serpent, Self::Twofish, Self::Rc6, Self::Mars];

    /// The name of its module.
    pub fn name(self) -> &'static str {
        ["rijndael", "serpent", "twofish", "rc6", "mars"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Rijndael", "Serpent", "Twofish", "RC6", "MARS"][self as usize]
    }

    fn default_type(self) -> &'static str {
        ["Rijndael", "Serpent", "Twofish", "Rc6", "Mars"][self as usize]
    }

    fn has(self, variant: Variant) -> bool {
        match variant {
            Variant::Compact => matches!(self, Self::Rijndael | Self::Serpent | Self::Twofish),
            Variant::MaskedTable => matches!(self, Self::Rijndael | Self::Twofish | Self::Mars),
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Table,
    Default,
    Bitsliced,
    Compact,
    Masked(usize),
    MaskedTable,
}

impl Variant {
    /// The number of shares, which is one without masking.
    pub fn shares(self) -> usize {
        match self {
            Self::Masked(shares) => shares,
            Self::MaskedTable => 2,
            _ => 1,
        }
    }

    pub fn is_masked(self) -> bool {
        self.shares() > 1
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table => f.write_str("table"),
            Self::Default => f.write_str("default"),
            Self::Bitsliced => f.write_str("bitsliced"),
            Self::Compact => f.write_str("compact"),
            Self::Masked(shares) => write!(f, "masked-{shares}"),
            Self::MaskedTable => f.write_str("masked-table"),
        }
    }
}

/// One type of the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    pub cipher: Cipher,
    pub variant: Variant,
    /// Bytes in a block.
    pub block: usize,
}

impl Subject {
    pub const fn new(cipher: Cipher, variant: Variant) -> Self {
        Self { cipher, variant, block: 16 }
    }

    /// Each cipher in each of `variants` that it has.
    pub fn all(variants: &[Variant]) -> Vec<Self> {
        let of = |cipher| variants.iter().map(move |&variant| Self::new(cipher, variant));
        Cipher::ALL.into_iter().flat_map(of).filter(|it| it.cipher.has(it.variant)).collect()
    }

    /// The words by which a filter finds it.
    pub fn tags(&self) -> Vec<String> {
        let mut tags = vec![self.cipher.name().into(), self.variant.to_string()];
        if self.block != 16 {
            tags.push(format!("wide-{}", self.block));
        }
        tags
    }

    /// The type as firmware names it.
    pub fn rust_type(&self) -> String {
        let (name, mut arguments) = match self.variant {
            Variant::Table => ("Table", vec![]),
            Variant::Default => (self.cipher.default_type(), vec![]),
            Variant::Bitsliced => ("Bitsliced", vec![]),
            Variant::Compact => ("Compact", vec![]),
            Variant::Masked(shares) => ("Masked", vec![shares.to_string(), "Pool".into()]),
            Variant::MaskedTable => ("MaskedTable", vec!["Pool".into()]),
        };
        let mut module = self.cipher.name().to_owned();
        if self.block != 16 {
            module += "::wide";
            arguments.insert(0, self.block.to_string());
        }
        format!("{module}::{name}<{}>", arguments.join(", "))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.tags().join(" "))
    }
}

#[derive(clap::Args)]
pub struct Filter {
    /// Keep only what matches every word, as in `twofish masked-2,masked-table`
    ///
    /// Commas separate alternatives, and `masked` stands for every `masked-` name.
    #[arg(value_name = "FILTER")]
    words: Vec<String>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether `tag` was asked for in so many words.
    pub fn names(&self, tag: &str) -> bool {
        self.words.iter().flat_map(|word| word.split(',')).any(|it| it.eq_ignore_ascii_case(tag))
    }

    fn accepts(&self, tags: &[String]) -> bool {
        let names = |choice: &str| {
            let mut rests = tags.iter().filter_map(|tag| tag.strip_prefix(choice));
            rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        self.words.iter().all(|word| word.to_lowercase().split(',').any(names))
    }

    /// The items that match, of which there must be one.
    pub fn select<T>(&self, items: Vec<T>, tags: impl Fn(&T) -> Vec<String>) -> Result<Vec<T>> {
        let mut known: Vec<_> = items.iter().flat_map(&tags).collect();
        known.sort();
        known.dedup();
        let chosen: Vec<_> = items.into_iter().filter(|item| self.accepts(&tags(item))).collect();
        ensure!(
            !chosen.is_empty(),
            "nothing matches all of `{}`; the words are: {}",
            self.words.join(" "),
            known.join(" ")
        );
        Ok(chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(words: &str) -> Result<Vec<String>> {
        let filter = Filter { words: words.split(' ').map(Into::into).collect() };
        let all = Subject::all(&[Variant::Table, Variant::Masked(2), Variant::MaskedTable]);
        Ok(filter.select(all, Subject::tags)?.iter().map(Subject::to_string).collect())
    }

    #[test]
    fn words_narrow_and_commas_widen() {
        assert_eq!(select("MARS table").unwrap(), ["mars table"]);
        assert_eq!(select("mars masked").unwrap(), ["mars masked-2", "mars masked-table"]);
        assert_eq!(select("rc6,mars table").unwrap(), ["rc6 table", "mars table"]);
    }

    #[test]
    fn an_empty_choice_is_an_error_that_lists_the_words() {
        assert!(select("rc6 masked-table").is_err());
        assert!(select("mar").unwrap_err().to_string().contains("mars masked-2"));
    }
}
