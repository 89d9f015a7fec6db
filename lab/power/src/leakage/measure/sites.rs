//! Saying where leaks are, once for each place in the source.

use std::collections::HashMap;

use crate::replay::Recording;

/// A few words that lead up to an instruction, and its step.
pub type Mention = (String, u32);

pub struct Leak {
    pub strength: f32,
    pub evidence: String,
    pub first: Mention,
    pub second: Option<Mention>,
}

impl Leak {
    fn mentions(&self) -> impl Iterator<Item = &Mention> {
        [&self.first].into_iter().chain(&self.second)
    }
}

/// Leaks with the same source lines share a text, which shows the strongest. The order is kept.
pub fn describe(recording: &Recording, leaks: impl Iterator<Item = Leak>) -> Vec<String> {
    let (path, leaks) = (&recording.path, Vec::from_iter(leaks));
    let sites = leaks.iter().flat_map(Leak::mentions).map(|&(_, step)| path.site(step));
    let places = path.places(recording.image, sites);
    let place = |step| &places[&path.site(step)];

    let (mut groups, mut numbers) = (Vec::new(), HashMap::new());
    for leak in &leaks {
        let lines: Vec<_> = leak.mentions().map(|&(_, step)| &place(step).lines).collect();
        let number = *numbers.entry(lines).or_insert_with(|| {
            groups.push((leak, 0));
            groups.len() - 1
        });
        let (strongest, count) = &mut groups[number];
        *count += 1;
        if leak.strength > strongest.strength {
            *strongest = leak;
        }
    }
    let text = |(leak, count): (&Leak, usize)| {
        let mention = |(words, step): &Mention| {
            let (call, place) = (recording.call_at(*step), place(*step));
            format!("\n    {words} {}  ({call}, step {step}){}", place.instruction, place.lines)
        };
        let mentions: String = leak.mentions().map(mention).collect();
        format!("{}; {count} from these lines{mentions}", leak.evidence)
    };
    groups.into_iter().map(text).collect()
}
