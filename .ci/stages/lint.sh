# Formatting, Clippy and the documentation.

lint_host() {
    need_lints
    need_packages g++ libgcrypt20-dev libcrypto++-dev libssl-dev
    own_build_folder
    cargo fmt --all --check
    # Every feature but `peers/aead-crates`, which compiles C for minutes.
    CXXFLAGS=-O0 cargo clippy --quiet --locked --workspace --all-targets \
        --features host/key-setup-only,weights/all-ciphers -- -D warnings
    RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps --all-features
}

# The code that only other processors compile.
lint_targets() {
    need_lints
    need_targets aarch64-unknown-linux-gnu thumbv6m-none-eabi thumbv7em-none-eabi riscv32imc-unknown-none-elf
    own_build_folder
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT"
    cargo clippy --quiet --all-features --target aarch64-unknown-linux-gnu --target thumbv6m-none-eabi \
        -- -D warnings
    (cd lab/firmware && cargo fmt --check && RUSTFLAGS+=" --cfg aes_finalists_lab" &&
        cargo clippy --quiet --all-features --target thumbv7em-none-eabi -- -D warnings)
    (cd examples/mask_your_own/firmware && cargo fmt --check &&
        cargo clippy --quiet --target thumbv7em-none-eabi --features flaw -- -D warnings)
    cd lab/host/guest
    cargo fmt --check
    cargo clippy --quiet --locked --bin guest --target aarch64-unknown-linux-gnu \
        --target riscv32imc-unknown-none-elf -- -D warnings
}
