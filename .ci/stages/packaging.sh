# The crate as its users build it.

packaging() {
    need_packages binutils
    .ci/packaging
}

# Each feature alone, and each forced back end. They do not interact, so a check takes one of each.
# `cores` builds with no feature, and with `hazmat` alone.
packaging_features() {
    own_build_folder
    local pair
    for pair in cipher:ssse3 getrandom:avx2 gcm:avx512 aead:portable alloc:neon; do
        echo "features '${pair%:*}', back end ${pair#*:}"
        cargo rustc --quiet --package aes-finalists --locked --profile check --lib --no-default-features --features "${pair%:*}" \
            -- -D warnings --cfg "aes_finalists_backend=\"${pair#*:}\""
    done
}

# Every feature on a core without atomics; Cortex-M with r9 reserved; and the systems that
# `getrandom` does not support.
packaging_targets() {
    need_targets thumbv6m-none-eabi thumbv7em-none-eabi
    own_build_folder
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT" CARGO_PROFILE_DEV_OPT_LEVEL=0
    RUSTFLAGS+=" -D warnings" cargo build --quiet --locked --lib --all-features --target thumbv6m-none-eabi
    RUSTFLAGS+=" -C target-feature=+reserve-r9 -C force-frame-pointers" \
        cargo build --quiet --locked --lib --target thumbv7em-none-eabi
    local triple dependencies
    for triple in armv7-rtems-eabihf hexagon-unknown-qurt x86_64-lynx-lynxos178 \
        x86_64-unknown-l4re-uclibc x86_64-unknown-managarm-mlibc; do
        dependencies=$(cargo tree --locked --edges normal --prefix none --target "$triple")
        if grep ^getrandom <<<"$dependencies"; then
            echo "that does not build for $triple"
            return 1
        fi
    done
}

# WebAssembly, and the debug build of an x86-64 kernel, which forbids vectors.
packaging_more_targets() {
    need_targets wasm32-unknown-unknown x86_64-unknown-none
    own_build_folder
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT" CARGO_PROFILE_DEV_OPT_LEVEL=0
    RUSTFLAGS+=" -D warnings" cargo build --quiet --locked --lib --all-features --release --target wasm32-unknown-unknown
    cargo build --quiet --locked --lib --target x86_64-unknown-none
}

# The oldest version of every dependency that the manifests allow, as in an app with an old lock file.
packaging_oldest_dependencies() {
    own_build_folder
    local app=$CI_RESULTS/oldest
    mkdir -p "$app/src"
    touch "$app/src/lib.rs"
    cat >"$app/Cargo.toml" <<EOF
[package]
name = "oldest"
edition = "2024"
[dependencies]
aes-finalists = { path = '$PWD', features = ["alloc", "hazmat"] }
EOF
    cd "$app"
    # The variable lets stable cargo take this one unstable option. The check runs without it.
    RUSTC_BOOTSTRAP=1 cargo -Z minimal-versions generate-lockfile --quiet
    cargo tree --locked --edges normal --prefix none | sed 's/ (.*//' | sort -u
    cargo check --quiet --locked
}

# The compiler that `rust-version` names.
packaging_oldest_rust() {
    need_rust "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
    own_build_folder
    cargo check --quiet --locked --lib --all-features
}
