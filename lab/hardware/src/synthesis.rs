//! Size from Yosys, and clock rate from nextpnr.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::design::Design;
use super::tools::Tool;

#[derive(Clone, Copy, Default)]
pub struct Cells {
    /// With those that serve as inverters and shift registers.
    pub luts: u64,
    pub shift_registers: u64,
    pub flip_flops: u64,
    pub block_rams: u64,
}

pub struct Routed {
    pub cells: Cells,
    pub megahertz: f64,
}

pub fn for_spartan2(design: &Design) -> Result<Cells> {
    synthesise(design, "script spartan2.ys")
}

pub fn for_ice40(design: &Design) -> Result<Routed> {
    #[derive(Deserialize)]
    struct Report {
        fmax: HashMap<String, Clock>,
    }
    #[derive(Deserialize)]
    struct Clock {
        achieved: f64,
    }

    let cells = synthesise(design, "synth_ice40 -nocarry -top aes_core -json netlist.json")?;
    let arguments = "--hx8k --package ct256 --seed 1 --json netlist.json --report routed.json";
    Tool::NEXTPNR.run(&design.folder, &arguments.split(' ').collect::<Vec<_>>())?;
    let Report { fmax } = serde_json::from_str(&design.read("routed.json")?)?;
    let clock = fmax.into_values().next().context("nextpnr found no clock")?;
    Ok(Routed { cells, megahertz: clock.achieved })
}

fn synthesise(design: &Design, commands: &str) -> Result<Cells> {
    #[derive(Deserialize)]
    struct Statistics {
        design: Totals,
    }
    #[derive(Deserialize)]
    struct Totals {
        num_cells_by_type: HashMap<String, u64>,
    }

    let parameters = design.build.parameters().map(|(name, value)| format!("-set {name} {value}"));
    let script = format!(
        "read_verilog -sv {}; chparam {} aes_core; {commands}; tee -o cells.json stat -json",
        design.modules.join(" "),
        parameters.join(" "),
    );
    Tool::YOSYS.run(&design.folder, &["-q", "-l", "yosys.log", "-p", &script])?;

    let statistics: Statistics = serde_json::from_str(&design.read("cells.json")?)?;
    let mut cells = Cells::default();
    for (kind, count) in statistics.design.num_cells_by_type {
        match kind.as_str() {
            "INV" | "LUT1" | "LUT2" | "LUT3" | "LUT4" | "SB_LUT4" => cells.luts += count,
            "SRL16E" => {
                cells.luts += count;
                cells.shift_registers += count;
            }
            _ if kind.starts_with("FD") || kind.starts_with("SB_DFF") => cells.flip_flops += count,
            _ if kind.starts_with("RAMB4_") || kind == "SB_RAM40_4K" => cells.block_rams += count,
            // Later versions of Yosys keep the names of flattened modules in these.
            "$scopeinfo" => {}
            _ => bail!("Yosys used {count} cells of the kind {kind}, which would go uncounted"),
        }
    }
    Ok(cells)
}
