//! Memcheck's client requests. Its "undefined" is our "secret": it follows such bits through
//! every computation, and reports a branch or an address that depends on one.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;
const GET_VALIDITY_BITS: usize = 0x4d43_0008;

fn request(code: usize, [a, b, c]: [usize; 3]) -> usize {
    let arguments = [code, a, b, c, 0, 0];
    let mut result = 0;
    // SAFETY: the rotations add up to two full turns, so outside Valgrind this does nothing.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") result, out("rdi") _, options(nostack),
        );
    }
    result
}

pub fn is_running() -> bool {
    request(RUNNING_ON_VALGRIND, [0; 3]) != 0
}

/// The number of reports so far, repeated ones included.
pub fn reports() -> usize {
    request(COUNT_ERRORS, [0; 3])
}

pub fn mark_secret(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, [bytes.as_mut_ptr() as usize, bytes.len(), 0]);
}

pub fn mark_public(bytes: &mut [u8]) {
    request(MAKE_DEFINED, [bytes.as_mut_ptr() as usize, bytes.len(), 0]);
}

/// Whether every byte has a secret bit.
pub fn is_secret(bytes: &[u8]) -> bool {
    let mut bits = vec![0_u8; bytes.len()];
    request(GET_VALIDITY_BITS, [bytes.as_ptr() as usize, bits.as_mut_ptr() as usize, bytes.len()]);
    !bits.contains(&0)
}
