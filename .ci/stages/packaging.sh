# The crate as its users build it.

packaging() {
    need_packages binutils
    .ci/packaging
}

# Each feature alone, and each forced back end. They do not interact, so a check takes one of each.
packaging_features() {
    own_build_folder
    local pair
    for pair in :portable cipher:ssse3 getrandom:avx2 hazmat:avx512 gcm:portable alloc:portable default:neon; do
        echo "features '${pair%:*}', back end ${pair#*:}"
        cargo rustc --quiet --locked --profile check --lib --no-default-features --features "${pair%:*}" \
            -- -D warnings --cfg "aes_finalists_backend=\"${pair#*:}\""
    done
}

packaging_targets() {
    local triples=(thumbv6m-none-eabi thumbv7em-none-eabi riscv32imac-unknown-none-elf wasm32-unknown-unknown)
    need_targets "${triples[@]}"
    own_build_folder
    RUSTFLAGS="-D warnings --sysroot $FIRMWARE_SYSROOT" \
        cargo build --quiet --locked --release --lib --all-features "${triples[@]/#/--target=}"
}
