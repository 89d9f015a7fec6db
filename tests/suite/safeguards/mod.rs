//! What a call does to the processor and the stack, on the hosts where a test can see it.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[cfg(feature = "getrandom")]
mod timing_settings;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod unwinding;
