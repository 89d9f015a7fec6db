//! A t-test on the weights of the registers in the masked vector code, on an x86-64 Linux host.
//! See `docs/vector-leakage.md`.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod check;

fn main() -> anyhow::Result<()> {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    return check::run();
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    anyhow::bail!("this check needs an x86-64 processor and Linux")
}
