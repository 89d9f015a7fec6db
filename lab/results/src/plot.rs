//! What every chart has in common: the page, the font and the colours.

use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub const FONT: &str = "sans-serif";

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
pub const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(240, 228, 66),
];
pub const GREY: RGBColor = RGBColor(150, 150, 150);
pub const GRID: RGBColor = RGBColor(228, 228, 228);

/// Draws on a white page, and saves it.
pub fn svg(path: &Path, size: (u32, u32), draw: impl FnOnce(&Area) -> Result<()>) -> Result<()> {
    let mut text = String::new();
    {
        let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
        page.fill(&WHITE)?;
        draw(&page)?;
        page.present()?;
    }
    save(path, &text)
}

/// Writes a result, making its folder if need be, and says where it is.
pub fn save(path: &Path, text: &str) -> Result<()> {
    crate::paths::write(path, text)?;
    eprintln!("Wrote {}", path.display());
    Ok(())
}

/// A legend's patch of colour.
pub fn swatch(colour: RGBColor) -> impl Fn((i32, i32)) -> Rectangle<(i32, i32)> {
    move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled())
}
