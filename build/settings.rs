//! The `cfg` names that a target and the compiler's flags call for, less their common prefix.

/// Systems whose programs run on microcontrollers, where a power trace is the threat.
const BARE_METAL: [&str; 5] = ["none", "espidf", "nuttx", "rtems", "zephyr"];

/// Stable Rust hides the features of Arm targets. These are the ones that a name implies.
const CORTEX_M: [(&str, &str); 6] = [
    ("thumbv6m", "mclass"),
    ("thumbv8m.base", "mclass"),
    ("thumbv7m", "mclass,thumb2"),
    ("thumbv7em", "mclass,thumb2,dsp"),
    ("thumbv8m.main", "mclass,thumb2"),
    ("thumbv8.1m.main", "mclass,thumb2"),
];

/// A target as Cargo describes it.
pub struct Target<'a> {
    pub name: &'a str,
    pub architecture: &'a str,
    pub system: &'a str,
    pub endian: &'a str,
    /// Separated by commas.
    pub features: &'a str,
}

impl Target<'_> {
    pub fn cfgs(&self) -> impl Iterator<Item = &'static str> + use<> {
        let is_bare_metal = BARE_METAL.contains(&self.system);
        let is_cortex_m =
            self.architecture == "arm" && self.endian == "little" && self.has("mclass");
        let is_rv32imc =
            self.architecture == "riscv32" && self.has("m") && self.has("c") && !self.has("e");
        chosen([
            ("bare_metal", is_bare_metal),
            ("cortex_m", is_cortex_m),
            ("thumb2", is_cortex_m && self.has("thumb2")),
            ("dsp", is_cortex_m && self.has("thumb2") && self.has("dsp")),
            ("rv32imc", is_bare_metal && is_rv32imc),
        ])
    }

    /// The name counts only where Cargo shows no Arm features: a JSON file may have any name.
    fn has(&self, feature: &str) -> bool {
        let lists = |features: &str, feature| features.split(',').any(|it| it == feature);
        let shows_arm_features = lists(self.features, "thumb-mode") || lists(self.features, "v6");
        let implied = CORTEX_M.iter().find(|(name, _)| self.name.split('-').next() == Some(name));
        match implied {
            Some((_, features)) if !shows_arm_features => lists(features, feature),
            _ => lists(self.features, feature),
        }
    }
}

/// `flags` are in Cargo's encoding. They follow the profile's options, so they override its level.
pub fn flag_cfgs(profile_level: &str, flags: &str) -> impl Iterator<Item = &'static str> + use<> {
    let level = flags.rsplit('\x1f').find_map(opt_level).unwrap_or(profile_level);
    chosen([
        // Interrupt handlers may rely on a reserved r9, so assembly cannot even borrow it.
        ("reserved_r9", flags.contains("+reserve-r9") || flags.contains("rwpi")),
        // For `inlined!`. Debug assertions would not tell: many optimised builds have them.
        ("unoptimised", level == "0"),
        // For `Simd::compile_once`.
        ("for_size", matches!(level, "s" | "z")),
    ])
}

/// The level that one argument sets. After a lone `-C` or `--codegen`, it is the bare option.
fn opt_level(argument: &str) -> Option<&str> {
    if argument == "-O" {
        return Some("3");
    }
    let option = ["-C", "--codegen="].iter().find_map(|prefix| argument.strip_prefix(prefix));
    let (name, level) = option.unwrap_or(argument).split_once('=')?;
    matches!(name, "opt-level" | "opt_level").then_some(level)
}

fn chosen<const N: usize>(cfgs: [(&'static str, bool); N]) -> impl Iterator<Item = &'static str> {
    cfgs.into_iter().filter_map(|(name, holds)| holds.then_some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cfgs(name: &str, architecture: &str, system: &str, features: &str) -> String {
        let target = Target { name, architecture, system, endian: "little", features };
        Vec::from_iter(target.cfgs()).join(" ")
    }

    #[test]
    fn a_name_stands_in_for_hidden_features() {
        let arm = |name| cfgs(name, "arm", "none", "");
        assert_eq!(arm("thumbv6m-none-eabi"), "bare_metal cortex_m");
        assert_eq!(arm("thumbv8m.base-none-eabi"), "bare_metal cortex_m");
        assert_eq!(arm("thumbv7m-none-eabi"), "bare_metal cortex_m thumb2");
        assert_eq!(arm("thumbv7em-none-eabihf"), "bare_metal cortex_m thumb2 dsp");
        assert_eq!(arm("thumbv7r-none-eabi"), "bare_metal");
    }

    #[test]
    fn features_override_the_name() {
        let m4 = "dsp,mclass,thumb-mode,thumb2,v6,v7";
        assert_eq!(cfgs("board", "arm", "none", m4), "bare_metal cortex_m thumb2 dsp");
        let m0 = "mclass,thumb-mode,v6";
        assert_eq!(cfgs("thumbv7em-board", "arm", "none", m0), "bare_metal cortex_m");
        assert_eq!(cfgs("board", "arm", "none", "dsp,rclass,thumb2,v6,v7"), "bare_metal");
    }

    #[test]
    fn risc_v_needs_its_extensions_and_no_host() {
        assert_eq!(cfgs("board", "riscv32", "espidf", "a,c,m"), "bare_metal rv32imc");
        assert_eq!(cfgs("board", "riscv32", "none", "m"), "bare_metal");
        assert_eq!(cfgs("board", "riscv64", "none", "c,m"), "bare_metal");
        assert_eq!(cfgs("board", "riscv32", "linux", "c,m"), "");
    }

    #[test]
    fn the_last_opt_level_holds() {
        for (profile, flags, is_unoptimised) in [
            ("0", "", true),
            ("3", "", false),
            ("0", "-Copt-level=0", true),
            ("3", "-Copt-level=0", true),
            ("3", "-C opt-level=0", true),
            ("3", "--codegen=opt_level=0 -Cdebuginfo=2", true),
            ("0", "-O -Copt-level=0", true),
            ("0", "-Copt-level=0 -O", false),
            ("0", "--codegen opt-level=s", false),
            ("0", "-Cllvm-args=-opt-level=2", true),
        ] {
            let mut cfgs = flag_cfgs(profile, &flags.replace(' ', "\x1f"));
            assert_eq!(cfgs.any(|it| it == "unoptimised"), is_unoptimised, "{profile} {flags}");
        }
    }
}
