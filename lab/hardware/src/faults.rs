//! Faults planted in a copy of the core, to show that each check of the simulation can fail.

use anyhow::{Result, bail, ensure};

use super::design::{Build, Design};
use super::script::Script;
use super::simulation::{self, Defect};

pub struct Fault {
    pub name: &'static str,
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
    is_found_by: fn(&Defect) -> bool,
}

pub const ALL: [Fault; 6] = [
    Fault {
        name: "Decryption shifts the rows to the left",
        file: "shift_rows.v",
        right: "out_column - ROW",
        wrong: "out_column + ROW",
        is_found_by: |defect| matches!(defect, Defect::Result { .. }),
    },
    Fault {
        name: "The S-boxes ignore stalls",
        file: "sub_bytes.v",
        right: "if (advance) begin",
        wrong: "begin",
        is_found_by: |defect| matches!(defect, Defect::Result { .. }),
    },
    Fault {
        name: "The output ignores stalls",
        file: "aes_core.v",
        right: "!out_valid || out_ready",
        wrong: "1",
        is_found_by: |defect| matches!(defect, Defect::Interface(_)),
    },
    Fault {
        name: "The output shows every round",
        file: "aes_core.v",
        right: "{out_valid, out_data} <= 0",
        wrong: "{out_valid, out_data} <= {1'b0, ^keyed === 1'bx ? 32'b0 : keyed}",
        is_found_by: |defect| matches!(defect, Defect::Interface(_)),
    },
    Fault {
        name: "Only the first reset works",
        file: "aes_core.v",
        right: ".clock, .reset,",
        wrong: ".clock, .reset(reset && out_valid === 1'bx),",
        is_found_by: |defect| !matches!(defect, Defect::Timing { .. }),
    },
    Fault {
        name: "An odd first word costs a cycle",
        file: "aes_core.v",
        right: "control control (\n        .clock, .reset, .in_valid,",
        wrong: "reg waited;
                always @(posedge clock) waited <= in_valid && control.idle;
                control control (.clock, .reset,
                    .in_valid(in_valid && (!control.idle || waited || !in_data[0])),",
        is_found_by: |defect| matches!(defect, Defect::Timing { .. }),
    },
];

impl Fault {
    /// Simulates the faulty core. It is an error if the check meant for the fault does not fail.
    pub fn expose(&self, script: &Script) -> Result<Defect> {
        let Self { name, file, right, wrong, is_found_by } = self;
        let design = Design::in_folder(Build::Spartan2, "faulty")?;
        let source = design.read(file)?.replace("\r\n", "\n");
        ensure!(source.matches(right).count() == 1, "{file} needs `{right}` once, for a fault");
        design.write(file, &source.replace(right, wrong))?;
        match simulation::run(&design, script)? {
            Err(defect) if is_found_by(&defect) => Ok(defect),
            Err(defect) => bail!("the fault \"{name}\" was found by the wrong check: {defect}"),
            Ok(_) => bail!("the fault \"{name}\" went unnoticed"),
        }
    }
}
