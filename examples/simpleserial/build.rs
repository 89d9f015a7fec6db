use std::{env, fs, io};

fn main() -> io::Result<()> {
    let board = if cfg!(feature = "stm32f4") { "stm32f4" } else { "qemu" };
    let folder = env::var("OUT_DIR").expect("Cargo sets it");
    // cortex-m-rt's linker script includes a file of this name.
    fs::copy(format!("memory/{board}.x"), format!("{folder}/memory.x"))?;
    println!("cargo:rustc-link-search={folder}");
    println!("cargo:rustc-link-arg-bins=-Tlink.x");
    println!("cargo:rerun-if-changed=memory");
    Ok(())
}
