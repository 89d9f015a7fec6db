//! The table and the plots of the t-tests.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use super::outcome::{Finding, INFINITE, Outcome};
use super::target::Claim;
use super::trace::Model;
use crate::plot::{self, Area, COLOURS, FONT, GREY, GRID};
use crate::table::{Table, grouped};

/// The top of every plot's logarithmic axis. Higher peaks are cut off there.
const HIGHEST_T: f32 = 1000.0;

pub fn print(outcomes: &[Outcome]) {
    let header = "Target,Traces per class,Instructions,Batch,\
                  Weight: peak t,Limit,Leak,Distance: peak t,Limit,Leak";
    let mut table = Table::new(header.split(','));
    for outcome in outcomes {
        let batch = outcome.batch.map_or("-".into(), |blocks| blocks.to_string());
        let counts = [grouped(outcome.traces.into()), grouped(outcome.instructions), batch];
        let findings = outcome.findings.iter().flat_map(|finding| {
            let peak = finding.peak();
            let peak = if peak < INFINITE { format!("{peak:.1}") } else { "infinite".into() };
            [peak, format!("{:.1}", finding.threshold), finding.verdict().into()]
        });
        table.row([outcome.name.clone()].into_iter().chain(counts).chain(findings));
    }
    table.print("First-order t-tests on simulated traces, Hamming weight and Hamming distance");
}

/// Where a claim is broken, for whoever must fix it.
pub fn print_leaks(outcome: &Outcome) {
    for (finding, model) in outcome.findings.iter().zip(Model::BOTH) {
        if finding.claim == Claim::NoLeak && finding.leaks {
            let (name, model, suspects) = (&outcome.name, model.name(), finding.suspects);
            eprintln!("{name} leaks by Hamming {model}, with {suspects} points over the limit:");
            finding.sites.iter().for_each(|site| eprintln!("    {site}"));
        }
    }
}

/// One file for each cipher and one for the gadgets: a row for each target.
pub fn plot(outcomes: &[Outcome], folder: &Path) -> Result<()> {
    let group = |outcome: &Outcome| outcome.name.split(' ').next().unwrap_or_default().to_owned();
    for rows in outcomes.chunk_by(|a, b| group(a) == group(b)) {
        let path = folder.join(format!("leakage-{}.svg", group(&rows[0])));
        plot::svg(&path, (1000, 140 * rows.len() as u32), |page| {
            for (panels, outcome) in page.split_evenly((rows.len(), 2)).chunks(2).zip(rows) {
                for (panel, model) in panels.iter().zip(Model::BOTH) {
                    draw(panel, outcome, model)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn draw(panel: &Area, outcome: &Outcome, model: Model) -> Result<()> {
    let Finding { peaks, threshold, leaks, .. } = &outcome.findings[model as usize];
    let traces = grouped(outcome.traces.into());
    let mut chart = ChartBuilder::on(panel)
        .caption(format!("{}, {}, 2 × {traces} traces", outcome.name, model.name()), (FONT, 16))
        .margin(6)
        .y_label_area_size(52)
        .build_cartesian_2d(0f32..1.0, (1.0..HIGHEST_T).log_scale())?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .bold_line_style(GRID)
        .max_light_lines(0)
        .label_style((FONT, 14))
        .y_labels(4)
        .y_label_formatter(&|t| format!("{t:.0}"))
        .y_desc("|t|")
        .draw()?;
    for (call, start) in &outcome.calls {
        chart.draw_series(LineSeries::new([(*start, 1.0), (*start, HIGHEST_T)], GREY))?;
        let label = call.replace("encrypt", "enc").replace("decrypt", "dec").replace("_batch", "*");
        chart.draw_series([Text::new(label, (start + 0.006, HIGHEST_T * 0.85), (FONT, 13))])?;
    }
    let place = |column: usize| (column as f32 + 0.5) / peaks.len() as f32;
    let line = peaks.iter().enumerate().map(|(column, t)| (place(column), t.clamp(1.0, HIGHEST_T)));
    chart.draw_series(LineSeries::new(line, COLOURS[usize::from(*leaks)]))?;
    chart.draw_series(LineSeries::new([(0.0, *threshold), (1.0, *threshold)], BLACK))?;
    Ok(())
}
