# The tests on this processor. All these jobs use the build that `cargo test` makes.

tests() {
    cargo test --locked
}

suite() {
    cargo test --quiet --locked --test suite -- "$@"
}

# The ignored tests, which need the published vectors, other programs, or more time.
vectors() {
    if has_vectors "the published vectors"; then suite --ignored; fi
    cargo test --quiet --locked --lib -- --ignored
    need_packages openssl
    cargo test --quiet --locked --test examples -- --ignored
}

# `tests` and `vectors` run the widest back end. Only there do masked types get the published vectors.
backends() {
    need_x86_64
    local pair backend backends=() ignored=()
    if has_vectors "the published vectors"; then ignored=(--include-ignored); fi
    for pair in portable:sse2 ssse3:ssse3 avx2:avx2 avx512:avx512bw avx512-gfni:avx512vbmi; do
        if has_cpu "${pair#*:}"; then
            backends+=("${pair%:*}")
        else
            skip "the ${pair%:*} back end" "this processor lacks ${pair#*:}"
        fi
    done
    unset 'backends[-1]'
    for backend in "${backends[@]}"; do
        echo "The $backend back end:"
        FINALISTS_BACKEND=$backend suite --skip mask "${ignored[@]}"
        FINALISTS_BACKEND=$backend suite masked:: --skip modes::
    done
}
