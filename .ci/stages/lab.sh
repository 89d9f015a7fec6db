# The lab's checks of Cortex-M and RISC-V code, and of the FPGA core.

# One release build serves the lab, its tests and the native checks. Another choice of packages
# would give the dependencies other features, and compile the library again.
cargo_lab() {
    RUSTFLAGS=$(runnable_kernels) cargo "$@" --quiet --locked --release \
        -p lab -p host -p catalogue -p emulator -p faults -p power -p results
}

build_lab() {
    cargo_lab build --bins --tests
}

lab() {
    printf '\n### lab %s\n\n' "$*"
    "$target/release/lab" "$@"
}

# These commands share their firmware builds, so they are one job.
cortex_m() {
    build_lab
    need_targets thumbv7em-none-eabi thumbv6m-none-eabi riscv32imc-unknown-none-elf
    cargo_lab test
    local pinned
    pinned=$(sed -n '1s/^compiler\t//p' lab/baseline.tsv)
    [[ $(rustc --version) == "$pinned "* ]] ||
        skip "the cycle baseline" "it holds for $pinned, and this is $(rustc --version)"
    lab study --check-baseline
    python3 lab/tables.py --check
    local types=table,default,compact,hardened,variable-time
    lab timing opt-3 thumbv7em $types,bitsliced,checked
    lab timing opt-3 thumbv6m $types
    lab generator
    lab leakage --quick --window 100
    lab leakage --quick --core cortex-m0 --window 100 hardened claim,zero-masks
    lab leakage --quick --core rv32imc --window 100 hardened claim,zero-masks
    lab leakage --quick --core rv32imc planted

    # Built as .ci/bootloader builds it, so that only one of them compiles it.
    local example=$PWD/examples/bootloader
    (cd "$example" && RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT" CARGO_TARGET_DIR=$example/target \
        cargo build --quiet --release --locked)
    lab leakage --traces 256 --bootloader "$example/target/thumbv7em-none-eabi/release/bootloader"
}

# Timing for every type in every build, and the pair test over a longer window.
cortex_m_whole() {
    build_lab
    need_targets thumbv7em-none-eabi thumbv6m-none-eabi
    own_build_folder
    lab timing
    lab leakage --quick
}

# A sample of single faults, in the crate's checks and in the bootloader.
faults() {
    build_lab
    need_targets thumbv7em-none-eabi
    lab faults --quick
}

# The FPGA core: its lint, its simulation, and the planted faults that the simulation must catch.
hardware() {
    need_packages iverilog verilator
    build_lab
    lab hardware --check
}
