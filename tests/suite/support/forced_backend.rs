//! Runs the tests on the back end that `FINALISTS_BACKEND` names, and not on the widest.

use std::{env, process};

use aes_finalists::lab::Backend;

/// The test harness has no step before the tests, so the loader calls this.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = select;

extern "C" fn select() {
    let Ok(name) = env::var("FINALISTS_BACKEND") else { return };
    let backends = Vec::from_iter(Backend::all());
    match backends.iter().find(|backend| backend.name == name) {
        Some(backend) => backend.select(),
        None => {
            let names = Vec::from_iter(backends.iter().map(|backend| backend.name));
            fail(&format!("this processor has {}, but not {name}", names.join(", ")));
        }
    }
}

fn fail(cause: &str) -> ! {
    eprintln!("error: FINALISTS_BACKEND: {cause}");
    process::exit(1)
}

#[test]
#[cfg(not(any(
    aes_finalists_backend = "portable",
    aes_finalists_backend = "ssse3",
    aes_finalists_backend = "avx2",
    aes_finalists_backend = "avx512",
    aes_finalists_backend = "neon",
    aes_finalists_unoptimised,
)))]
fn the_widest_backend_runs_unless_another_is_named() {
    use std::is_x86_feature_detected as has;

    let widest = if has!("avx512bw") && has!("avx512vl") {
        if has!("avx512vbmi") && has!("gfni") { "avx512-gfni" } else { "avx512" }
    } else if has!("avx2") && has!("bmi2") {
        "avx2"
    } else if has!("ssse3") {
        "ssse3"
    } else {
        "portable"
    };
    assert_eq!(super::backend_name(), env::var("FINALISTS_BACKEND").unwrap_or(widest.into()));
}
