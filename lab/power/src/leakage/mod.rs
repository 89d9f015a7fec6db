//! Leakage tests on simulated power traces of the compiled code.

mod claims;
mod correlation;
mod experiment;
mod export;
mod measure;
mod options;
mod plan;
mod report;
mod setting;
mod targets;

use anyhow::{Context, Result, ensure};
use emulator::firmware::Image;

use plan::Stage;
use report::outcome::Outcome;
use report::plots;
use setting::Setting;
use targets::{Target, bootloader, foreign};

pub use experiment::inputs::unshare;
pub use options::Options;

/// What a run has found so far. One target that fails does not stop the others.
#[derive(Default)]
struct Results {
    stages: Vec<(Setting, Vec<Outcome>)>,
    failed: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    let mut results = Results::default();
    if let Some(path) = &options.elf {
        let image = Image::load(path)?;
        results.add_image(options, &image, &foreign::targets(&image, options)?)?;
    } else if let Some(path) = &options.bootloader {
        let targets = bootloader::targets(&options.setting.fixed_key);
        results.add_image(options, &bootloader::load(path)?, &targets)?;
    } else {
        plan::stages(options)?.iter().try_for_each(|it| results.add(options, it))?;
    }

    match &results.stages[..] {
        stages if options.matrix => report::print_summary(stages),
        stages => stages.iter().for_each(|(_, outcomes)| report::print_channels(outcomes)),
    }
    if let Some((setting, outcomes)) = results.stages.first() {
        // The published plots leave out the gadgets and the wide blocks, which have longer names.
        let is_shown = |it: &&Outcome| !options.matrix || it.name.split(' ').count() == 2;
        let shown: Vec<_> = outcomes.iter().filter(is_shown).collect();
        plots::draw(&shown, &options.charts.clone().unwrap_or_else(|| options.folder(setting)))?;
    }
    ensure!(results.failed.is_empty(), "not passed: {}", results.failed.join(", "));
    Ok(())
}

impl Results {
    fn add(&mut self, options: &Options, stage: &Stage) -> Result<()> {
        let Stage { setting, targets, correlates, .. } = stage;
        let folder = options.folder(setting);
        let programs = targets.iter().map(|target| target.program.clone());
        let images = (!options.report).then(|| setting.build().compile(programs)).transpose()?;
        let mut outcomes = Vec::new();
        for target in targets {
            let outcome = match &images {
                Some(images) => images.get(&target.program).and_then(|image| {
                    measure::target(options, setting, target, image, stage.traces(options, target))
                }),
                None => Outcome::load(&folder, &target.name())
                    .and_then(|it| it.context("no result is saved")),
            };
            if let Ok(outcome) = &outcome {
                report::print_leaks(outcome, &folder)?;
            }
            outcomes.extend(self.judge(&target.name(), setting, outcome, Outcome::passes));
        }
        self.stages.push((setting.clone(), outcomes));

        if *correlates {
            self.judge(correlation::NAME, setting, correlation::run(), |()| true);
        }
        Ok(())
    }

    /// Here any error ends the run, since it is in the user's file.
    fn add_image(&mut self, options: &Options, image: &Image, targets: &[Target]) -> Result<()> {
        let (setting, mut outcomes) = (&options.setting, Vec::new());
        for target in targets {
            let traces = plan::traces_of_image(options, target);
            let outcome = measure::target(options, setting, target, image, traces)?;
            report::print_leaks(&outcome, &options.folder(setting))?;
            outcomes.extend(self.judge(&target.name(), setting, Ok(outcome), Outcome::passes));
        }
        self.stages.push((setting.clone(), outcomes));
        Ok(())
    }

    fn judge<T>(
        &mut self,
        name: &str,
        setting: &Setting,
        result: Result<T>,
        passes: impl Fn(&T) -> bool,
    ) -> Option<T> {
        let result = result.inspect_err(|error| eprintln!("{name}: {error:#}")).ok();
        if !result.as_ref().is_some_and(passes) {
            self.failed.push(format!("{name} {}", setting.folder()).trim_end().into());
        }
        result
    }
}
