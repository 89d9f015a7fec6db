# The t-test on the registers of the masked vector code. See docs/vector-leakage.md.

weights() {
    need_x86_64
    has_cpu avx512bw || skip "the weights of AVX-512 registers" "this processor lacks it"
    # With the lab's packages, the dependencies have the features of the build that is there already.
    cargo build "${lab_packages[@]}" -p weights --bin weights
    cargo test "${lab_packages[@]}" -p weights --bin weights
    # glibc would clear the pool of masks with `rep stosb`, which takes a step for each byte.
    GLIBC_TUNABLES=glibc.cpu.x86_rep_stosb_threshold=65536 "$target/release/weights" --quick
}
