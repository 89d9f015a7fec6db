# A key's whole life on a Cortex-M0 in QEMU. Its memory.x gives it 4.5 KiB of RAM.

cortex_m_key_life() {
    need_lints
    need_targets thumbv6m-none-eabi
    need_packages qemu-system-arm binutils openssl xxd
    local stage
    for stage in factory boot session replacement; do
        if [[ $(<docs/firmware.md) != *"$(<"examples/key_life/src/life/$stage.rs")"* ]]; then
            echo "docs/firmware.md does not show $stage.rs as it is" >&2
            return 1
        fi
    done
    cd examples/key_life
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT" CARGO_TARGET_DIR=$PWD/target
    cargo fmt --check
    cargo clippy --quiet --release --locked -- -D warnings
    cargo build --quiet --release --locked
    ./run
    size target/thumbv6m-none-eabi/release/key_life
}
