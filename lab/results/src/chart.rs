//! Charts of lines or bars: panels side by side, which share their axes and their legend.

use crate::plot::{self, Area, COLOURS, FONT};
use crate::{axis::Axis, units};
use anyhow::{Result, ensure};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::env;
use std::path::{Path, PathBuf};

const SIZE: (u32, u32) = (1000, 460);

/// `charts` in cargo's target directory.
pub fn folder() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    let target = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    target.unwrap_or(Path::new("target")).join("charts")
}

pub struct Chart {
    title: String,
    bars: bool,
    x: Axis,
    y: Axis,
    panels: Vec<String>,
    series: Vec<String>,
    points: Vec<Point>,
}

struct Point {
    panel: usize,
    series: usize,
    at: (f64, f64),
}

impl Chart {
    pub fn lines(title: &str, x: Axis, y: Axis) -> Self {
        let title = title.to_owned();
        Self { title, bars: false, x, y, panels: vec![], series: vec![], points: vec![] }
    }

    /// Groups of bars that rise or fall from a ratio of 1.
    pub fn ratios(title: &str, groups: Axis, y_title: &'static str) -> Self {
        let mut y = Axis::log(y_title, 10.0, |ratio| format!("{}x", ratio as f32));
        y.include(1.0);
        Self { bars: true, ..Self::lines(title, groups, y) }
    }

    /// Adds a point, if `y` was measured. Panels and series appear in order of first mention.
    pub fn point(&mut self, panel: impl ToString, series: impl ToString, x: usize, y: Option<f64>) {
        let series = index_of(&mut self.series, series.to_string());
        let Some(y) = y else { return };
        let panel = index_of(&mut self.panels, panel.to_string());
        self.x.include(x as f64);
        self.y.include(y);
        self.points.push(Point { panel, series, at: (x as f64, y) });
    }

    /// Writes `NAME.svg` in [`folder`]. A failure is only reported, as the tables still stand.
    pub fn save(&self, name: &str) {
        if let Err(error) = self.save_as(&folder().join(name).with_extension("svg")) {
            eprintln!("warning: {error:#}");
        }
    }

    /// Writes nothing if there are no points.
    pub fn save_as(&self, path: &Path) -> Result<()> {
        if self.points.is_empty() {
            return Ok(());
        }
        plot::svg(path, SIZE, |page| self.draw(page))
    }

    fn draw(&self, page: &Area) -> Result<()> {
        ensure!(self.series.len() <= COLOURS.len(), "the chart has more series than colours");
        let (head, body) = page.split_vertically(70);
        head.draw(&Text::new(self.title.as_str(), (20, 14), (FONT, 22)))?;
        let mut left = 20;
        for (name, colour) in self.series.iter().zip(COLOURS) {
            head.draw(&Rectangle::new([(left, 46), (left + 12, 58)], colour.filled()))?;
            head.draw(&Text::new(name.as_str(), (left + 18, 46), (FONT, 16)))?;
            left += 44 + 7 * name.len() as i32;
        }
        for (panel, area) in body.split_evenly((1, self.panels.len())).iter().enumerate() {
            self.draw_panel(panel, area)?;
        }
        Ok(())
    }

    fn draw_panel(&self, panel: usize, area: &Area) -> Result<()> {
        let mut plot = ChartBuilder::on(area)
            .caption(&self.panels[panel], (FONT, 17))
            .margin(10)
            .margin_right(20)
            .x_label_area_size(if self.bars { 25 } else { 42 })
            .y_label_area_size(70)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        plot.configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 14))
            .x_desc(self.x.title)
            .y_desc(if panel == 0 { self.y.title } else { "" })
            .x_label_formatter(&|&x| self.x.label(x))
            .y_label_formatter(&|&y| self.y.label(y))
            .draw()?;

        let width = 0.9 / self.series.len() as f64;
        for (series, colour) in COLOURS.into_iter().enumerate() {
            let points = self.points.iter().filter(|p| (p.panel, p.series) == (panel, series));
            let points = points.map(|point| point.at);
            if !self.bars {
                plot.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
                continue;
            }
            for (group, ratio) in points {
                let left = group - 0.45 + width * series as f64;
                let bar = Rectangle::new([(left, 1.0), (left + width, ratio)], colour.filled());
                plot.plotting_area().draw(&bar)?;
                if self.panels.len() == 1 {
                    let font =
                        TextStyle::from((FONT, 12)).pos(Pos::new(HPos::Center, VPos::Bottom));
                    let top = (left + width / 2.0, ratio.max(1.0) * 1.04);
                    plot.plotting_area().draw(&Text::new(units::ratio(ratio), top, font))?;
                }
            }
        }
        Ok(())
    }
}

fn index_of(names: &mut Vec<String>, name: String) -> usize {
    names.iter().position(|other| *other == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    })
}
