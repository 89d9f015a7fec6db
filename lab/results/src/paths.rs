//! Where the lab reads and writes.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// The checkout.
pub fn root() -> PathBuf {
    let running = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let packages =
        running.iter().map(PathBuf::as_path).chain([env!("CARGO_MANIFEST_DIR").as_ref()]);
    let lab = packages.flat_map(Path::ancestors).find(|folder| folder.ends_with("lab"));
    lab.and_then(Path::parent).expect("this package is under lab/").into()
}

/// The folder for firmware and results.
pub fn output() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").and_then(|dir| std::path::absolute(dir).ok());
    target.unwrap_or_else(|| root().join("target")).join("lab")
}

/// A file of the test `name`, whose words become hyphenated.
pub fn result(folder: &Path, name: &str, suffix: &str) -> PathBuf {
    folder.join(name.replace(' ', "-") + suffix)
}

/// Writes a file, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}
