//! The study's charts.

use std::path::Path;

use anyhow::Result;
use catalogue::{Cipher, Variant, messerges};
use emulator::cost::Row;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use results::plot::{self, Area, COLOURS, FONT, GREY, GRID, swatch};
use results::units::grouped;

use super::measure::Rows;
use super::{MOST_SHARES, report};

pub fn draw(rows: &Rows, folder: &Path) -> Result<()> {
    plot::svg(&folder.join("study.svg"), (860, 420), |page| against_messerges(rows, page))?;
    plot::svg(&folder.join("study-shares.svg"), (860, 420), |page| share_counts(rows, page))
}

fn against_messerges(rows: &Rows, page: &Area) -> Result<()> {
    const BAR: f64 = 0.29;
    let hardened = |&cipher| rows.get(cipher, Variant::Hardened)?.all_in.as_ref();
    let rows: Vec<_> = Cipher::ALL.iter().filter_map(hardened).collect();
    let name = |row: &Row| row.subject.cipher.to_string();
    let each = |cycles: fn(&Row) -> u64| rows.iter().map(|row| cycles(row)).collect::<Vec<_>>();
    let series = [
        (
            "Messerges, ARM smart card",
            GREY,
            each(|it| messerges::figures(it.subject.cipher).masked_cycles),
        ),
        (
            "Emulated Cortex-M4, seeding, key setup and one block",
            COLOURS[0],
            each(Row::key_and_block),
        ),
        ("Emulated Cortex-M4, one block", COLOURS[2], each(|row| row.encrypt.cycles)),
    ];
    let top = series.iter().flat_map(|it| &it.2).fold(1, |top, &cycles| cycles.max(top));
    let mut chart = ChartBuilder::on(page)
        .caption("Hardened, MaskRng included", (FONT, 22))
        .margin(12)
        .x_label_area_size(30)
        .y_label_area_size(76)
        .build_cartesian_2d(-0.5..rows.len() as f64 - 0.5, 0..top + top / 4)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .bold_line_style(GRID)
        // With no light lines, plotters loops for ever on an integer axis.
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 16))
        .x_labels(rows.len())
        .x_label_formatter(&|&x| name(rows[x.round() as usize]))
        .y_label_formatter(&|&cycles| grouped(cycles))
        .y_desc("Cycles (ours estimated)")
        .draw()?;
    let above = TextStyle::from((FONT, 14)).pos(Pos::new(HPos::Center, VPos::Bottom));
    for (place, (label, colour, cycles)) in series.into_iter().enumerate() {
        let middle = |group: usize| group as f64 + (place as f64 - 1.0) * BAR;
        let tops = cycles.iter().enumerate().map(|(group, &cycles)| (middle(group), cycles));
        let bar =
            |(x, y)| Rectangle::new([(x - BAR / 2.0, 0), (x + BAR / 2.0, y)], colour.filled());
        chart.draw_series(tops.clone().map(bar))?.label(label).legend(swatch(colour));
        chart.draw_series(tops.map(|(x, y)| Text::new(grouped(y), (x, y + top / 100), &above)))?;
    }
    let mut legend = chart.configure_series_labels();
    Ok(legend.position(SeriesLabelPosition::UpperLeft).label_font((FONT, 16)).draw()?)
}

fn share_counts(rows: &Rows, page: &Area) -> Result<()> {
    let lines = Cipher::ALL.map(|cipher| {
        report::by_shares(rows, cipher, |row| row.all_in.as_ref()).unwrap_or_default()
    });
    let cycles = || lines.iter().flatten().copied();
    let range = cycles().min().unwrap_or(2) / 2..cycles().max().unwrap_or(2) * 4;
    let mut chart = ChartBuilder::on(page)
        .caption("Masked, one block on the emulated Cortex-M4, MaskRng included", (FONT, 22))
        .margin(12)
        .margin_right(110)
        .x_label_area_size(44)
        .y_label_area_size(96)
        .build_cartesian_2d(2..MOST_SHARES, range.log_scale())?;
    chart
        .configure_mesh()
        .bold_line_style(GRID)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 16))
        .y_label_formatter(&|&cycles| grouped(cycles))
        .x_desc("Shares")
        .y_desc("Estimated cycles")
        .draw()?;
    for (index, (line, colour)) in lines.iter().zip(COLOURS).enumerate() {
        let line =
            LineSeries::new((2..).zip(line.iter().copied()), colour.filled().stroke_width(2));
        chart.draw_series(line.point_size(3))?;
        let (x, y) = (page.dim_in_pixel().0 as i32 - 96, 60 + 22 * index as i32);
        page.draw(&swatch(colour)((x, y + 6)))?;
        page.draw(&Text::new(Cipher::ALL[index].title(), (x + 20, y), (FONT, 16)))?;
    }
    Ok(())
}
