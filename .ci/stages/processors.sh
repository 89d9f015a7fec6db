# The tests on emulated processors.

# These run natively. Emulated, they are slow and reach no code that the others miss.
too_slow_to_emulate=(--skip _4:: --skip mars_3:: --skip rc6_3:: --skip the_longest_sector --skip many_sectors)

# No SSSE3; SSSE3 without AES; AES without AVX2.
processors_x86() {
    need_x86_64
    need_packages qemu-user
    for model in qemu64 Nehalem Westmere; do
        echo "On $model:"
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu $model" \
            suite --skip mask "${too_slow_to_emulate[@]}"
    done
    # `backends` runs the masked types on SSSE3. This shows that they need nothing newer.
    CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu Nehalem" suite _2::known_answers
    # The generator of masks has a stream for each of them, and one for AVX2.
    for model in qemu64 Nehalem Westmere Haswell; do
        CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="qemu-x86_64 -cpu $model" \
            cargo test --quiet --locked --lib rng::generator
    done
}

# The kernel for 256-bit registers.
processors_vaes() {
    need_x86_64
    if has_cpu vaes; then
        export FINALISTS_BACKEND=avx2
    else
        need_qemu_with_vaes
        export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="$qemu -cpu max"
    fi
    FINALISTS_BACKEND=avx2 RIJNDAEL_BACKEND=vaes suite rijndael::default the_default_uses
    cargo test --quiet --locked --lib rng::generator
}

# Sets `qemu`. Debian 12's, version 7.2, computes the upper lane of VAES wrongly.
need_qemu_with_vaes() {
    need_packages qemu-user
    qemu=qemu-x86_64
    [[ $($qemu --version) == *"version 7."* ]] || return 0
    local newer=$target/qemu mirror apt
    qemu=$newer/usr/bin/qemu-x86_64
    [ ! -x "$qemu" ] || return 0
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
    [ -n "$mirror" ] || give_up "this processor lacks VAES, and emulating it takes QEMU 8"
    mkdir -p "$newer"/{lists/partial,cache}
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" \
        >"$newer/sources.list"
    apt=(apt-get -qq -o Dir::Etc::sourceparts=- -o "Dir::Etc::sourcelist=$newer/sources.list"
        -o "Dir::State::lists=$newer/lists" -o "Dir::Cache=$newer/cache")
    (cd "$newer" && "${apt[@]}" update && "${apt[@]}" download qemu-user/bookworm-backports &&
        dpkg-deb --fsys-tarfile qemu-user_*.deb | tar x ./usr/bin/qemu-x86_64)
}

# QEMU has no AVX-512. Bochs has, but runs only programs that need no operating system.
processors_avx512() {
    need_x86_64
    need_packages binutils bochs bochs-term bochsbios vgabios
    own_build_folder
    local source=$PWD/.ci/programs/avx512 built=$CARGO_TARGET_DIR/release crate crates
    cargo build --quiet --locked --release --lib --no-default-features --features gcm
    crates=(-L "$built/deps")
    for crate in aes_finalists cpufeatures ghash; do
        crates+=(--extern "$crate=$(ls -t "$built/deps/lib$crate"-*.rlib | head -n 1)")
    done
    rustc --edition 2024 -O -D warnings -C panic=abort -C relocation-model=static "${crates[@]}" \
        -C link-args="-nostdlib -static -T$source/link.x" -o "$built/guest" "$source/main.rs"
    cd "$built"
    objcopy -O binary guest guest.bin
    as "$source/rom.s" -o rom.o
    objcopy -O binary rom.o rom.bin
    on_bochs corei7_skylake_x 'Mars { backend: "avx512"'
    on_bochs tigerlake 'Rijndael { backend: "vaes-512"'
}

# on_bochs MODEL TEXT: runs rom.bin, which must report that text and pass.
on_bochs() {
    echo continue >commands
    cat >bochsrc <<EOF
megs: 64
cpu: model=$1, ips=100000000, reset_on_triple_fault=0
romimage: file=rom.bin
vgaromimage: file=/usr/share/vgabios/vgabios.bin
port_e9_hack: enabled=1
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
EOF
    # Its display needs a terminal, and it counts switching off as a failure.
    TERM=xterm timeout 300 script -qc 'bochs -q -f bochsrc -rc commands' /dev/null </dev/null >output || true
    grep -ao 'guest: .*' output | tee report
    grep -qF "$2" report
    grep -q 'guest: passed' report
}

# Each kind of type, and each mode, must give the same bytes on a 32-bit big-endian processor as on this one.
processors_big_endian() {
    local triple=armebv7r-none-eabi
    need_lints
    need_targets $triple
    need_packages qemu-user
    own_build_folder
    cd lab/host/guest
    export RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT -D warnings" RUSTC_WORKSPACE_WRAPPER=clippy-driver
    export CARGO_PROFILE_DEV_DEBUG=false
    local outputs=(cargo run --quiet --locked --bin outputs --features subjects/fewer-types)
    "${outputs[@]}" >"$CI_RESULTS/little-endian"
    "${outputs[@]}" --target $triple --config "target.$triple.runner='qemu-armeb'" >"$CI_RESULTS/big-endian"
    [ -s "$CI_RESULTS/big-endian" ]
    diff "$CI_RESULTS"/{little,big}-endian
    echo "$(wc -l <"$CI_RESULTS/big-endian") outputs agree."
}

# NEON and the Armv8 AES instructions. The types that are slowest to compile are left out.
processors_aarch64() {
    cross_test aarch64 "--cfg tests_only"
}

# With every type, on aarch64, or on powerpc, which has 32 bits and is big-endian.
processors_whole() {
    cross_test "$1" ""
}

# cross_test CPU RUSTFLAGS
cross_test() {
    local cpu=$1 triple=$1-unknown-linux-gnu
    need_targets "$triple"
    need_packages qemu-user "gcc-$cpu-linux-gnu" "libc6-dev-${cpu/aarch64/arm64}-cross"
    own_build_folder "$cpu"
    QEMU_LD_PREFIX=$(dirname "$("$cpu-linux-gnu-gcc" -print-file-name=libc.so.6)")/..
    export QEMU_LD_PREFIX RUSTFLAGS="--sysroot $FIRMWARE_SYSROOT $2"
    # QEMU 7.2 has the DIT bit, but does not report it.
    [ "$cpu" != aarch64 ] || RUSTFLAGS+=" -C target-feature=+dit"
    # The probing checks are proofs about the gadgets, whatever the processor.
    cargo test --quiet --locked --target "$triple" --test suite --lib \
        --config "target.$triple.linker='$cpu-linux-gnu-gcc'" \
        --config "target.$triple.runner='qemu-${cpu/powerpc/ppc}'" \
        -- --skip masking::gadgets --skip _pini --skip probe_isolating "${too_slow_to_emulate[@]}"
}
