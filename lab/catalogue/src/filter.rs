//! Choosing cases by words on the command line.

use std::{error, fmt};

#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Filter {
    /// Keep only what matches every word, as in `twofish masked-2,masked-table`
    ///
    /// Commas separate alternatives, and `masked` stands for every `masked-` name.
    #[cfg_attr(feature = "clap", arg(value_name = "FILTER"))]
    words: Vec<String>,
}

impl Filter {
    pub fn new(words: impl IntoIterator<Item: ToString>) -> Self {
        Self { words: words.into_iter().map(|word| word.to_string()).collect() }
    }

    /// Whether every word occurs somewhere in `name`. This is for cases that have a phrase for a
    /// name, where [`select`](Self::select) is for those that have tags.
    pub fn occurs_in(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.words.iter().all(|word| name.contains(&word.to_lowercase()))
    }

    /// What to say when no case is left.
    pub fn nothing_matches(&self) -> NoMatch {
        NoMatch(format!("nothing matches all of `{}`", self.words.join(" ")))
    }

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
    pub fn select<T>(
        &self,
        items: Vec<T>,
        tags: impl Fn(&T) -> Vec<String>,
    ) -> Result<Vec<T>, NoMatch> {
        let mut known: Vec<_> = items.iter().flat_map(&tags).collect();
        known.sort();
        known.dedup();
        let chosen: Vec<_> = items.into_iter().filter(|item| self.accepts(&tags(item))).collect();
        if chosen.is_empty() {
            let known = known.join(" ");
            return Err(NoMatch(format!("{}; the words are: {known}", self.nothing_matches())));
        }
        Ok(chosen)
    }
}

#[derive(Debug)]
pub struct NoMatch(String);

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for NoMatch {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subject::{Subject, Variant};

    fn select(words: &str) -> Result<Vec<String>, NoMatch> {
        let filter = Filter::new(words.split(' '));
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
    fn a_phrase_must_hold_every_word() {
        let filter = Filter::new(["TWO", "16 KiB"]);
        assert!(filter.occurs_in("speed Twofish encrypt 16 kib"));
        assert!(!filter.occurs_in("speed Twofish encrypt 1500 B"));
    }

    #[test]
    fn an_empty_choice_is_an_error_that_lists_the_words() {
        assert!(select("rc6 masked-table").is_err());
        assert!(select("mar").unwrap_err().to_string().contains("mars masked-2"));
    }
}
