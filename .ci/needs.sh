# What jobs need. Each function installs it, or else skips the job and says why.

# Reference material that is kept beside the checkout, and that a plain clone lacks.
shared=$(realpath -m ../shared)

has_packages() {
    dpkg-query -W -f '${Status}\n' "$@" 2>&1 | awk '$3 != "installed" { exit 1 }'
}

need_packages() {
    # On other systems the programs have to be there already.
    if ! command -v dpkg-query >/dev/null || has_packages "$@"; then return; fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    # Indexing manual pages takes longer than most installations.
    [ -z "${CI:-}" ] || apt+=(-o 'DPkg::Options::=--path-exclude=/usr/share/man/*')
    if [ "$(id -u)" != 0 ]; then
        sudo -n true 2>/dev/null || give_up "it needs the packages $*, which only root can install"
        apt=(sudo "${apt[@]}")
    fi
    (
        flock 9
        [ -e "$CI_RESULTS/apt-updated" ] || "${apt[@]}" update
        touch "$CI_RESULTS/apt-updated"
        "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
    ) 9>"$CI_RESULTS/apt.lock"
}

rustup_alone() {
    flock "$CI_RESULTS/rustup.lock" rustup --quiet "$@"
}

need_lints() {
    cargo clippy --version >/dev/null || rustup_alone component add clippy
    cargo fmt --version >/dev/null || rustup_alone component add rustfmt
}

# Puts this version of Rust first on the path. It comes from rustup, or else from conda-forge.
need_rust() {
    local folder=$target/ci/rust-$1
    if [ ! -x "$folder/bin/cargo" ]; then
        if rustup_alone toolchain install "$1" --profile minimal --no-self-update; then
            folder=$(rustc "+$1" --print sysroot)
        else
            micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "rust=$1" ||
                give_up "neither rustup nor micromamba could install Rust $1"
        fi
    fi
    export PATH=$folder/bin:$PATH
    rustc --version | grep -F "rustc $1"
}

# Sets FIRMWARE_SYSROOT to a sysroot that has these Rust targets.
need_targets() {
    local name
    if [ -x "$shared/cross-sysroot" ]; then
        FIRMWARE_SYSROOT=$("$shared/cross-sysroot" "$@")
    else
        FIRMWARE_SYSROOT=${FIRMWARE_SYSROOT:-$(rustc --print sysroot)}
        for name; do
            [ -d "$FIRMWARE_SYSROOT/lib/rustlib/$name/lib" ] || rustup_alone target add "$name" ||
                give_up "\`rustup target add $name\` failed"
        done
    fi
    export FIRMWARE_SYSROOT
}

# Sets FINALISTS_VECTORS, or fails and notes that the named check is skipped.
has_vectors() {
    if [ -z "${FINALISTS_VECTORS:-}" ] && [ ! -d "$shared/vectors" ]; then
        local reason="they are not in the repository; name their folder in FINALISTS_VECTORS"
        [ -z "${CI:-}" ] || give_up "$1 are missing: $reason"
        skip "$1" "$reason"
        return 1
    fi
    export FINALISTS_VECTORS=${FINALISTS_VECTORS:-$shared/vectors}
}

# Whether this processor has a feature, by its name in /proc/cpuinfo.
has_cpu() {
    grep -qw "$1" /proc/cpuinfo
}

# Flags that leave out the kernels that this processor cannot run, which saves compiling them.
runnable_kernels() {
    if [ "$(uname -m)" = x86_64 ] && ! has_cpu avx512bw; then echo '--cfg aes_finalists_backend="avx2"'; fi
}

need_x86_64() {
    [ "$(uname -m)" = x86_64 ] || cannot_run "this is not an x86-64 processor"
}
