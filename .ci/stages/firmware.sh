# The firmware examples in QEMU.

# The bootloader in QEMU, on images that OpenSSL makes.
cortex_m_bootloader() {
    need_lints
    need_targets thumbv7em-none-eabi
    need_packages qemu-system-arm binutils openssl xxd
    .ci/bootloader
}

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
    RUSTC_WORKSPACE_WRAPPER=clippy-driver cargo rustc --quiet --release --locked -- -D warnings
    ./run
    size target/thumbv6m-none-eabi/release/key_life
}

# The SimpleSerial firmware in QEMU, driven by ChipWhisperer's host software.
cortex_m_simpleserial() {
    need_lints
    need_targets thumbv7em-none-eabi
    need_packages qemu-system-arm binutils python3-pip libusb-1.0-0
    own_build_folder
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT" SIMPLESERIAL_IMAGES=$CARGO_TARGET_DIR/images
    cd examples/simpleserial
    cargo fmt --check

    # Between them these builds hold all the code. Each image is named by its features.
    local features
    for features in default protocol-2,masked stm32f4; do
        cargo build --quiet --release --locked --features "${features#default}"
        install -D "$CARGO_TARGET_DIR/thumbv7em-none-eabi/release/simpleserial" "$SIMPLESERIAL_IMAGES/$features"
    done
    # `cargo clippy` would compile the library and the chip's registers a second time.
    for features in "" protocol-2,masked,stm32f4; do
        RUSTC_WORKSPACE_WRAPPER=clippy-driver \
            cargo rustc --quiet --release --locked --features "$features" -- -D warnings -C opt-level=0
    done
    skip "SimpleSerial on silicon" "it needs a board; QEMU lacks the STM32's clocks, pins and generator"

    python3 -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' ||
        give_up "its tests need Python 3.11 or 3.12, the last for which chipwhisperer's NumPy is built"
    # The host software leaves its logs in the temporary folder.
    export PYTHONPATH=$CARGO_TARGET_DIR/python PYTHONDONTWRITEBYTECODE=1 TMPDIR=$CI_RESULTS
    if ! cmp -s tests/requirements.txt "$PYTHONPATH/requirements.txt"; then
        rm -rf "$PYTHONPATH"
        python3 -m pip install --quiet --no-deps --no-compile --target "$PYTHONPATH" -r tests/requirements.txt
        cp tests/requirements.txt "$PYTHONPATH"
    fi
    python3 -m unittest discover --verbose --start-directory tests
}
