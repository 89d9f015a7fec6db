//! The first-order t-values along each trace.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use results::plot::{self, Area, COLOURS, FONT, GREY, GRID};
use results::units::grouped;

use super::outcome::Outcome;
use crate::leakage::claims::{TRANSITIONS, VALUES};

/// The top of every plot's logarithmic axis. Higher peaks are cut off there.
const HIGHEST_T: f32 = 1000.0;

/// One file for each cipher and one for the gadgets: a row for each target.
pub fn draw(outcomes: &[&Outcome], folder: &Path) -> Result<()> {
    let group = |outcome: &Outcome| outcome.name.split(' ').next().unwrap_or_default().to_owned();
    for rows in outcomes.chunk_by(|a, b| group(a) == group(b)) {
        let path = folder.join(format!("leakage-{}.svg", group(rows[0])));
        plot::svg(&path, (1000, 140 * rows.len() as u32), |page| {
            for (panels, outcome) in page.split_evenly((rows.len(), 2)).chunks(2).zip(rows) {
                for (panel, model) in panels.iter().zip(0..) {
                    draw_panel(panel, outcome, model == 1)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn draw_panel(panel: &Area, outcome: &Outcome, of_transitions: bool) -> Result<()> {
    let (kind, tests) =
        if of_transitions { ("transitions", TRANSITIONS) } else { ("values", VALUES) };
    let (peaks, findings) = (&outcome.peaks[usize::from(of_transitions)], outcome.select(tests));
    let threshold = findings.iter().map(|finding| finding.threshold).fold(0.0, f32::max);
    let leaks = findings.iter().any(|finding| finding.leaks());
    let traces = grouped(outcome.traces.into());
    let mut chart = ChartBuilder::on(panel)
        .caption(format!("{}, {kind}, 2 × {traces} traces", outcome.name), (FONT, 16))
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
    chart.draw_series(LineSeries::new(line, COLOURS[usize::from(leaks)]))?;
    chart.draw_series(LineSeries::new([(0.0, threshold), (1.0, threshold)], BLACK))?;
    Ok(())
}
