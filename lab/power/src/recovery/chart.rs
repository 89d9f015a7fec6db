//! Cycles against traces, with a point for each defence.

use std::path::Path;

use anyhow::Result;
use catalogue::{Cipher, Variant};
use emulator::cost::{self, Cost};
use emulator::device::Direction::Encrypt;
use emulator::device::{Device, Operation};
use emulator::firmware::{Build, Generator, Images, Interface, Program};
use emulator::machine::Masks;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use results::plot::{self, Area, COLOURS, FONT, GREY, GRID};
use results::units::grouped;
use results::{Axis, Table};

use super::figure::Figure;
use super::noise::Snr;
use super::target::{Kind, Target};
use super::traces::{Block, Weights};
use super::{Row, balanced};

struct Point {
    target: Target,
    /// Of one block, with `MaskRng`.
    cycles: u64,
    traces: Figure,
}

/// Shows the ratio that is nearest to 1, and prints the points too.
pub fn draw(rows: &[Row], ratios: &[Snr], path: &Path) -> Result<()> {
    let distance = |index: &usize| ratios[*index].0.ln().abs();
    let nearest = (0..ratios.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let shown: Vec<_> = rows.iter().filter(|row| is_shown(row)).collect();
    let Some(ratio) = nearest.filter(|_| !shown.is_empty()) else { return Ok(()) };

    let images = Build::CORTEX_M4.compile(shown.iter().flat_map(|row| programs(row.target)))?;
    let mut points = Vec::new();
    let mut table = Table::new(["Cipher", "Variant", "Cycles", "Traces"]);
    for &Row { target, ref key, .. } in shown {
        let (cycles, traces) = (cycles(target, &images)?, key[ratio].figure);
        let cipher = target.subject.cipher.to_string();
        table.row([cipher, target.variant(), grouped(cycles), traces.to_string()]);
        points.push(Point { target, cycles, traces });
    }
    let title = format!("Cost and benefit, on simulated traces at SNR {}", ratios[ratio]);
    println!();
    table.print(&title);
    plot::svg(path, (1000, 460), |page| {
        let ciphers: Vec<_> =
            points.chunk_by(|a, b| a.target.subject.cipher == b.target.subject.cipher).collect();
        let areas = page.titled(&title, (FONT, 22))?.split_evenly((1, ciphers.len()));
        ciphers.iter().zip(&areas).try_for_each(|(own, area)| panel(own, &points, area))
    })
}

/// The other unmasked types are no further defence, and Serpent's default is its `Table`.
fn is_shown(Row { target, key, .. }: &Row) -> bool {
    let is_defence = match target.subject.variant {
        Variant::Table => true,
        Variant::Default => target.subject.cipher != Cipher::Serpent,
        variant => variant.is_masked(),
    };
    is_defence && !target.is_control() && !key.is_empty()
}

/// The second, if there is one, links `MaskRng`.
fn programs(target: Target) -> Vec<Program> {
    if !target.subject.variant.is_masked() {
        return vec![target.program()];
    }
    let with = |generator| Program::cipher(target.subject, Interface::InPlace, generator);
    vec![with(Generator::Pool), with(Generator::MaskRng)]
}

fn cycles(target: Target, images: &Images) -> Result<u64> {
    let programs = programs(target);
    let image = images.get(&programs[0])?;
    if let Kind::Balanced(_) = target.kind {
        let (mut device, mut cost) = (Device::new(image)?, Cost::default());
        device.set_key(&Block::default(), Masks::Zero, &mut ())?;
        device.run(Operation::One(Encrypt), &balanced::encode(&Block::default()), &mut cost)?;
        return Ok(cost.cycles);
    }
    let with_mask_rng = programs.get(1).map(|program| images.get(program)).transpose()?;
    let row = cost::Row::measure(target.subject, (image, with_mask_rng))?;
    Ok(row.all_in.unwrap_or(row.pool).encrypt.cycles)
}

/// One cipher's points, on axes that hold `all`.
fn panel(points: &[Point], all: &[Point], area: &Area) -> Result<()> {
    let place = |point: &Point| (point.cycles as f64, point.traces.parts().1 as f64);
    let [mut x, mut y] = ["Estimated cycles for a block, MaskRng included", "Traces"]
        .map(|title| Axis::log(title, 10.0, |value| grouped(value as u64)));
    for (cycles, traces) in all.iter().map(place) {
        // The larger values leave room for the labels.
        [cycles, 4.0 * cycles].into_iter().for_each(|it| x.include(it));
        [traces, 1.5 * traces].into_iter().for_each(|it| y.include(it));
    }
    let cipher = points[0].target.subject.cipher;
    let piece = if cipher == Cipher::Serpent { "four bits" } else { "a byte" };
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{cipher}: until templates find {piece} of a subkey"), (FONT, 17))
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(66)
        .build_cartesian_2d(x.clone(), y.clone())?;
    let mut mesh = chart.configure_mesh();
    mesh.bold_line_style(GRID).light_line_style(TRANSPARENT).label_style((FONT, 15));
    mesh.x_desc(x.title).x_label_formatter(&|&it| grouped(it as u64));
    mesh.y_desc(y.title).y_label_formatter(&|&it| grouped(it as u64)).draw()?;

    for point in points {
        let (name, colour) = match point.target.kind {
            Kind::Balanced(Weights::Equal) => ("balanced, equal bits".into(), COLOURS[1]),
            Kind::Balanced(Weights::Unequal) => ("balanced, unequal bits".into(), COLOURS[1]),
            _ => {
                let variant = point.target.subject.variant;
                (variant.title(), if variant.is_masked() { COLOURS[0] } else { GREY })
            }
        };
        // A bound is hollow.
        let style = if point.traces.found().is_some() { colour.filled() } else { colour.into() };
        let is_in_the_way = |other: &Point| {
            let ((x, y), (other_x, other_y)) = (place(point), place(other));
            (1.1..5.0).contains(&(other_x / x)) && (0.6..1.7).contains(&(other_y / y))
        };
        // The unmasked types lie at the left edge, and have short names.
        let goes_left =
            point.target.subject.variant.is_masked() && points.iter().any(is_in_the_way);
        let (side, offset) = if goes_left { (HPos::Right, -9) } else { (HPos::Left, 9) };
        let font = TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Top));
        let mark = EmptyElement::at(place(point))
            + Circle::new((0, 0), 5, style)
            + Text::new(name, (offset, -12), font.clone())
            + Text::new(point.traces.to_string(), (offset, 2), font.color(&colour));
        chart.plotting_area().draw(&mark)?;
    }
    Ok(())
}
