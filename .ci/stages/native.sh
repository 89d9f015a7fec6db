# Timing and memory checks on the host's compiled code. Each fails on a finding, and on a control
# that passes. A build's name is its opt-level, and then any of -lto, -native, -assertions and -short.

taint_builds=(s-lto-assertions-short 3)
memory_builds=(s-lto-assertions-short 3)
more_taint_builds=(s-lto-assertions)
more_memory_builds=(1 s-lto-assertions 3-native z)

# build_native BUILD: sets `program`. A build that only `memory` uses leaves encryption out, which
# makes it much cheaper. Opt-level 1 spills most during encryption, so it leaves masked types out instead.
build_native() {
    need_x86_64
    build=$1
    if [ "$build" = 3 ]; then
        build_lab
    else
        own_build_folder "native-$build"
        local features=
        [[ " ${taint_builds[*]} ${more_taint_builds[*]} " == *" $build "* ]] || features=key-setup-only
        [ "$build" != 1 ] || features=unmasked-only
        if [[ $build == *-short* ]]; then features+=,fewer-types; fi
        export CARGO_PROFILE_RELEASE_OPT_LEVEL=${build%%-*}
        if [[ $build == *-lto* ]]; then export CARGO_PROFILE_RELEASE_LTO=true; fi
        export RUSTFLAGS=$(runnable_kernels)
        if [[ $build == *-native* ]]; then RUSTFLAGS+=" -C target-cpu=native"; fi
        if [[ $build == *-assertions* ]]; then
            export CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS=true CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true
        fi
        cargo build --quiet --locked --release -p host --no-default-features --features "$features"
    fi
    program=$CARGO_TARGET_DIR/release/host
}

check_native() {
    printf '\n### host %s (build %s)\n\n' "$*" "$build"
    "$program" "$@"
}

native_taint() {
    need_packages valgrind
    build_native "$1"
    check_native taint
}

# Without AVX-512, `taint` covers all but the wide AES and carry-less instructions. The argument
# `whole` steps through the rest too.
native_step() {
    build_native 3
    has_cpu avx512bw || skip "single-stepping AVX-512" "this processor lacks it"
    has_cpu vaes || skip "single-stepping VAES" "this processor lacks it"
    if has_cpu avx512bw || [ "${1:-}" = whole ]; then
        check_native step --quick
    else
        check_native step --quick rijndael
        check_native step --quick gcm serpent
    fi
}

native_memory() {
    build_native "$1"
    check_native memory
}

native_fork() {
    build_native 3
    check_native fork
}

# Branches on aarch64 or riscv32. It is slow, so a plain run leaves it out.
emulated_branches() {
    local triple qemu
    case $1 in
        aarch64) triple=aarch64-unknown-linux-gnu qemu=(qemu-aarch64 -cpu cortex-a72) ;;
        riscv32) triple=riscv32imac-unknown-none-elf qemu=(qemu-riscv32) ;;
    esac
    need_targets "$triple"
    need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    build_native 3
    own_build_folder
    RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT -C target-feature=+crt-static" \
        cargo build --quiet --release --manifest-path lab/host/guest/Cargo.toml --bin guest --target "$triple" \
        --config 'target.aarch64-unknown-linux-gnu.linker="aarch64-linux-gnu-gcc"'
    check_native emulate "${qemu[@]}" "$CARGO_TARGET_DIR/$triple/release/guest"
}

# The t-test on the registers of the masked vector code. See docs/vector-leakage.md.
weights() {
    need_x86_64
    has_cpu avx512bw || skip "the weights of AVX-512 registers" "this processor lacks it"
    # With the lab's packages, the dependencies have the features of the build that is there already.
    cargo_lab build -p weights --bin weights
    cargo_lab test -p weights --bin weights
    # glibc would clear the pool of masks with `rep stosb`, which takes a step for each byte.
    GLIBC_TUNABLES=glibc.cpu.x86_rep_stosb_threshold=65536 "$target/release/weights" --quick
}
