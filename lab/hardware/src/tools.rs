//! The programs that simulate and synthesise.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

#[derive(Clone, Copy)]
pub struct Tool {
    program: &'static str,
    debian_package: &'static str,
}

impl Tool {
    pub const IVERILOG: Self = Self { program: "iverilog", debian_package: "iverilog" };
    pub const VVP: Self = Self { program: "vvp", debian_package: "iverilog" };
    pub const VERILATOR: Self = Self { program: "verilator", debian_package: "verilator" };
    pub const YOSYS: Self = Self { program: "yosys", debian_package: "yosys" };
    pub const NEXTPNR: Self = Self { program: "nextpnr-ice40", debian_package: "nextpnr-ice40" };

    pub const FOR_CHECKS: [Self; 2] = [Self::IVERILOG, Self::VERILATOR];
    pub const ALL: [Self; 4] = [Self::IVERILOG, Self::VERILATOR, Self::YOSYS, Self::NEXTPNR];

    pub fn version(self) -> Result<String> {
        let text = self.run(Path::new("."), &["-V"])?;
        Ok(text.lines().next().unwrap_or(self.program).into())
    }

    /// Runs the program in `folder`, and returns all that it printed.
    pub fn run(self, folder: &Path, arguments: &[impl AsRef<str>]) -> Result<String> {
        let Self { program, debian_package } = self;
        let mut command = Command::new(program);
        command.current_dir(folder).args(arguments.iter().map(AsRef::as_ref));
        let output = match command.output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("{program} is missing; install Debian's package `{debian_package}`")
            }
            output => output.with_context(|| format!("cannot run {program}"))?,
        };
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(output.status.success(), "{program} failed in {}:\n{text}", folder.display());
        Ok(text)
    }
}
