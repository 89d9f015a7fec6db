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

# The masked types get the published vectors only on the widest back end.
backends() {
    need_x86_64
    local pair backend ignored=()
    if has_vectors "the published vectors"; then ignored=(--include-ignored); fi
    for pair in portable:sse2 ssse3:ssse3 avx2:avx2 avx512:avx512bw avx512-gfni:avx512vbmi; do
        backend=${pair%:*}
        if has_cpu "${pair#*:}"; then
            echo "The $backend back end:"
            FINALISTS_BACKEND=$backend suite --skip mask "${ignored[@]}"
            FINALISTS_BACKEND=$backend suite masked:: --skip modes::
        else
            skip "the $backend back end" "this processor lacks ${pair#*:}"
        fi
    done
}
