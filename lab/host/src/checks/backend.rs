//! The back ends that the checks run on.

use aes_finalists::Rijndael;
pub use aes_finalists::lab::Backend;

/// Selects `backend`, and returns its name, with what Rijndael runs on if that has another.
pub fn title(backend: &Backend) -> String {
    backend.select();
    // As in `Rijndael { backend: "vaes", .. }`.
    let debug = format!("{:?}", Rijndael::with_key(&[0; 16]));
    match debug.split('"').nth(1).filter(|&aes| aes != backend.name) {
        Some(aes) => format!("{}, {aes}", backend.name),
        None => backend.name.into(),
    }
}
