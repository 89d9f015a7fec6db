//! The committed figures, against which CI catches a rise.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use emulator::firmware::{self, Build, Processor};
use results::paths;

use super::measure::Rows;
use super::report::{ALL_IN_COLUMNS, COLUMNS, all_in_figures, main_figures};

const ALLOWED_RISE_PERCENT: u64 = 5;

/// In the file, the compiler's version and then a line of name and value for each figure.
#[derive(Debug, PartialEq)]
struct Baseline {
    compiler: String,
    figures: BTreeMap<String, u64>,
}

impl Baseline {
    fn measured(rows: &Rows, core: Processor, build: Build) -> Result<Self> {
        let mut figures = Vec::new();
        for row in &rows.cost {
            let subject = row.pool.subject;
            let mut all: Vec<_> = COLUMNS.into_iter().zip(main_figures(&row.pool)).collect();
            all.push(("decrypt_cycles", row.pool.decrypt.cycles));
            if let Some(row) = row.all_in.as_ref().filter(|_| subject.variant.is_masked()) {
                all.extend(ALL_IN_COLUMNS.into_iter().zip(all_in_figures(row)));
            }
            figures.extend(all.into_iter().map(|(name, it)| (format!("{subject} {name}"), it)));
        }
        for (subject, pair) in &rows.pairs {
            figures.push((format!("{subject} pair_cycles"), pair.pool.cycles));
            let all_in = pair.all_in.filter(|_| subject.variant.is_masked());
            figures.extend(all_in.map(|it| (format!("{subject} all_in_pair_cycles"), it.cycles)));
        }
        for packet in &rows.packets {
            let names =
                ["cycles", "ram", "rom"].map(|it| format!("{} packet_{it}", packet.subject));
            figures.extend(names.into_iter().zip(packet.figures()));
        }
        if let Some(rng) = &rows.mask_rng {
            let names =
                ["draw_cycles", "seeding_cycles", "ram", "rom"].map(|it| format!("mask-rng {it}"));
            figures.extend(names.into_iter().zip([
                rng.draw.cycles,
                rng.seeding.cycles,
                rng.ram(),
                rng.rom,
            ]));
        }
        let mut prefix = match (build.opt_level, build.lto) {
            ("3", false) => String::new(),
            (level, lto) => format!("opt-{level}{} ", if lto { "-lto" } else { "" }),
        };
        if core != Processor::default() {
            prefix = format!("{} {prefix}", core.name());
        }
        let figures = figures.into_iter().map(|(name, it)| (format!("{prefix}{name}"), it));
        Ok(Self { compiler: firmware::compiler_version()?, figures: figures.collect() })
    }

    fn read() -> Result<Self> {
        let text = fs::read_to_string(path()).map_err(Into::into);
        let baseline = text.and_then(|text| Self::parse(&text));
        baseline.with_context(|| format!("cannot read {}", path().display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        let compiler = lines.next().and_then(|line| line.strip_prefix("compiler\t"));
        let compiler = compiler.context("the first line does not name a compiler")?.into();
        let figure = |line: &str| {
            let figure =
                line.split_once('\t').and_then(|it| Some((it.0.into(), it.1.parse().ok()?)));
            figure.with_context(|| format!("`{line}` is not a name, a tab and a number"))
        };
        Ok(Self { compiler, figures: lines.map(figure).collect::<Result<_>>()? })
    }

    fn text(&self) -> String {
        let lines = self.figures.iter().map(|(name, value)| format!("{name}\t{value}\n"));
        format!("compiler\t{}\n{}", self.compiler, lines.collect::<String>())
    }

    fn rises_over(&self, baseline: &Self) -> Vec<String> {
        let rise = |(name, &now): (&String, &u64)| match baseline.figures.get(name) {
            None => Some(format!("{name} is not in the baseline")),
            Some(before) if now * 100 > before * (100 + ALLOWED_RISE_PERCENT) => {
                Some(format!("{name} rose from {before} to {now}"))
            }
            Some(_) => None,
        };
        self.figures.iter().filter_map(rise).collect()
    }
}

fn path() -> PathBuf {
    paths::root().join("lab/baseline.tsv")
}

/// Figures that this run did not measure stay, if they are from the same compiler.
pub fn update(rows: &Rows, core: Processor, build: Build) -> Result<()> {
    let mut now = Baseline::measured(rows, core, build)?;
    if let Some(before) = Baseline::read().ok().filter(|before| before.compiler == now.compiler) {
        now.figures = before.figures.into_iter().chain(now.figures).collect();
    }
    paths::write(&path(), now.text())
}

pub fn check(rows: &Rows, core: Processor, build: Build) -> Result<()> {
    let (now, baseline) = (Baseline::measured(rows, core, build)?, Baseline::read()?);
    if now.compiler != baseline.compiler {
        eprintln!(
            "Skipped the baseline check: its figures are from {}, and this is {}.",
            baseline.compiler, now.compiler
        );
        return Ok(());
    }
    let rises = now.rises_over(&baseline);
    ensure!(
        rises.is_empty(),
        "{}\nIf that is meant, run `study --update-baseline`.",
        rises.join("\n")
    );
    eprintln!(
        "None of {} figures is over {ALLOWED_RISE_PERCENT}% above the baseline.",
        now.figures.len()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn baseline(figures: &str) -> Baseline {
        Baseline::parse(&format!("compiler\trustc 1.0.0\n{figures}")).unwrap()
    }

    #[test]
    fn only_a_rise_over_the_limit_or_a_new_figure_counts() {
        let before = baseline("a\t1000\nb\t1000\nc\t1000\nzero\t0\n");
        let now = baseline("a\t1050\nb\t1051\nc\t1\nnew\t1\nzero\t0\n");
        assert_eq!(
            now.rises_over(&before),
            ["b rose from 1000 to 1051", "new is not in the baseline"]
        );
    }

    #[test]
    fn the_file_is_read_back_and_damage_is_refused() {
        let figures = baseline("rc6 table rom\t7\n");
        assert_eq!(Baseline::parse(&figures.text()).unwrap(), figures);
        for damaged in ["", "a\t1\n", "compiler\tx\na\tmany\n", "compiler\tx\na 1\n"] {
            assert!(Baseline::parse(damaged).is_err(), "{damaged:?}");
        }
    }
}
